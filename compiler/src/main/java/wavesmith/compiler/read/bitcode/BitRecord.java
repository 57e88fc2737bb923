package wavesmith.compiler.read.bitcode;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import wavesmith.compiler.ir.Refusal;

/** One record of bitcode, whose operands are taken in their order. */
final class BitRecord {
    private long[] operands = new long[16];
    private int size;
    private int cursor;
    private int code;
    private int location;

    void start(int newCode, int newLocation) {
        code = newCode;
        location = newLocation;
        size = 0;
        cursor = 0;
    }

    void add(long operand) {
        if (size == operands.length) {
            operands = Arrays.copyOf(operands, 2 * size);
        }
        operands[size++] = operand;
    }

    /** A copy that outlasts the next record, with no operand taken. */
    BitRecord copy() {
        BitRecord copy = new BitRecord();
        copy.start(code, location);
        copy.operands = Arrays.copyOf(operands, size);
        copy.size = size;
        return copy;
    }

    int code() {
        return code;
    }

    int location() {
        return location;
    }

    int remaining() {
        return size - cursor;
    }

    boolean hasMore() {
        return cursor < size;
    }

    long next() {
        if (cursor == size) {
            throw malformed("a record has too few operands");
        }
        return operands[cursor++];
    }

    /** Later versions of LLVM add operands at the end; one that is absent is 0. */
    long optional() {
        return hasMore() ? next() : 0;
    }

    /** The operand at a position, taken or not; 0 if it is absent. */
    long at(int position) {
        return position < size ? operands[position] : 0;
    }

    void skip(long count) {
        if (count < 0 || count > remaining()) {
            throw malformed("a record has too few operands");
        }
        cursor += (int) count;
    }

    /** A number whose sign is in its lowest bit. */
    long nextSigned() {
        long value = next();
        return (value & 1) == 0 ? value >>> 1 : value == 1 ? Long.MIN_VALUE : -(value >>> 1);
    }

    int nextBelow(int limit, String what) {
        return checked(next(), limit, what);
    }

    int checked(long index, int limit, String what) {
        if (index < 0 || index >= limit) {
            throw malformed("there is no " + what + " number " + index);
        }
        return (int) index;
    }

    <T> T nextOf(List<T> choices, String what) {
        return choices.get(nextBelow(choices.size(), what));
    }

    /** An alignment is stored as one more than its logarithm, and 0 stands for none. */
    static int alignment(long encoded) {
        return encoded <= 0 ? 0 : 1 << Math.min(30, encoded - 1);
    }

    /** Skips a range of integers of this many bits. */
    void skipRange(long bits) {
        long words = bits > 64 ? next() : 1L << 32 | 1;
        skip((words >>> 32) + (words & 0xffffffffL));
    }

    byte[] bytes(long count) {
        int first = cursor;
        skip(count);
        byte[] bytes = new byte[(int) count];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) operands[first + i];
        }
        return bytes;
    }

    String text(long length) {
        return new String(bytes(length), StandardCharsets.UTF_8);
    }

    String remainingText() {
        return text(remaining());
    }

    String terminatedText() {
        int length = 0;
        while (at(cursor + length) != 0) {
            length++;
        }
        String text = text(length);
        next();
        return text;
    }

    Refusal malformed(String what) {
        return BitStream.malformed(location, what);
    }
}
