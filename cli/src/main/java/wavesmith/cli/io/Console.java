package wavesmith.cli.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Locale;

/** A command's surroundings: its standard streams and the folder that relative names start from. */
public record Console(InputStream in, PrintStream out, PrintStream err, Path folder) {
    /** The file name that stands for standard input or output. */
    public static final String STANDARD_STREAM = "-";

    private static final long LARGEST_INPUT = 1L << 30;

    /** How messages name an input. */
    public static String displayName(String file) {
        return file.equals(STANDARD_STREAM) ? "<stdin>" : file;
    }

    public Path path(String file) {
        try {
            return folder.resolve(file);
        } catch (InvalidPathException e) {
            throw new InputError(file, "not a valid file name");
        }
    }

    /** Whether both names lead to one file that exists. */
    public boolean isSameFile(String first, String second) {
        try {
            return !first.equals(STANDARD_STREAM)
                    && Files.isRegularFile(path(second))
                    && Files.isSameFile(path(first), path(second));
        } catch (IOException e) {
            return false;
        }
    }

    public byte[] read(String file) {
        try {
            if (file.equals(STANDARD_STREAM)) {
                return in.readAllBytes();
            }
            if (Files.size(path(file)) > LARGEST_INPUT) {
                throw new InputError(file, "cannot read it: it is larger than 1 GiB");
            }
            return Files.readAllBytes(path(file));
        } catch (IOException e) {
            throw new InputError(displayName(file), "cannot read it: " + reason(e));
        }
    }

    public void write(String file, String text) {
        write(file, text.getBytes(UTF_8));
    }

    /** Writes all of a file or nothing: until the new bytes are complete, an older file of that name stays. */
    public void write(String file, byte[] bytes) {
        if (file.equals(STANDARD_STREAM)) {
            out.writeBytes(bytes);
            if (out.checkError()) {
                throw new InputError("<stdout>", "cannot write it");
            }
            return;
        }
        try {
            Path path = path(file);
            if (Files.isRegularFile(path)) {
                replace(Files.isSymbolicLink(path) ? path.toRealPath() : path, bytes);
            } else if (Files.exists(path)) {
                // A device or a pipe must not be replaced.
                Files.write(path, bytes);
            } else {
                replace(path, bytes);
            }
        } catch (IOException e) {
            throw new InputError(file, "cannot write it: " + reason(e));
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

    public void createFolder(String name) {
        try {
            Files.createDirectories(path(name));
        } catch (IOException e) {
            throw new InputError(name, "cannot create this folder: " + reason(e));
        }
    }

    private static String reason(IOException problem) {
        String reason = switch (problem) {
            case NoSuchFileException _ -> "no such file or folder";
            case AccessDeniedException _ -> "permission denied";
            case FileAlreadyExistsException _ -> "a file of that name is in the way";
            case FileSystemException e -> e.getReason();
            default -> problem.getMessage();
        };
        return reason == null ? "input or output failed" : reason.toLowerCase(Locale.ROOT);
    }
}
