package wavesmith.image;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.graalvm.nativeimage.c.function.CFunction;
import org.graalvm.nativeimage.c.function.CFunctionPointer;
import org.graalvm.nativeimage.c.function.InvokeCFunctionPointer;
import org.graalvm.nativeimage.c.type.CCharPointer;
import org.graalvm.nativeimage.c.type.CTypeConversion;
import org.graalvm.word.WordFactory;

/** Takes the place of the HIP bindings' {@code CBridge}. Maven Central lacks the builder's part for the foreign function API. */
@TargetClass(className = "wavesmith.cli.hip.CBridge")
final class ImageCBridge {
    private ImageCBridge() {}

    @Substitute
    static long find(String name) {
        try (CTypeConversion.CCharPointerHolder text = CTypeConversion.toCString(name)) {
            return Loader.dlsym(Loader.ANY_LIBRARY, text.get());
        }
    }

    @Substitute
    static long call(long function, long... arguments) {
        long[] a = Arrays.copyOf(arguments, WordFunction.PARAMETERS);
        WordFunction callee = WordFactory.pointer(function);
        return callee.call(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13]);
    }

    @Substitute
    static ByteBuffer view(long address, int size) {
        return CTypeConversion.asByteBuffer(WordFactory.pointer(address), size);
    }

    /** A function may be passed more words than it takes, since the caller clears them away. */
    interface WordFunction extends CFunctionPointer {
        int PARAMETERS = 14;

        @InvokeCFunctionPointer
        long call(
                long a,
                long b,
                long c,
                long d,
                long e,
                long f,
                long g,
                long h,
                long i,
                long j,
                long k,
                long l,
                long m,
                long n);
    }

    static final class Loader {
        static final long ANY_LIBRARY = 0;

        private Loader() {}

        @CFunction
        static native long dlsym(long library, CCharPointer name);
    }
}
