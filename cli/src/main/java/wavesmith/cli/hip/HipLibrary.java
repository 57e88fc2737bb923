package wavesmith.cli.hip;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import wavesmith.isa.object.CodeObject;

/** AMD's {@code libamdhip64}, found and bound. It is never unloaded, since it starts threads of its own. */
final class HipLibrary {
    static final int SUCCESS = 0;

    private static final List<String> NAMES = List.of("libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6");
    private static final List<String> ROOT_VARIABLES = List.of("ROCM_PATH", "HIP_PATH", "CONDA_PREFIX");
    private static final int RTLD_LAZY = 1;
    private static final int ELF_HEADER_SIZE = 64;

    private final Map<HipFunction, Long> functions = new EnumMap<>(HipFunction.class);

    private HipLibrary(String name, long library, CMemory memory) {
        for (HipFunction function : HipFunction.values()) {
            long address = CBridge.call(CBridge.find("dlsym"), library, memory.text(function.symbol));
            if (address == CMemory.NULL) {
                throw new HipException(
                        name + " has no " + function.symbol + "; the HIP runtime of ROCm 6.0 or later is needed");
            }
            functions.put(function, address);
        }
    }

    static HipLibrary at(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new HipException("cannot load " + file + ": no such file");
        }
        if (!isSharedLibrary(file)) {
            throw new HipException("cannot load " + file + ": it is not a shared library");
        }
        return load(file.toAbsolutePath().toString())
                .orElseThrow(() -> new HipException("cannot load " + file
                        + ": it is for another system, or needs a library that is missing; 'ldd' shows which"));
    }

    /** Takes the first that loads: under the folders that the variables name, under /opt/rocm, or on the loader's path. */
    static HipLibrary find(Map<String, String> environment) {
        List<String> roots = new ArrayList<>();
        ROOT_VARIABLES.stream().map(environment::get).filter(Objects::nonNull).forEach(roots::add);
        roots.add("/opt/rocm");
        List<String> candidates = new ArrayList<>();
        roots.forEach(root -> NAMES.forEach(name -> candidates.add(root + "/lib/" + name)));
        candidates.addAll(NAMES);
        return candidates.stream()
                .flatMap(name -> load(name).stream())
                .findFirst()
                .orElseThrow(() -> new HipException("cannot find AMD's HIP runtime, libamdhip64.so\n"
                        + "  note: install ROCm 6.3 or later; if it is not in /opt/rocm, set ROCM_PATH or"
                        + " give --hip-library"));
    }

    private static boolean isSharedLibrary(Path file) {
        try (InputStream bytes = Files.newInputStream(file)) {
            return CodeObject.isElf(bytes.readNBytes(ELF_HEADER_SIZE));
        } catch (IOException e) {
            return false;
        }
    }

    private static Optional<HipLibrary> load(String name) {
        try (CMemory memory = new CMemory()) {
            long library = CBridge.call(CBridge.find("dlopen"), memory.text(name), RTLD_LAZY);
            return library == CMemory.NULL ? Optional.empty() : Optional.of(new HipLibrary(name, library, memory));
        }
    }

    /** Calls a function that has to succeed. */
    void call(HipFunction function, long... arguments) {
        int status = attempt(function, arguments);
        if (status != SUCCESS) {
            throw new HipException(function.symbol + " failed with " + errorName(status));
        }
    }

    /** Calls a function, and returns its {@code hipError_t}. */
    int attempt(HipFunction function, long... arguments) {
        return (int) invoke(function, arguments);
    }

    String errorName(int status) {
        return CMemory.textAt(invoke(HipFunction.ERROR_NAME, status)) + " (" + status + ")";
    }

    private long invoke(HipFunction function, long... arguments) {
        if (arguments.length != function.parameters.length()) {
            throw new IllegalArgumentException(function.symbol + " does not take " + arguments.length + " arguments");
        }
        return CBridge.call(Objects.requireNonNull(functions.get(function)), arguments);
    }
}
