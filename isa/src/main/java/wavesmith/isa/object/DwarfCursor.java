package wavesmith.isa.object;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Reads the numbers and strings of a stretch of DWARF, and throws {@link ObjectFormatException} at its end. */
final class DwarfCursor {
    private final byte[] bytes;
    private final int end;
    private int position;

    DwarfCursor(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    private DwarfCursor(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.position = start;
        this.end = end;
    }

    boolean hasMore() {
        return position < end;
    }

    /** Steps over some bytes, and gives a cursor for them alone. */
    DwarfCursor take(long count) {
        int start = skip(count);
        return new DwarfCursor(bytes, start, position);
    }

    /** Steps over some bytes, and gives the offset of the first. */
    int skip(long count) {
        if (count < 0 || count > end - position) {
            throw new ObjectFormatException("the line table is cut short");
        }
        position += (int) count;
        return position - (int) count;
    }

    int nextByte() {
        return bytes[skip(1)] & 0xff;
    }

    long fixed(int count) {
        long value = 0;
        for (int i = 0; i < count; i++) {
            value |= (long) nextByte() << (Byte.SIZE * i);
        }
        return value;
    }

    long unsigned() {
        return variable(false);
    }

    long signed() {
        return variable(true);
    }

    /** LEB128. Bits past the 64th are dropped. */
    private long variable(boolean isSigned) {
        long value = 0;
        long weight = 1;
        int part;
        do {
            part = nextByte();
            value += (part & 0x7f) * weight;
            weight <<= 7;
        } while (part >= 0x80);
        return isSigned && (part & 0x40) != 0 ? value - weight : value;
    }

    String string() {
        int start = position;
        int length = 0;
        while (nextByte() != 0) {
            length++;
        }
        return new String(bytes, start, length, UTF_8);
    }
}
