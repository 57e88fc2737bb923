package wavesmith.cli;

import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The time spent in each pass, over all files and threads. */
final class PassTimes {
    private final Map<String, Long> nanoseconds = new LinkedHashMap<>();

    synchronized void add(String pass, long elapsed) {
        nanoseconds.merge(pass, elapsed, Long::sum);
    }

    synchronized void print(PrintStream out) {
        long total = nanoseconds.values().stream().mapToLong(Long::longValue).sum();
        nanoseconds.forEach((pass, time) -> printRow(out, pass, time, total));
        printRow(out, "total", total, total);
    }

    private static void printRow(PrintStream out, String name, long time, long total) {
        out.printf(Locale.ROOT, "%-20s %10.2f ms %6.1f%%%n", name, time / 1e6, 100.0 * time / Math.max(1, total));
    }
}
