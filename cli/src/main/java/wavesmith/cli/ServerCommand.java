package wavesmith.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import wavesmith.cli.io.Console;
import wavesmith.cli.io.InputError;
import wavesmith.cli.server.Mailbox;
import wavesmith.cli.server.Server;

/** {@code wavesmith server}: starts and stops the process that {@code wavesmith compile} hands its work to. */
@Command(name = "server", description = "Keep a warm process that makes each 'compile' start in milliseconds.")
final class ServerCommand {
    /** The launcher sets this to the mailbox of this user and build. */
    private static final String MAILBOX_PROPERTY = "wavesmith.mailbox";

    private static final Duration POLL_INTERVAL = Duration.ofMillis(20);

    private final Console console;

    ServerCommand(Main main) {
        this.console = main.console();
    }

    @Command(description = "Start the server, unless it runs already.")
    int start(
            @Option(
                            names = "--idle",
                            paramLabel = "SECONDS",
                            defaultValue = "1800",
                            description = "Leave after so long without work (default: ${DEFAULT-VALUE}).")
                    int idleSeconds,
            @Option(
                            names = "--warm-up",
                            paramLabel = "SECONDS",
                            defaultValue = "4",
                            description = "Compile built-in modules for so long first (default: ${DEFAULT-VALUE}).")
                    int warmUpSeconds,
            @Option(names = "--foreground", description = "Be the server, rather than start one and return.")
                    boolean inForeground)
            throws InterruptedException {
        Mailbox mailbox = mailbox();
        try {
            mailbox.create();
            if (inForeground) {
                new Server(mailbox, Main::run)
                        .run(() -> warmUp(mailbox, Duration.ofSeconds(warmUpSeconds)), Duration.ofSeconds(idleSeconds));
            } else if (mailbox.server().isEmpty()) {
                spawn(mailbox);
            }
            return Main.SUCCESS;
        } catch (IOException | UnsupportedOperationException e) {
            throw new InputError("wavesmith", "cannot start the server: " + e.getMessage());
        }
    }

    @Command(description = "Stop the server. Compiles that it was doing finish by themselves.")
    int stop() throws IOException {
        mailbox().server().ifPresent(server -> {
            server.destroy();
            server.onExit().join();
        });
        return Main.SUCCESS;
    }

    @Command(description = "Say whether the server runs; the exit status is 1 if not.")
    int status() throws IOException {
        Optional<ProcessHandle> server = mailbox().server();
        console.out()
                .println(server.map(process -> "running as process " + process.pid())
                        .orElse("not running"));
        return server.isPresent() ? Main.SUCCESS : Main.BAD_INPUT;
    }

    private static Mailbox mailbox() {
        String folder = System.getProperty(MAILBOX_PROPERTY);
        if (folder == null) {
            throw new InputError(
                    "wavesmith", "the server is only for the 'wavesmith' launcher, which holds its client");
        }
        return new Mailbox(Path.of(folder));
    }

    /** Runs this command line again in the background, deaf to the terminal's signals, and waits until it is ready. */
    private static void spawn(Mailbox mailbox) throws IOException, InterruptedException {
        ProcessHandle.Info self = ProcessHandle.current().info();
        List<String> line = new ArrayList<>(List.of("bash", "-c", "trap '' HUP INT; exec \"$@\"", "bash"));
        line.add(self.command().orElseThrow());
        line.addAll(List.of(self.arguments().orElseThrow()));
        line.add("--foreground");
        Process process = new ProcessBuilder(line)
                .directory(mailbox.folder().toFile())
                .redirectErrorStream(true)
                .redirectOutput(mailbox.log().toFile())
                .start();
        // It ends without a fault only if another server got there first.
        while (mailbox.server().isEmpty()) {
            if (process.waitFor(POLL_INTERVAL) && process.exitValue() != 0) {
                throw new IOException("it ended at once; see " + mailbox.log());
            }
        }
    }

    private void warmUp(Mailbox mailbox, Duration time) {
        Rehearsal rehearsal = new Rehearsal(mailbox.folder());
        long start = System.nanoTime();
        while (System.nanoTime() - start < time.toNanos()) {
            rehearsal.perform(console.err());
        }
    }
}
