package wavesmith.cli.hip;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Blocks of the C heap, which are freed together. */
final class CMemory implements AutoCloseable {
    static final long NULL = 0;

    /** HIP reads a code object, and a value of any type, in place. */
    private static final int ALIGNMENT = 64;

    private final List<Long> blocks = new ArrayList<>();

    static ByteBuffer at(long address, int size) {
        return CBridge.view(address, size).order(ByteOrder.nativeOrder());
    }

    static long wordAt(long address) {
        return at(address, Long.BYTES).getLong();
    }

    static String textAt(long address) {
        byte[] text = new byte[(int) CBridge.call(CBridge.find("strlen"), address)];
        at(address, text.length).get(text);
        return new String(text, UTF_8);
    }

    long copyOf(byte[] bytes) {
        long address =
                CBridge.call(CBridge.find("aligned_alloc"), ALIGNMENT, (bytes.length / ALIGNMENT + 1L) * ALIGNMENT);
        if (address == NULL) {
            throw new HipException("the host has no room for " + bytes.length + " more bytes");
        }
        blocks.add(address);
        at(address, bytes.length).put(bytes);
        return address;
    }

    long text(String text) {
        return copyOf((text + '\0').getBytes(UTF_8));
    }

    long words(long... words) {
        long address = copyOf(new byte[words.length * Long.BYTES]);
        at(address, words.length * Long.BYTES).asLongBuffer().put(words);
        return address;
    }

    @Override
    public void close() {
        blocks.forEach(address -> CBridge.call(CBridge.find("free"), address));
    }
}
