package wavesmith.emulator.number;

import java.util.function.DoubleUnaryOperator;

/** The Open Compute Project's formats of four and six bits. They have neither infinities nor NaNs, and saturate. */
public enum TinyFloat {
    FP4(4, 1, 1),
    FP6(6, 3, 1),
    BF6(6, 2, 3);

    private final int sign;
    private final int fractionBits;
    private final int bias;

    TinyFloat(int bits, int fractionBits, int bias) {
        this.sign = 1 << (bits - 1);
        this.fractionBits = fractionBits;
        this.bias = bias;
    }

    /** Returns the value of the low bits. */
    public double value(long bits) {
        int magnitude = (int) bits & (sign - 1);
        int exponent = Math.max(magnitude >> fractionBits, 1);
        int units = magnitude - ((exponent - 1) << fractionBits);
        return Math.scalb((bits & sign) == 0 ? 1.0 : -1.0, exponent - bias - fractionBits) * units;
    }

    /** Returns the nearest value, or of two the even one. The manual does not say what NaN gives; here it saturates. */
    public int nearest(double value) {
        return round(value, Math::rint);
    }

    /** As {@link #nearest}, with another way to take a number of units in the last place to a whole one. */
    public int round(double value, DoubleUnaryOperator rounding) {
        int exponent = Math.max(Math.getExponent(value), 1 - bias);
        double units = rounding.applyAsDouble(Math.scalb(Math.abs(value), fractionBits - exponent));
        double magnitude = ((exponent + bias - 1) << fractionBits) + units;
        return (Math.copySign(1, value) < 0 ? sign : 0) | (magnitude < sign ? (int) magnitude : sign - 1);
    }
}
