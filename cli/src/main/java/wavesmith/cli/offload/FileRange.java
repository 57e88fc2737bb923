package wavesmith.cli.offload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import wavesmith.isa.object.ObjectFormatException;

/** A stretch of a file, read as little-endian numbers. Reaching outside it is an {@link ObjectFormatException}. */
record FileRange(ByteBuffer file, int start, int size) {
    FileRange(byte[] file) {
        this(ByteBuffer.wrap(file));
    }

    FileRange(ByteBuffer file) {
        this(file, 0, file.limit());
    }

    FileRange part(long offset, long length) {
        if (offset < 0 || length < 0 || offset > size || length > size - offset) {
            throw new ObjectFormatException("it is cut short or damaged: " + Long.toUnsignedString(length)
                    + " bytes are wanted at offset " + Long.toUnsignedString(offset) + " of a part that has " + size);
        }
        return new FileRange(file, start + (int) offset, (int) length);
    }

    FileRange from(long offset) {
        return part(offset, Math.max(0, size - offset));
    }

    long number(long offset, int bytes) {
        int first = part(offset, bytes).start;
        long number = 0;
        for (int i = bytes - 1; i >= 0; i--) {
            number = number << 8 | (file.get(first + i) & 0xff);
        }
        return number;
    }

    /** Each character stands for one byte. */
    boolean startsWith(String magic) {
        return size >= magic.length() && part(0, magic.length()).text().equals(magic);
    }

    /** The text up to the first zero byte. */
    String string() {
        int length = 0;
        while (length < size && file.get(start + length) != 0) {
            length++;
        }
        return part(0, length).text();
    }

    String text() {
        return new String(bytes(), ISO_8859_1);
    }

    byte[] bytes() {
        byte[] bytes = new byte[size];
        file.get(start, bytes);
        return bytes;
    }
}
