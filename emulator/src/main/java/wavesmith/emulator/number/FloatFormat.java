package wavesmith.emulator.number;

import java.util.function.DoubleUnaryOperator;

/** A binary floating-point format. Its values are bit patterns in the low bits of a long. */
public enum FloatFormat {
    F16(5, 10),
    BF16(8, 7),
    F32(8, 23),
    F64(11, 52);

    final int fractionBits;
    final int bias;
    final long signBit;
    final long infinity;
    final long quietBit;

    FloatFormat(int exponentBits, int fractionBits) {
        this.fractionBits = fractionBits;
        this.bias = (1 << (exponentBits - 1)) - 1;
        this.signBit = 1L << (exponentBits + fractionBits);
        this.infinity = signBit - (1L << fractionBits);
        this.quietBit = 1L << (fractionBits - 1);
    }

    public long signBit() {
        return signBit;
    }

    public long one() {
        return (long) bias << fractionBits;
    }

    /** Returns the exact value of a bit pattern. */
    public double value(long bits) {
        if (this == F32) {
            return Float.intBitsToFloat((int) bits);
        } else if (this == F64) {
            return Double.longBitsToDouble(bits);
        }
        return this == F16 ? Float.float16ToFloat((short) bits) : Float.intBitsToFloat((int) bits << 16);
    }

    /** Returns the bit pattern nearest to a value. */
    public long nearest(double value) {
        return round(value, Rounding.NEAREST_EVEN);
    }

    /** Rounds a value to this format. Any NaN becomes the NaN of an invalid operation. */
    public long round(double value, Rounding rounding) {
        if (Double.isNaN(value)) {
            return invalid();
        } else if (this == F64) {
            return Double.doubleToRawLongBits(value);
        } else if (this == F32 && rounding == Rounding.NEAREST_EVEN) {
            return Integer.toUnsignedLong(Float.floatToRawIntBits((float) value));
        }
        boolean negative = Double.doubleToRawLongBits(value) < 0;
        long sign = negative ? signBit : 0;
        if (Double.isInfinite(value)) {
            return sign | infinity;
        }
        int exponent = Math.max(Math.getExponent(value), 1 - bias);
        double units = Math.scalb(Math.abs(value), fractionBits - exponent);
        double whole = rounding == Rounding.NEAREST_EVEN
                ? Math.rint(units)
                : rounding.isAwayFromZero(negative) ? Math.ceil(units) : Math.floor(units);
        // The hidden bit adds one to the exponent field, and so does a carry out of the fraction.
        long magnitude = ((long) (exponent + bias - 1) << fractionBits) + (long) whole;
        return magnitude < infinity ? sign | magnitude : overflow(negative, rounding);
    }

    /** Rounds with a function that takes a number of units in the last place to a whole one. */
    public long round(double value, DoubleUnaryOperator rounding) {
        int unit = Math.max(Math.getExponent(value), 1 - bias) - fractionBits;
        return nearest(Math.copySign(
                Math.scalb(rounding.applyAsDouble(Math.scalb(Math.abs(value), -unit)), unit), value));
    }

    long overflow(boolean negative, Rounding rounding) {
        boolean infinite = rounding == Rounding.NEAREST_EVEN || rounding.isAwayFromZero(negative);
        return (negative ? signBit : 0) | (infinite ? infinity : infinity - 1);
    }

    /** Returns the NaN that an invalid operation produces. */
    long invalid() {
        return signBit | infinity | quietBit;
    }

    long magnitude(long bits) {
        return bits & (signBit - 1);
    }

    int biasedExponent(long bits) {
        return (int) (magnitude(bits) >>> fractionBits);
    }

    boolean isNegative(long bits) {
        return (bits & signBit) != 0;
    }

    boolean isNaN(long bits) {
        return magnitude(bits) > infinity;
    }

    boolean isSignaling(long bits) {
        return isNaN(bits) && (bits & quietBit) == 0;
    }

    /** Replaces a denormal with the zero of its sign. */
    long flush(long bits) {
        return (bits & infinity) == 0 ? bits & signBit : bits;
    }

    /** Returns which bit of a {@code v_cmp_class} mask stands for this value. */
    public int classOf(long bits) {
        if (isNaN(bits)) {
            return isSignaling(bits) ? 0 : 1;
        }
        long magnitude = magnitude(bits);
        int rank = magnitude == 0 ? 0 : biasedExponent(bits) == 0 ? 1 : magnitude < infinity ? 2 : 3;
        return isNegative(bits) ? 5 - rank : 6 + rank;
    }

    /** Carries a NaN of another format over, quiet, with its sign and its leading payload bits. */
    long convertNaN(FloatFormat from, long bits) {
        long payload = bits << (Long.SIZE - from.fractionBits) >>> (Long.SIZE - fractionBits);
        return (from.isNegative(bits) ? signBit : 0) | infinity | quietBit | payload;
    }
}
