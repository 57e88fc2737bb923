package wavesmith.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntBiFunction;
import wavesmith.cli.io.Console;

/** Runs the command lines that clients leave in a {@link Mailbox}, until it has been idle for a while. */
public final class Server {
    /** Tells a client to do the work itself. */
    private static final String DECLINED = "declined";

    /** Tells a client to ask again, and to pass on its standard input. */
    private static final String NEEDS_INPUT = "input";

    private static final int HIGHEST_ORDINARY_STATUS = 2;
    private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(1);

    private final Mailbox mailbox;
    private final ToIntBiFunction<Console, String[]> command;
    private final AtomicInteger clients = new AtomicInteger();
    private final String umask;
    private volatile long lastActive = System.nanoTime();

    public Server(Mailbox mailbox, ToIntBiFunction<Console, String[]> command) throws IOException {
        this.mailbox = mailbox;
        this.command = command;
        this.umask = new String(
                new ProcessBuilder("bash", "-c", "umask")
                        .start()
                        .getInputStream()
                        .readAllBytes(),
                UTF_8);
    }

    /** Returns at once if another server has the mailbox. Its threads end with the process. */
    public void run(Runnable warmUp, Duration idleLimit) throws IOException, InterruptedException {
        try (FileLock claim = mailbox.claim()) {
            if (claim == null) {
                return;
            }
            mailbox.withdraw();
            warmUp.run();
            RandomAccessFile inbox = mailbox.openInbox();
            Thread listener = Thread.ofPlatform().daemon().start(() -> listen(inbox));
            mailbox.announce();
            lastActive = System.nanoTime();
            // A new build removes this one's folder, and the announcement with it.
            while (listener.isAlive() && mailbox.isAnnounced() && !isIdleFor(idleLimit)) {
                mailbox.sweep();
                Thread.sleep(SWEEP_INTERVAL);
            }
            mailbox.withdraw();
        }
    }

    private boolean isIdleFor(Duration limit) {
        return clients.get() == 0 && System.nanoTime() - lastActive > limit.toNanos();
    }

    private void listen(RandomAccessFile inbox) {
        try (ExecutorService pool =
                Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory())) {
            for (String line = inbox.readLine(); line != null; line = inbox.readLine()) {
                String client = line;
                if (client.matches("\\d{1,18}-\\d+")) {
                    clients.incrementAndGet();
                    pool.execute(() -> serve(client));
                }
            }
        } catch (IOException e) {
            System.err.println("cannot read the inbox: " + e);
        }
    }

    private void serve(String client) {
        String reply = DECLINED;
        try {
            reply = answer(client);
        } catch (IOException | RuntimeException | VirtualMachineError e) {
            System.err.println("cannot serve " + client + ": " + e);
        }
        try {
            mailbox.reply(client, reply);
        } catch (IOException e) {
            System.err.println("cannot reply to " + client + ": " + e);
        }
        lastActive = System.nanoTime();
        clients.decrementAndGet();
    }

    /** A request is the client's umask, its folder and its arguments, each ended by a zero byte. */
    private String answer(String client) throws IOException {
        String[] fields = Files.readString(mailbox.file(client, "request")).split("\0", -1);
        if (!fields[0].equals(umask)) {
            return DECLINED;
        }
        Path input = mailbox.file(client, "in");
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        MissingInput missing = new MissingInput();
        int status;
        try (InputStream in = Files.exists(input) ? Files.newInputStream(input) : missing) {
            Console console = new Console(
                    in,
                    new PrintStream(out, true, UTF_8),
                    new PrintStream(err, true, UTF_8),
                    Path.of(fields[1]),
                    () -> Mailbox.isGone(client));
            status = command.applyAsInt(console, Arrays.copyOfRange(fields, 2, fields.length - 1));
        }
        if (missing.wasRead) {
            return NEEDS_INPUT;
        }
        // A fault may be this process's own, such as memory that other clients took, or a client that it cannot see.
        if (status > HIGHEST_ORDINARY_STATUS || (status != 0 && Mailbox.isGone(client))) {
            return DECLINED;
        }
        leave(out, mailbox.file(client, "out"));
        leave(err, mailbox.file(client, "err"));
        return Integer.toString(status);
    }

    private static void leave(ByteArrayOutputStream output, Path file) throws IOException {
        if (output.size() > 0) {
            Files.write(file, output.toByteArray());
        }
    }

    /** Stands for the standard input of a client that could not tell that its command reads it. */
    private static final class MissingInput extends InputStream {
        private volatile boolean wasRead;

        @Override
        public int read() throws IOException {
            return read(new byte[1], 0, 1);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            wasRead = true;
            throw new IOException("the client has not sent it");
        }
    }
}
