package wavesmith.cli.io;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/** A line that shows how far a batch of files has come. It appears only on a terminal, once the batch has taken a second. */
public final class ProgressBar {
    private static final long SECOND = 1_000_000_000;
    private static final int WIDTH = 24;
    private static final String ERASE_LINE = "\r\033[K";

    private final PrintStream screen;
    private final BooleanSupplier isTerminal;
    private final LongSupplier clock;
    private final int total;
    private final long start;
    private int done;
    private boolean isShown;

    ProgressBar(PrintStream screen, BooleanSupplier isTerminal, LongSupplier clock, int total) {
        this.screen = screen;
        this.isTerminal = isTerminal;
        this.clock = clock;
        this.total = total;
        this.start = clock.getAsLong();
    }

    public ProgressBar(Console console, int total) {
        this(console.err(), () -> isTerminal(console.err()), System::nanoTime, total);
    }

    /** Runs the step that reports on one file, with the bar out of its way, and returns that step's status. */
    public int advance(IntSupplier report) {
        if (isShown) {
            screen.print(ERASE_LINE);
        }
        int status = report.getAsInt();
        done++;
        long elapsed = clock.getAsLong() - start;
        isShown = done < total && (isShown || (elapsed >= SECOND && isTerminal.getAsBoolean()));
        if (isShown) {
            int filled = (int) ((long) WIDTH * done / total);
            long secondsLeft = Math.ceilDiv(elapsed / done * (total - done), SECOND);
            screen.print("[" + "#".repeat(filled) + ".".repeat(WIDTH - filled) + "] " + done + " of " + total
                    + " files, " + secondsLeft + " s left");
        }
        return status;
    }

    /** Java can tell only whether standard input and output are a terminal. Linux also tells of standard error. */
    @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again without a terminal.
    public static boolean isTerminal(PrintStream stream) {
        if (stream != System.err || "dumb".equals(System.getenv("TERM"))) {
            return false;
        }
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException e) {
            return System.console() != null;
        }
    }
}
