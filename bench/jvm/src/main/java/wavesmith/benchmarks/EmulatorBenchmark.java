package wavesmith.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.emulator.LaunchResult;

/** The time to emulate a large grid whose workgroups meet at an atomic: the example that adds up an array. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 5, time = 1)
@Fork(
        value = 1,
        jvmArgsAppend = {"-XX:+UseSerialGC", "-Xmn256m"})
public class EmulatorBenchmark {
    private static final int ITEMS = 1 << 17;

    @Param({"1", "2"})
    public int threads;

    @SuppressWarnings("NullAway.Init")
    private Emulator emulator;

    @Setup
    public void load() throws IOException {
        Source source = Source.read(Path.of("examples/reduce.ll"));
        emulator = Emulator.load(Compiler.forTarget("gfx1100").compile(source).codeObject());
    }

    @Benchmark
    public LaunchResult reduce() {
        return emulator.run(Launch.of("reduce")
                .global(ITEMS)
                .local(128)
                .threads(threads)
                .arguments(Argument.buffer(new int[ITEMS]), Argument.value(ITEMS), Argument.buffer(new int[1])));
    }
}
