package wavesmith.emulator;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import wavesmith.emulator.dispatch.Binding;

/**
 * One explicit argument of a kernel.
 *
 * <p>A buffer is copied to the emulated memory when a launch starts, and back into its array when
 * the launch succeeds. One array given for several arguments is one buffer.
 */
public final class Argument {
    private final Binding binding;

    private Argument(Binding binding) {
        this.binding = binding;
    }

    /** Passes these bytes by value, in memory order: a vector or a structure, for example. */
    public static Argument value(byte[] bytes) {
        return new Argument(new Binding.Value(MemorySegment.ofArray(bytes.clone())));
    }

    /** Passes an 8-bit integer. */
    public static Argument value(byte value) {
        return value(littleEndian(Byte.BYTES).put(value).array());
    }

    /** Passes a 16-bit integer, or the bits of a half. */
    public static Argument value(short value) {
        return value(littleEndian(Short.BYTES).putShort(value).array());
    }

    /** Passes a 32-bit integer. */
    public static Argument value(int value) {
        return value(littleEndian(Integer.BYTES).putInt(value).array());
    }

    /** Passes a 64-bit integer. */
    public static Argument value(long value) {
        return value(littleEndian(Long.BYTES).putLong(value).array());
    }

    /** Passes a float. */
    public static Argument value(float value) {
        return value(littleEndian(Float.BYTES).putFloat(value).array());
    }

    /** Passes a double. */
    public static Argument value(double value) {
        return value(littleEndian(Double.BYTES).putDouble(value).array());
    }

    /** Passes the address of global memory that holds these elements. */
    public static Argument buffer(byte[] elements) {
        return new Argument(new Binding.Buffer(MemorySegment.ofArray(elements)));
    }

    /** Passes the address of global memory that holds these elements. */
    public static Argument buffer(short[] elements) {
        return new Argument(new Binding.Buffer(MemorySegment.ofArray(elements)));
    }

    /** Passes the address of global memory that holds these elements. */
    public static Argument buffer(int[] elements) {
        return new Argument(new Binding.Buffer(MemorySegment.ofArray(elements)));
    }

    /** Passes the address of global memory that holds these elements. */
    public static Argument buffer(long[] elements) {
        return new Argument(new Binding.Buffer(MemorySegment.ofArray(elements)));
    }

    /** Passes the address of global memory that holds these elements. */
    public static Argument buffer(float[] elements) {
        return new Argument(new Binding.Buffer(MemorySegment.ofArray(elements)));
    }

    /** Passes the address of global memory that holds these elements. */
    public static Argument buffer(double[] elements) {
        return new Argument(new Binding.Buffer(MemorySegment.ofArray(elements)));
    }

    /** Passes the address of this many bytes of LDS, as for an OpenCL {@code local} pointer. */
    public static Argument local(int bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("an LDS size cannot be negative: " + bytes);
        }
        return new Argument(new Binding.Local(bytes));
    }

    /** Passes a null pointer. */
    public static Argument nullPointer() {
        return new Argument(new Binding.Null());
    }

    Binding binding() {
        return binding;
    }

    private static ByteBuffer littleEndian(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }
}
