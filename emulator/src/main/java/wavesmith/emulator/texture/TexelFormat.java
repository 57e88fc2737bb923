package wavesmith.emulator.texture;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.number.FloatFormat;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.LaneAddress;
import wavesmith.isa.Feature;
import wavesmith.isa.Generation;
import wavesmith.isa.Target;

/** How a texel, or an element of a formatted buffer, lies in memory: one to four channels of one size. */
public record TexelFormat(int channels, int bytes, Numeric numeric) {
    /** The {@code dst_sel} fields that leave each channel in its place. */
    public static final int IN_ORDER = 0b111_110_101_100;

    /** What a channel's bits mean, in the order in which the hardware numbers the formats. */
    public enum Numeric {
        UNORM,
        SNORM,
        USCALED,
        SSCALED,
        UINT,
        SINT,
        FLOAT
    }

    /** The channels and bytes of each family of formats, and its number on gfx9, gfx10, and gfx11 and later. */
    private record Family(int channels, int bytes, int dataFormat, int firstOnGfx10, int firstOnGfx11) {
        Numeric least() {
            return bytes == 4 ? Numeric.UINT : Numeric.UNORM;
        }

        int code(Target target, Numeric numeric) {
            if (!target.has(Feature.UNIFIED_FORMATS)) {
                return dataFormat | (numeric == Numeric.FLOAT ? 7 : numeric.ordinal()) << 4;
            }
            return (target.generation().atLeast(Generation.GFX11) ? firstOnGfx11 : firstOnGfx10)
                    + numeric.ordinal()
                    - least().ordinal();
        }

        boolean has(Numeric numeric) {
            return numeric.compareTo(least()) >= 0 && (bytes > 1 || numeric != Numeric.FLOAT);
        }
    }

    private static final List<Family> FAMILIES = List.of(
            new Family(1, 1, 1, 1, 1),
            new Family(1, 2, 2, 7, 7),
            new Family(2, 1, 3, 14, 14),
            new Family(1, 4, 4, 20, 20),
            new Family(2, 2, 5, 23, 23),
            new Family(4, 1, 10, 56, 42),
            new Family(2, 4, 11, 62, 48),
            new Family(4, 2, 12, 65, 51),
            new Family(3, 4, 13, 72, 58),
            new Family(4, 4, 14, 75, 61));

    /** Returns the format with a number; on gfx9 that is {@code dfmt | nfmt << 4}. */
    public static TexelFormat of(Target target, int code) {
        for (Family family : FAMILIES) {
            for (Numeric numeric : Numeric.values()) {
                if (family.has(numeric) && family.code(target, numeric) == code) {
                    return new TexelFormat(family.channels, family.bytes, numeric);
                }
            }
        }
        throw new Fault("the emulator does not implement data format " + code);
    }

    int code(Target target) {
        return FAMILIES.stream()
                .filter(family -> family.channels == channels && family.bytes == bytes && family.has(numeric))
                .findFirst()
                .orElseThrow(() -> new Fault("no image format has %d channels of %d bytes".formatted(channels, bytes)))
                .code(target, numeric);
    }

    public int size() {
        return channels * bytes;
    }

    public boolean isInteger() {
        return numeric == Numeric.UINT || numeric == Numeric.SINT;
    }

    /**
     * Returns the four values that registers receive from a texel, or from none.
     *
     * @param selects a resource's four {@code dst_sel} fields
     */
    public int[] load(@Nullable LaneAddress texel, int selects) {
        int[] values = new int[4];
        for (int i = 0; i < 4; i++) {
            int select = selects >> (3 * i) & 7;
            if (select >= 4 && select - 4 < channels && texel != null) {
                values[i] = decode(texel.plus((select - 4) * bytes).load(bytes));
            } else if (select == 1 || (select == 7 && texel != null)) {
                values[i] = one();
            }
        }
        return values;
    }

    public void store(LaneAddress texel, int[] values) {
        for (int i = 0; i < channels; i++) {
            texel.plus(i * bytes).store(bytes, encode(values[i]));
        }
    }

    /** Returns a register's value as a 16-bit instruction delivers it. */
    public int narrow(int value) {
        return isInteger() ? value & 0xffff : (int) FloatFormat.F16.nearest(Float.intBitsToFloat(value));
    }

    /** Returns the value that the low half of a register stands for. */
    public int widen(int half) {
        return isInteger()
                ? (isSigned() ? (short) half : half & 0xffff)
                : Float.floatToRawIntBits(Float.float16ToFloat((short) half));
    }

    int one() {
        return isInteger() ? 1 : Float.floatToRawIntBits(1);
    }

    private int decode(long bits) {
        int unused = Long.SIZE - Byte.SIZE * bytes;
        long value = isSigned() ? bits << unused >> unused : bits;
        return switch (numeric) {
            case UINT, SINT -> (int) value;
            case FLOAT -> bytes == 2 ? widen((int) bits) : (int) bits;
            case USCALED, SSCALED -> Float.floatToRawIntBits((float) value);
            case UNORM, SNORM -> Float.floatToRawIntBits(Math.max(-1, (float) value / (float) largest()));
        };
    }

    private long encode(int value) {
        long least = isSigned() ? -largest() - 1 : 0;
        double real = Float.intBitsToFloat(value);
        return switch (numeric) {
            case UINT -> Math.min(Integer.toUnsignedLong(value), largest());
            case SINT -> Math.clamp(value, least, largest());
            case FLOAT -> bytes == 2 ? narrow(value) : value;
            case USCALED, SSCALED -> Math.clamp((long) real, least, largest());
            case UNORM, SNORM -> (long) Math.rint(Math.clamp(real, isSigned() ? -1 : 0, 1) * (double) largest());
        };
    }

    private boolean isSigned() {
        return numeric == Numeric.SNORM || numeric == Numeric.SSCALED || numeric == Numeric.SINT;
    }

    private long largest() {
        return (1L << (Byte.SIZE * bytes - (isSigned() ? 1 : 0))) - 1;
    }
}
