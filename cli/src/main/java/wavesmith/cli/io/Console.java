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
import java.nio.file.attribute.BasicFileAttributes;
import wavesmith.isa.file.HeapShare;
import wavesmith.isa.file.Printable;

/** A command's surroundings: its standard streams and the folder that relative names start from. */
public record Console(InputStream in, PrintStream out, PrintStream err, Path folder) {
    /** The file name that stands for standard input or output. */
    public static final String STANDARD_STREAM = "-";

    private static final long LARGEST_INPUT = 1L << 30;

    /** What Java puts for a byte of an argument that it cannot decode. Such a name would lead to another file. */
    private static final char UNDECODED = '\uFFFD';

    /** How messages name an input. */
    public static String displayName(String file) {
        return file.equals(STANDARD_STREAM) ? "<stdin>" : file;
    }

    /** Prints a line, or a report with indented lines under it, to standard output. Names in it stay text. */
    public void print(String report) {
        out.println(Printable.report(report));
    }

    /** Likewise to standard error. */
    public void printError(String report) {
        err.println(Printable.report(report));
    }

    public Path path(String file) {
        if (file.indexOf(UNDECODED) >= 0) {
            throw new InputError(file, "the name is not valid UTF-8");
        }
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
            return file.equals(STANDARD_STREAM) ? readStream(in) : readFile(path(file));
        } catch (IOException e) {
            throw new InputError(displayName(file), "cannot read it: " + reason(e));
        }
    }

    private static byte[] readFile(Path path) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        if (attributes.isRegularFile()) {
            checkSize(attributes.size());
            return Files.readAllBytes(path);
        }
        try (InputStream stream = Files.newInputStream(path)) {
            return readStream(stream);
        }
    }

    /** A pipe or a device does not tell its size, and may have no end. */
    private static byte[] readStream(InputStream stream) throws IOException {
        byte[] bytes = stream.readNBytes((int) Math.min(LARGEST_INPUT, HeapShare.bytes()) + 1);
        checkSize(bytes.length);
        return bytes;
    }

    private static void checkSize(long size) throws IOException {
        if (size > LARGEST_INPUT) {
            throw new FileSystemException(null, null, "it is larger than 1 GiB");
        }
        if (size > HeapShare.bytes()) {
            throw new FileSystemException(null, null, "it has " + HeapShare.report());
        }
    }

    public void write(String file, String text) {
        write(file, text.getBytes(UTF_8));
    }

    /** Writes all of a file or nothing: until the new bytes are complete, an older file of that name stays. */
    public void write(String file, byte[] bytes) {
        if (file.equals(STANDARD_STREAM) || leadsToStandardOutput(path(file))) {
            out.writeBytes(bytes);
            if (out.checkError()) {
                throw new InputError("<stdout>", "cannot write it");
            }
            return;
        }
        try {
            Path path = path(file);
            if (Files.isRegularFile(path)) {
                WholeFile.write(Files.isSymbolicLink(path) ? path.toRealPath() : path, bytes);
            } else if (Files.exists(path)) {
                // A device or a pipe must not be replaced.
                Files.write(path, bytes);
            } else {
                WholeFile.write(path, bytes);
            }
        } catch (IOException e) {
            throw new InputError(file, "cannot write it: " + reason(e));
        }
    }

    /** Standard output may be a socket, which cannot be opened again, or a file that must not be replaced. */
    private static boolean leadsToStandardOutput(Path path) {
        try {
            return Files.isSymbolicLink(path) && Files.isSameFile(path, Path.of("/dev/stdout"));
        } catch (IOException e) {
            return false;
        }
    }

    public void createFolder(String name) {
        try {
            Files.createDirectories(path(name));
        } catch (IOException e) {
            throw new InputError(name, "cannot create this folder: " + reason(e));
        }
    }

    /** Why a file could not be read or written, in words for a message. */
    public static String reason(IOException problem) {
        String reason = switch (problem) {
            case FileSystemException e when e.getReason() != null -> e.getReason();
            case NoSuchFileException _ -> "no such file or folder";
            case AccessDeniedException _ -> "permission denied";
            case FileAlreadyExistsException _ -> "a file of that name is in the way";
            case FileSystemException _ -> null;
            default -> problem.getMessage();
        };
        return reason == null || reason.isEmpty()
                ? "input or output failed"
                : Character.toLowerCase(reason.charAt(0)) + reason.substring(1);
    }
}
