package wavesmith.cli.launch;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.cli.io.Console;
import wavesmith.cli.io.InputError;
import wavesmith.cli.io.LibraryFiles;
import wavesmith.compiler.Compiler;
import wavesmith.isa.file.HeapShare;

/** What a launch file draws on beyond its own text: the files that it names, and memory for its buffers. */
final class Workspace {
    private final Console console;
    private final String launchFile;
    private long room;

    Workspace(Console console, String launchFile, long room) {
        this.console = console;
        this.launchFile = launchFile;
        this.room = room;
    }

    /** The file that a string names, relative to the launch file. It is never standard input. */
    String resolve(Json name) {
        try {
            String file = Path.of(launchFile).resolveSibling(name.string()).toString();
            return file.equals(Console.STANDARD_STREAM) || file.isEmpty() ? "./" + file : file;
        } catch (InvalidPathException e) {
            throw name.error("this is not a valid file name");
        }
    }

    LibraryFiles libraries(@Nullable Json files, @Nullable Json deviceFolder) {
        return new LibraryFiles(
                files == null
                        ? List.of()
                        : files.items().stream().map(this::resolve).toList(),
                deviceFolder == null ? null : resolve(deviceFolder));
    }

    Compiler link(Compiler compiler, LibraryFiles libraries) {
        return libraries.addTo(compiler, console);
    }

    byte[] read(Json name) {
        String file = resolve(name);
        try {
            return console.read(file);
        } catch (InputError e) {
            throw name.error(file + ": " + e.cause());
        }
    }

    /** Counts an array that a few characters of the file ask for, before it is made. */
    void reserve(double bytes, Json claim) {
        if (bytes > Elements.MOST_BYTES) {
            throw claim.error("this array takes %.0f bytes; the most is 1 GiB".formatted(bytes));
        }
        room -= (long) bytes;
        if (room < 0) {
            throw claim.error(
                    "with this array of " + (long) bytes + " bytes, the file's arrays take " + HeapShare.report());
        }
    }
}
