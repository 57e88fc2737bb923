package wavesmith.cli.launch;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.ChannelType;

/** A type of number in a launch file, and how it lies in memory. */
enum ElementType {
    I8(1),
    I16(2),
    I32(4),
    I64(8),
    U8(1),
    U16(2),
    U32(4),
    U64(8),
    F16(2),
    F32(4),
    F64(8);

    private final int size;

    ElementType(int size) {
        this.size = size;
    }

    static ElementType from(Json name) {
        for (ElementType type : values()) {
            if (type.toString().equals(name.string())) {
                return type;
            }
        }
        String known = Arrays.stream(values()).map(String::valueOf).collect(Collectors.joining(", "));
        throw name.error("unknown type '" + name.string() + "'; the types are " + known);
    }

    int size() {
        return size;
    }

    boolean isFloat() {
        return this == F16 || this == F32 || this == F64;
    }

    private boolean isSigned() {
        return this == I8 || this == I16 || this == I32 || this == I64;
    }

    /** How an image stores this type in a channel; null if it cannot. */
    @Nullable
    ChannelType channel(boolean normalized) {
        return switch (this) {
            case I8 -> normalized ? ChannelType.SNORM_INT8 : ChannelType.SIGNED_INT8;
            case I16 -> normalized ? ChannelType.SNORM_INT16 : ChannelType.SIGNED_INT16;
            case U8 -> normalized ? ChannelType.UNORM_INT8 : ChannelType.UNSIGNED_INT8;
            case U16 -> normalized ? ChannelType.UNORM_INT16 : ChannelType.UNSIGNED_INT16;
            case I32 -> normalized ? null : ChannelType.SIGNED_INT32;
            case U32 -> normalized ? null : ChannelType.UNSIGNED_INT32;
            case F16 -> normalized ? null : ChannelType.HALF_FLOAT;
            case F32 -> normalized ? null : ChannelType.FLOAT;
            case I64, U64, F64 -> null;
        };
    }

    /** Which of NumPy's kinds this is: {@code i}, {@code u} or {@code f}. */
    char letter() {
        return toString().charAt(0);
    }

    byte[] pack(List<Json> numbers) {
        return pack(numbers.size(), index -> bits(numbers.get(index)));
    }

    byte[] pack(int count, IntToLongFunction elements) {
        byte[] bytes = new byte[count * size];
        for (int index = 0; index < count; index++) {
            long bits = elements.applyAsLong(index);
            for (int i = 0; i < size; i++) {
                bytes[index * size + i] = (byte) (bits >> (8 * i));
            }
        }
        return bytes;
    }

    long element(byte[] bytes, int index) {
        long bits = 0;
        for (int i = size - 1; i >= 0; i--) {
            bits = (bits << 8) | Byte.toUnsignedLong(bytes[index * size + i]);
        }
        return bits;
    }

    /** The bits of the nearest value of this type. An integer must fit. */
    long bits(Json number) {
        if (!isFloat()) {
            BigInteger value = number.integer();
            if (!integer(value.longValue()).equals(value)) {
                throw number.error(value + " does not fit in " + this);
            }
            return value.longValue();
        }
        String text = number.isString() ? special(number) : number.number();
        long bits = this == F32 ? Float.floatToRawIntBits(Float.parseFloat(text)) : nearest(Double.parseDouble(text));
        if (number.isNumber() && Double.isInfinite(real(bits))) {
            throw number.error(text + " does not fit in " + this + "; infinity is written \"inf\"");
        }
        return bits;
    }

    /** The bits of the value of this floating-point type that is nearest to a double. */
    long nearest(double value) {
        return switch (this) {
            case F16 -> half(value);
            case F32 -> Float.floatToRawIntBits((float) value);
            default -> Double.doubleToRawLongBits(value);
        };
    }

    private static String special(Json number) {
        return switch (number.string()) {
            case "nan" -> "NaN";
            case "inf" -> "Infinity";
            case "-inf" -> "-Infinity";
            default -> throw number.error("expected a number, \"nan\", \"inf\" or \"-inf\"");
        };
    }

    /** Goes through a float that is rounded to odd, since rounding to nearest twice can miss the nearest half. */
    private static short half(double value) {
        float single = (float) value;
        if (Float.isFinite(single) && single != value && (Float.floatToRawIntBits(single) & 1) == 0) {
            single = Math.nextAfter(single, value);
        }
        return Float.floatToFloat16(single);
    }

    BigInteger integer(long bits) {
        int unused = Long.SIZE - 8 * size;
        if (isSigned()) {
            return BigInteger.valueOf((bits << unused) >> unused);
        }
        return BigInteger.valueOf(bits).and(BigInteger.ONE.shiftLeft(8 * size).subtract(BigInteger.ONE));
    }

    double real(long bits) {
        return switch (this) {
            case F16 -> Float.float16ToFloat((short) bits);
            case F32 -> Float.intBitsToFloat((int) bits);
            default -> Double.longBitsToDouble(bits);
        };
    }

    /** The unit in the last place of a finite value of this type. */
    double ulp(double value) {
        return switch (this) {
            case F16 -> Math.scalb(1.0, Math.max(Math.getExponent(value), -14) - 10);
            case F32 -> Math.ulp((float) value);
            default -> Math.ulp(value);
        };
    }

    String format(long bits) {
        if (!isFloat()) {
            return integer(bits).toString();
        }
        double value = real(bits);
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
        }
        String text = this == F64 ? Double.toString(value) : Float.toString((float) value);
        return text.endsWith(".0") ? text.substring(0, text.length() - 2) : text;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
