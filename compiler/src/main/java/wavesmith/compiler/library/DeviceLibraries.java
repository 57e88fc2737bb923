package wavesmith.compiler.library;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds AMD's device libraries in a folder. */
public final class DeviceLibraries {
    /** The largest comes last, so that only OpenCL programs pay for opening it. */
    private static final List<String> FILES = List.of("ocml.bc", "ockl.bc", "hip.bc", "opencl.bc");

    /** Where they lie below the root of a ROCm installation. */
    private static final List<String> FOLDERS = List.of("", "amdgcn/bitcode", "lib/amdgcn/bitcode");

    private DeviceLibraries() {}

    public static List<Library> read(Path root) throws IOException {
        for (String folder : FOLDERS) {
            List<Library> libraries = new ArrayList<>();
            for (String name : FILES) {
                Path file = root.resolve(folder).resolve(name);
                if (Files.isRegularFile(file)) {
                    libraries.add(new Library(file.toString(), Files.readAllBytes(file), Library.Role.FALLBACK));
                }
            }
            if (!libraries.isEmpty()) {
                return libraries;
            }
        }
        throw new NoSuchFileException(
                root.toString(),
                null,
                Files.isDirectory(root) ? "it holds none of " + String.join(", ", FILES) : "there is no such folder");
    }
}
