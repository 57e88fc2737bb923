package wavesmith.cli.io;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;

/** The libraries that a user names: files of IR, and the folder of AMD's device libraries. */
public record LibraryFiles(List<String> linked, @Nullable String deviceFolder) {
    /** Reads them, and gives a compiler that links with them. */
    public Compiler addTo(Compiler compiler, Console console) {
        Compiler linking = compiler;
        for (String file : linked) {
            linking = linking.withLibrary(Source.of(Console.displayName(file), console.read(file)));
        }
        if (deviceFolder == null) {
            return linking;
        }
        try {
            return linking.withDeviceLibraries(console.path(deviceFolder));
        } catch (IOException e) {
            String reason = e instanceof FileSystemException known && known.getReason() != null
                    ? known.getReason()
                    : e.getMessage() + " is not readable";
            throw new InputError(deviceFolder, "cannot read the device libraries: " + reason);
        }
    }

    /** Whether writing a file would destroy one of the libraries. */
    public boolean include(String file, Console console) {
        for (String library : linked) {
            if (console.isSameFile(library, file)) {
                return true;
            }
        }
        return false;
    }
}
