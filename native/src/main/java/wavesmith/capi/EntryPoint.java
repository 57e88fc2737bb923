package wavesmith.capi;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.graalvm.nativeimage.IsolateThread;
import org.graalvm.nativeimage.UnmanagedMemory;
import org.graalvm.nativeimage.c.function.CEntryPoint;
import org.graalvm.nativeimage.c.type.CCharPointer;
import org.graalvm.nativeimage.c.type.CTypeConversion;
import org.graalvm.word.WordFactory;

/** The one function that C calls. It copies the request into the Java heap, and the reply out of it. */
final class EntryPoint {
    private static final long LARGEST_INPUT = Integer.MAX_VALUE - 8;

    private EntryPoint() {}

    /** Returns null if there is no memory for a reply. An exception that left this method would end the process. */
    @CEntryPoint(name = "wavesmith_java_serve")
    @SuppressWarnings("unused")
    static CCharPointer serve(
            IsolateThread thread,
            int verb,
            long compiler,
            int flags,
            CCharPointer name,
            CCharPointer input,
            long size) {
        try {
            byte[] reply = answer(Request.Verb.values()[verb], compiler, flags, name, input, size);
            CCharPointer copy = UnmanagedMemory.malloc(reply.length);
            CTypeConversion.asByteBuffer(copy, reply.length).put(reply);
            return copy;
        } catch (Throwable e) {
            return WordFactory.nullPointer();
        }
    }

    private static byte[] answer(
            Request.Verb verb, long compiler, int flags, CCharPointer name, CCharPointer input, long size) {
        if (name.isNull() || (input.isNull() && size != 0)) {
            return Reply.badUsage("a target, name or input is null");
        }
        int length = 0;
        while (name.read(length) != 0) {
            length++;
        }
        String text = new String(bytes(name, length), UTF_8);
        if (Long.compareUnsigned(size, LARGEST_INPUT) > 0) {
            return Reply.badInput(text, "the input is too large; the limit is 2 GiB");
        }
        return new Request(verb, compiler, flags, text, bytes(input, (int) size)).answer();
    }

    private static byte[] bytes(CCharPointer start, int size) {
        byte[] bytes = new byte[size];
        if (size > 0) {
            CTypeConversion.asByteBuffer(start, size).get(bytes);
        }
        return bytes;
    }
}
