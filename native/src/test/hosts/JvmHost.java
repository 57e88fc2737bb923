import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Compiles through the library inside a JVM, whose runtime has symbols of the same names: {@code JvmHost LIBRARY INPUT
 * OUTPUT}. With {@code -Xcheck:jni}, the JVM prints if a signal's handler has changed.
 */
@SuppressWarnings({"restricted", "DefaultPackage"})
final class JvmHost {
    private JvmHost() {}

    public static void main(String[] arguments) throws Throwable {
        Arena arena = Arena.global();
        SymbolLookup library = SymbolLookup.libraryLookup(Path.of(arguments[0]), arena);
        MethodHandle newCompiler = function(library, "wavesmith_new_compiler", ADDRESS, ADDRESS, ADDRESS);
        MethodHandle compile =
                function(library, "wavesmith_compile", ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, JAVA_INT, ADDRESS);

        MemorySegment none = MemorySegment.NULL;
        MemorySegment options = arena.allocate(ADDRESS, 2);
        options.set(ADDRESS, 0, arena.allocateFrom("--link=" + arguments[1]));
        if (newCompiler.invoke(arena.allocateFrom("gfx942"), options, none).equals(none)) {
            throw new AssertionError("the library could not read a file");
        }
        Object compiler = newCompiler.invoke(arena.allocateFrom("gfx1100"), none, none);
        MemorySegment ir = arena.allocateFrom(JAVA_BYTE, Files.readAllBytes(Path.of(arguments[1])));
        for (int i = 0; i < 20; i++) {
            MemorySegment code = ((MemorySegment)
                            compile.invoke(compiler, arena.allocateFrom("k"), ir, ir.byteSize(), 0, none))
                    .reinterpret(16);
            byte[] object =
                    code.get(ADDRESS, 0).reinterpret(code.get(JAVA_LONG, 8)).toArray(JAVA_BYTE);
            Files.write(Path.of(arguments[2]), object);
            System.gc();
        }
    }

    private static MethodHandle function(SymbolLookup library, String name, MemoryLayout... parameters) {
        return Linker.nativeLinker()
                .downcallHandle(library.findOrThrow(name), FunctionDescriptor.of(ADDRESS, parameters));
    }
}
