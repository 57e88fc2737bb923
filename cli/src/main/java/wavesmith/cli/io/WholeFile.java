package wavesmith.cli.io;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.Semaphore;

/** Writes all of a file or nothing, through a temporary file beside it. */
final class WholeFile {
    /** Holds a process that is told to stop until the temporary file has been renamed or removed. */
    private static final class Hold extends Thread {
        private final Semaphore written = new Semaphore(0);

        @Override
        public void run() {
            written.acquireUninterruptibly();
        }
    }

    private WholeFile() {}

    static void write(Path path, byte[] bytes) throws IOException {
        Hold hold = new Hold();
        try {
            Runtime.getRuntime().addShutdownHook(hold);
        } catch (IllegalStateException e) {
            throw new IOException("the command was stopped", e);
        }
        try {
            replace(path, bytes);
        } finally {
            hold.written.release();
            dismiss(hold);
        }
    }

    private static void replace(Path path, byte[] bytes) throws IOException {
        String unique = Thread.currentThread().threadId() + "-" + System.nanoTime();
        Path partial = path.resolveSibling(".wavesmith-" + unique + ".tmp");
        try {
            Files.write(partial, bytes, StandardOpenOption.CREATE_NEW);
            Files.move(partial, path, StandardCopyOption.ATOMIC_MOVE);
        } catch (FileAlreadyExistsException e) {
            throw e;
        } catch (IOException e) {
            Files.deleteIfExists(partial);
            throw e;
        }
    }

    private static void dismiss(Hold hold) {
        try {
            Runtime.getRuntime().removeShutdownHook(hold);
        } catch (IllegalStateException _) {
            // The process is stopping, and the hold has been released.
        }
    }
}
