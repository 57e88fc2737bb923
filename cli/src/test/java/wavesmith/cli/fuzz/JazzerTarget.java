package wavesmith.cli.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;

/** What Jazzer calls. It ends the run after an amount of CPU time, so that a busy machine does not weaken it. */
public final class JazzerTarget {
    private static final int EXECUTIONS_BETWEEN_LOOKS = 64;

    private static Reader reader = Reader.TEXT;
    private static Duration allowed = Duration.ZERO;
    private static Duration atStart = Duration.ZERO;
    private static Path stopFile = Path.of("");
    private static long executions;
    private static long accepted;

    private JazzerTarget() {}

    /** Takes the reader's name, the seconds of CPU time, and Jazzer's {@code -stop_file}. */
    public static void fuzzerInitialize(String[] arguments) {
        reader = Reader.named(arguments[0]);
        allowed = Duration.ofSeconds(Long.parseLong(arguments[1]));
        stopFile = Path.of(arguments[2]);
        // Instrumenting the classes as they load would count against the first input's time limit.
        reader.accepts(new byte[0]);
        atStart = cpuTime();
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        accepted += reader.accepts(input) ? 1 : 0;
        if (++executions % EXECUTIONS_BETWEEN_LOOKS != 0) {
            return;
        }
        Duration spent = cpuTime().minus(atStart);
        if (spent.compareTo(allowed) >= 0) {
            System.out.printf(
                    "%s: %,d inputs, of which %,d were accepted, in %d s of CPU time%n",
                    reader, executions, accepted, spent.toSeconds());
            Files.writeString(stopFile, "Jazzer stops once this is not empty.");
            allowed = ChronoUnit.FOREVER.getDuration();
        }
    }

    private static Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
