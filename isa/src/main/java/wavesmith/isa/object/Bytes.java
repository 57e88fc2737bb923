package wavesmith.isa.object;

import java.util.Arrays;

/** A growing sequence of little-endian bytes. */
public final class Bytes {
    private byte[] array;
    private int size;

    public Bytes() {
        this(64);
    }

    public Bytes(int capacity) {
        array = new byte[capacity];
    }

    public int size() {
        return size;
    }

    public void putByte(int value) {
        int at = skip(1);
        array[at] = (byte) value;
    }

    public void putShort(int value) {
        put(value, 2);
    }

    public void putInt(int value) {
        put(value, 4);
    }

    public void putLong(long value) {
        put(value, 8);
    }

    /** Appends the low {@code count} bytes of the value. */
    public void put(long value, int count) {
        int at = skip(count);
        for (int i = 0; i < count; i++) {
            array[at + i] = (byte) (value >> (8 * i));
        }
    }

    public void put(byte[] bytes) {
        int at = skip(bytes.length);
        System.arraycopy(bytes, 0, array, at, bytes.length);
    }

    public void put(Bytes other) {
        int at = skip(other.size);
        other.copyTo(array, at);
    }

    /** Overwrites four bytes. */
    void setInt(int at, int value) {
        for (int i = 0; i < Integer.BYTES; i++) {
            array[at + i] = (byte) (value >> (8 * i));
        }
    }

    /** Appends zeros, and returns where they start. */
    public int skip(int count) {
        int start = size;
        size = Math.addExact(size, count);
        if (size > array.length) {
            array = Arrays.copyOf(array, Math.max(size, 2 * array.length));
        }
        return start;
    }

    /** Appends zeros up to a multiple of a power of two. */
    public void align(int alignment) {
        skip(-size & (alignment - 1));
    }

    void copyTo(byte[] destination, int at) {
        System.arraycopy(array, 0, destination, at, size);
    }

    public byte[] toArray() {
        return Arrays.copyOf(array, size);
    }
}
