package wavesmith.benchmarks;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Emulator;

/**
 * Prints the processor time and the allocation of each pass, which a busy machine disturbs far less than the clock's time.
 * The arguments are a target, a number of rounds and files. A line holds a file's position, a pass, nanoseconds and bytes.
 * A file whose name starts with {@code check} is compiled first, and then only the check of its object counts.
 */
public final class CompileCost {
    private record Cost(long nanoseconds, long bytes) {
        Cost plus(Cost other) {
            return new Cost(nanoseconds + other.nanoseconds, bytes + other.bytes);
        }

        Cost minus(Cost other) {
            return new Cost(nanoseconds - other.nanoseconds, bytes - other.bytes);
        }

        Cost least(Cost other) {
            return new Cost(Math.min(nanoseconds, other.nanoseconds), Math.min(bytes, other.bytes));
        }
    }

    private final ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    private final Map<String, Cost> passes = new LinkedHashMap<>();
    private Cost last = spent();

    private CompileCost() {}

    /** Each round compiles every file, and each pass counts with its best round. */
    public static void main(String[] arguments) throws IOException {
        Compiler compiler = Compiler.forTarget(arguments[0]);
        List<Source> sources = new ArrayList<>();
        List<Map<String, Cost>> best = new ArrayList<>();
        for (int i = 2; i < arguments.length; i++) {
            sources.add(Source.read(Path.of(arguments[i])));
            best.add(new LinkedHashMap<>());
        }
        for (int round = Integer.parseInt(arguments[1]); round > 0; round--) {
            for (int i = 0; i < sources.size(); i++) {
                Map<String, Cost> costs = best.get(i);
                new CompileCost()
                        .measure(compiler, sources.get(i))
                        .forEach((pass, cost) -> costs.merge(pass, cost, Cost::least));
            }
        }
        for (int i = 0; i < sources.size(); i++) {
            for (Map.Entry<String, Cost> pass : best.get(i).entrySet()) {
                System.out.println(
                        i + " " + pass.getKey() + " " + pass.getValue().nanoseconds + " " + pass.getValue().bytes);
            }
        }
    }

    private Map<String, Cost> measure(Compiler compiler, Source source) {
        if (Path.of(source.name()).getFileName().toString().startsWith("check")) {
            return measureCheck(compiler.compile(source).codeObject());
        }
        var _ = compiler.timingPasses((pass, _) -> charge(pass)).compile(source).codeObject();
        charge("write");
        return passes;
    }

    private Map<String, Cost> measureCheck(byte[] object) {
        last = spent();
        Emulator emulator = Emulator.load(object);
        charge("load");
        var _ = emulator.check();
        charge("check");
        var _ = emulator.checkOrdering();
        charge("ordering");
        return passes;
    }

    private void charge(String pass) {
        Cost now = spent();
        passes.merge(pass, now.minus(last), Cost::plus);
        last = now;
    }

    private Cost spent() {
        return new Cost(threads.getCurrentThreadCpuTime(), threads.getCurrentThreadAllocatedBytes());
    }
}
