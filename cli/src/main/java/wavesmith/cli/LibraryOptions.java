package wavesmith.cli;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import wavesmith.cli.io.LibraryFiles;

/** The options of the commands that can link a module with libraries. */
final class LibraryOptions {
    @Option(
            names = "--link",
            paramLabel = "FILE",
            description = "Take what the module uses from this library of IR; may be repeated.")
    private List<String> linked = new ArrayList<>();

    @Option(
            names = "--device-libs",
            paramLabel = "DIR",
            description = "Link with AMD's device libraries, such as /opt/rocm/amdgcn/bitcode.")
    private @Nullable String deviceFolder;

    LibraryFiles files() {
        return new LibraryFiles(linked, deviceFolder);
    }
}
