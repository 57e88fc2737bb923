package wavesmith.emulator;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import wavesmith.emulator.dispatch.Binding;
import wavesmith.emulator.dispatch.HostArray;
import wavesmith.emulator.texture.TexelFormat;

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
        return new Argument(new Binding.Value(bytes.clone()));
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
        return new Argument(new Binding.Buffer(new HostArray(elements, Byte.BYTES)));
    }

    /** Passes the address of global memory that holds these elements. */
    public static Argument buffer(short[] elements) {
        return new Argument(new Binding.Buffer(new HostArray(elements, Short.BYTES)));
    }

    /** Passes the address of global memory that holds these elements. */
    public static Argument buffer(int[] elements) {
        return new Argument(new Binding.Buffer(new HostArray(elements, Integer.BYTES)));
    }

    /** Passes the address of global memory that holds these elements. */
    public static Argument buffer(long[] elements) {
        return new Argument(new Binding.Buffer(new HostArray(elements, Long.BYTES)));
    }

    /** Passes the address of global memory that holds these elements. */
    public static Argument buffer(float[] elements) {
        return new Argument(new Binding.Buffer(new HostArray(elements, Float.BYTES)));
    }

    /** Passes the address of global memory that holds these elements. */
    public static Argument buffer(double[] elements) {
        return new Argument(new Binding.Buffer(new HostArray(elements, Double.BYTES)));
    }

    /** Passes the address of this many bytes of LDS, as for an OpenCL {@code local} pointer. */
    public static Argument local(int bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("an LDS size cannot be negative: " + bytes);
        }
        return new Argument(new Binding.Local(bytes));
    }

    /**
     * Passes an OpenCL sampler, given as the bits of its {@code sampler_t}: for example 0x12 for
     * {@code CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST}.
     */
    public static Argument sampler(int bits) {
        return new Argument(new Binding.Sampler(bits));
    }

    /**
     * Returns an OpenCL image whose texels are this buffer's contents, row by row.
     *
     * @param channels 1 for R, 2 for RG or 4 for RGBA
     * @param size the width, and the height and depth where there are such
     */
    public Argument asImage(ChannelType type, int channels, int... size) {
        if (!(binding instanceof Binding.Buffer(HostArray texels))) {
            throw new IllegalArgumentException("only a buffer can hold an image");
        } else if (channels != 1 && channels != 2 && channels != 4) {
            throw new IllegalArgumentException("an image has 1, 2 or 4 channels, not " + channels);
        } else if (size.length < 1 || size.length > 3 || Arrays.stream(size).anyMatch(extent -> extent < 1)) {
            throw new IllegalArgumentException(
                    "an image needs one to three positive sizes, not " + Arrays.toString(size));
        }
        TexelFormat format = type.format(channels);
        double bytes = Arrays.stream(size).asDoubleStream().reduce(format.size(), (a, b) -> a * b);
        if (bytes > (double) texels.byteSize()) {
            throw new IllegalArgumentException(
                    "the image needs %.0f bytes, but its buffer has %d".formatted(bytes, texels.byteSize()));
        }
        return new Argument(new Binding.Image(
                texels, format, type.hsaNumber, Arrays.stream(size).boxed().toList()));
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
