package wavesmith.cli.hip;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;

/** All that the bindings need of C. A native image has no foreign function API, and substitutes these three methods. */
@SuppressWarnings("restricted") // The jar's manifest allows native access.
final class CBridge {
    private CBridge() {}

    /** The address of a function of the C library. */
    static long find(String name) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(name).address();
    }

    /** Calls a function of integers and pointers, each of which takes one word on Linux. A narrower result needs a cast. */
    static long call(long function, long... arguments) {
        MemoryLayout[] words = Collections.nCopies(arguments.length, JAVA_LONG).toArray(MemoryLayout[]::new);
        try {
            return (long) Linker.nativeLinker()
                    .downcallHandle(MemorySegment.ofAddress(function), FunctionDescriptor.of(JAVA_LONG, words))
                    .invokeWithArguments(Arrays.stream(arguments).boxed().toList());
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call a C function", e);
        }
    }

    static ByteBuffer view(long address, int size) {
        return MemorySegment.ofAddress(address).reinterpret(size).asByteBuffer();
    }
}
