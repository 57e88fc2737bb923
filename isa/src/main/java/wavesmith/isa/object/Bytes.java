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
        setInt(skip(Integer.BYTES), value);
    }

    public void putLong(long value) {
        int at = skip(Long.BYTES);
        setInt(at, (int) value);
        setInt(at + Integer.BYTES, (int) (value >> Integer.SIZE));
    }

    /** Appends the low {@code count} bytes of the value. */
    public void put(long value, int count) {
        set(skip(count), value, count);
    }

    /** Overwrites bytes with the low {@code count} of the value. */
    public void set(int at, long value, int count) {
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

    void setByte(int at, int value) {
        array[at] = (byte) value;
    }

    /** Overwrites four bytes. */
    void setInt(int at, int value) {
        array[at] = (byte) value;
        array[at + 1] = (byte) (value >> 8);
        array[at + 2] = (byte) (value >> 16);
        array[at + 3] = (byte) (value >> 24);
    }

    /** Appends zeros, and returns where they start. */
    public int skip(int count) {
        int start = size;
        size = Math.addExact(size, count);
        if (size > array.length) {
            grow();
        }
        return start;
    }

    private void grow() {
        array = Arrays.copyOf(array, Math.max(size, 2 * array.length));
    }

    /** Appends zeros up to a multiple of a power of two. */
    public void align(int alignment) {
        skip(-size & (alignment - 1));
    }

    void copyTo(byte[] destination, int at) {
        System.arraycopy(array, 0, destination, at, size);
    }

    byte[] toArray(int start, int end) {
        return Arrays.copyOfRange(array, start, end);
    }

    public byte[] toArray() {
        return Arrays.copyOf(array, size);
    }
}
