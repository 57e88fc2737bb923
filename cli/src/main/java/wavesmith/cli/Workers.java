package wavesmith.cli;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.IntSupplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import wavesmith.cli.io.ProgressBar;

/** Works on several files at once, and reports on them in the order in which they were given. */
final class Workers {
    static final String OPTION = "--threads";

    @Spec(Spec.Target.MIXEE)
    @SuppressWarnings("NullAway.Init")
    private CommandSpec command;

    private int threads = Runtime.getRuntime().availableProcessors();
    private boolean showsProgress = true;

    @Option(names = OPTION, paramLabel = "N", description = "Use N threads (default: one a core).")
    void setThreads(int count) {
        if (count < 1) {
            throw ParsedLine.wrongUsage(command, "--threads needs a number of at least 1");
        }
        threads = count;
    }

    /** Takes the option's value without picocli, if nothing is wrong with it. */
    boolean takesPlain(String count) {
        try {
            threads = Integer.parseInt(count);
            return threads >= 1;
        } catch (NumberFormatException e) {
            return false;
        }
    }

    /** For work that prints while it runs, which neither a second thread nor a progress bar may interrupt. */
    void printAsTheyGo() {
        threads = 1;
        showsProgress = false;
    }

    /** The threads that the work on one of so many files may use by itself. */
    int threadsForEach(int files) {
        return Math.max(1, threads / files);
    }

    /**
     * Does the work on each file, on any thread. The work returns the step that prints its results and gives an exit
     * status; those steps run on the calling thread, and the worst status is returned.
     */
    int forEach(Main main, List<String> files, Function<String, IntSupplier> work) {
        int status = Main.SUCCESS;
        ProgressBar bar = new ProgressBar(main.console(), files.size());
        if (threads == 1 || files.size() == 1) {
            for (String file : files) {
                IntSupplier report = attempt(main, file, work);
                status = Math.max(status, showsProgress ? bar.advance(report) : report.getAsInt());
            }
            return status;
        }
        try (ExecutorService pool = Executors.newFixedThreadPool(Math.min(threads, files.size()))) {
            Queue<CompletableFuture<IntSupplier>> pending = new ArrayDeque<>();
            for (String file : files) {
                pending.add(CompletableFuture.supplyAsync(() -> attempt(main, file, work), pool));
            }
            while (!pending.isEmpty()) {
                status = Math.max(status, bar.advance(pending.remove().join()));
            }
        }
        return status;
    }

    /** One file's failure must not end the work on the others. */
    private static IntSupplier attempt(Main main, String file, Function<String, IntSupplier> work) {
        try {
            return work.apply(file);
        } catch (RuntimeException | VirtualMachineError | AssertionError e) {
            Failure failure = main.failure(file, e);
            return () -> main.report(failure);
        }
    }
}
