package wavesmith.cli.server;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The folder, open to its owner alone, through which clients reach a server. {@code scripts/client.sh} is the other side.
 *
 * <p>The server's process id is in {@code pid}. A client picks a name that starts with its own process id and a dash. It
 * writes {@code NAME.request}, and {@code NAME.in} if it has standard input to pass on, makes the pipe {@code NAME.reply},
 * and sends its name down the pipe {@code inbox}. The server leaves any output in {@code NAME.out} and {@code NAME.err},
 * and the exit status in {@code NAME.status}. In its place, {@code declined} tells the client to do the work itself, and
 * {@code input} to ask again with its standard input.
 */
public record Mailbox(Path folder) {
    private static final int GRACE_SECONDS = 5;

    Path file(String client, String kind) {
        return folder.resolve(client + "." + kind);
    }

    public Path log() {
        return folder.resolve("log");
    }

    /** Makes the folder, and refuses one that somebody else could reach. */
    public void create() throws IOException {
        var ownerOnly = PosixFilePermissions.fromString("rwx------");
        Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(ownerOnly));
        if (!Files.getPosixFilePermissions(folder, LinkOption.NOFOLLOW_LINKS).equals(ownerOnly)) {
            throw new IOException("others can reach " + folder);
        }
        Path own = Files.createTempFile(folder, "owner", "");
        boolean isOurs = Files.getOwner(own).equals(Files.getOwner(folder));
        Files.delete(own);
        if (!isOurs) {
            throw new IOException(folder + " belongs to another user");
        }
    }

    /** Null if another server has the folder. The claim lasts as long as this process. */
    @Nullable
    FileLock claim() throws IOException {
        return FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)
                .tryLock();
    }

    /** The pipe is opened for writing too, so that it does not end whenever no client has it open. */
    RandomAccessFile openInbox() throws IOException, InterruptedException {
        Path inbox = folder.resolve("inbox");
        Files.deleteIfExists(inbox);
        if (new ProcessBuilder("mkfifo", inbox.toString()).inheritIO().start().waitFor() != 0) {
            throw new IOException("cannot make the pipe " + inbox);
        }
        return new RandomAccessFile(inbox.toFile(), "rw");
    }

    void announce() throws IOException {
        Files.move(
                Files.writeString(
                        folder.resolve("pid.new"), ProcessHandle.current().pid() + "\n"),
                folder.resolve("pid"),
                StandardCopyOption.ATOMIC_MOVE);
    }

    void withdraw() throws IOException {
        Files.deleteIfExists(folder.resolve("pid"));
    }

    boolean isAnnounced() {
        return Files.exists(folder.resolve("pid"));
    }

    /** The server, if it runs. The lock tells it from a process that has since been given the same id. */
    public Optional<ProcessHandle> server() throws IOException {
        try (FileChannel lock = FileChannel.open(folder.resolve("lock"), StandardOpenOption.WRITE)) {
            long pid = Long.parseLong(Files.readString(folder.resolve("pid")).strip());
            return lock.tryLock() == null ? ProcessHandle.of(pid) : Optional.empty();
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** Never waits, even if the client is gone. The pipe only wakes the client, since a read that times out can lose data. */
    void reply(String client, String line) throws IOException {
        Files.writeString(file(client, "status"), line + "\n");
        try (RandomAccessFile pipe = new RandomAccessFile(file(client, "reply").toFile(), "rw")) {
            pipe.write('\n');
        }
    }

    static boolean isGone(String client) {
        return ProcessHandle.of(Long.parseLong(client.substring(0, client.indexOf('-'))))
                .isEmpty();
    }

    /** Clients leave their files behind, since removing them would cost each a process. */
    void sweep() throws IOException {
        Instant old = Instant.now().minusSeconds(GRACE_SECONDS);
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                String name = file.getFileName().toString();
                if (name.matches("\\d{1,18}-.*")
                        && Files.getLastModifiedTime(file).toInstant().isBefore(old)
                        && isGone(name)) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }
}
