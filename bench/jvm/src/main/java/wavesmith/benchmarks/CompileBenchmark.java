package wavesmith.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
import org.openjdk.jmh.infra.Blackhole;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;

/** The time to compile all modules of a folder, from bytes to bytes. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 5, time = 3)
@Measurement(iterations = 5, time = 2)
@Fork(
        value = 1,
        jvmArgsAppend = {"-XX:+UseSerialGC", "-Xmn256m"})
public class CompileBenchmark {
    @Param({"gfx1100", "gfx942"})
    public String target = "";

    /** A folder of {@code .ll} files, such as a suite of the corpus. */
    @Param("examples")
    public String folder = "";

    @Param("1")
    public int threads;

    private final List<Source> modules = new ArrayList<>();

    @Setup
    public void read() throws IOException {
        try (var files = Files.newDirectoryStream(Path.of(folder), "*.ll")) {
            for (Path file : files) {
                modules.add(Source.read(file));
            }
        }
        if (modules.isEmpty()) {
            throw new IOException("there is no .ll file in " + folder);
        }
    }

    @Benchmark
    public void codeObject(Blackhole results) {
        Compiler compiler = compiler();
        modules.forEach(module -> results.consume(compiler.compile(module).codeObject()));
    }

    @Benchmark
    public void assembly(Blackhole results) {
        Compiler compiler = compiler();
        modules.forEach(module -> results.consume(compiler.compileToAssembly(module)));
    }

    private Compiler compiler() {
        return Compiler.forTarget(target).withThreads(threads);
    }
}
