package wavesmith.cli.hip;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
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
@SuppressWarnings("restricted") // The jar's manifest and the release's runtime allow native access.
final class HipLibrary {
    static final int SUCCESS = 0;

    private static final List<String> NAMES = List.of("libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6");
    private static final List<String> ROOT_VARIABLES = List.of("ROCM_PATH", "HIP_PATH", "CONDA_PREFIX");
    private static final int LONGEST_ERROR_NAME = 256;
    private static final int ELF_HEADER_SIZE = 64;

    private final Map<HipFunction, MethodHandle> functions = new EnumMap<>(HipFunction.class);

    private HipLibrary(String name, SymbolLookup symbols) {
        for (HipFunction function : HipFunction.values()) {
            MemorySegment address = symbols.find(function.symbol)
                    .orElseThrow(() -> new HipException(
                            name + " has no " + function.symbol + "; the HIP runtime of ROCm 6.0 or later is needed"));
            functions.put(function, Linker.nativeLinker().downcallHandle(address, function.descriptor()));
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

    /** The JVM prints a warning of its own about a file that is not ELF. */
    private static boolean isSharedLibrary(Path file) {
        try (InputStream bytes = Files.newInputStream(file)) {
            return CodeObject.isElf(bytes.readNBytes(ELF_HEADER_SIZE));
        } catch (IOException e) {
            return false;
        }
    }

    private static Optional<HipLibrary> load(String name) {
        SymbolLookup symbols;
        try {
            symbols = SymbolLookup.libraryLookup(name, Arena.global());
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
        return Optional.of(new HipLibrary(name, symbols));
    }

    /** Calls a function that has to succeed. */
    void call(HipFunction function, Object... arguments) {
        int status = attempt(function, arguments);
        if (status != SUCCESS) {
            throw new HipException(function.symbol + " failed with " + errorName(status));
        }
    }

    /** Calls a function, and returns its {@code hipError_t}. */
    int attempt(HipFunction function, Object... arguments) {
        return (int) invoke(function, arguments);
    }

    String errorName(int status) {
        MemorySegment name = (MemorySegment) invoke(HipFunction.ERROR_NAME, status);
        return name.reinterpret(LONGEST_ERROR_NAME).getString(0) + " (" + status + ")";
    }

    private Object invoke(HipFunction function, Object... arguments) {
        try {
            return Objects.requireNonNull(functions.get(function)).invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call " + function.symbol, e);
        }
    }
}
