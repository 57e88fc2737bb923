package wavesmith.emulator.number;

import java.util.function.DoubleUnaryOperator;

/** The unsigned formats of eight bits in which a block of narrow floats has its scale. All ones is their NaN. */
public final class Scales {
    private static final int NAN = 0xff;
    private static final int FRACTION_BITS = 3;
    private static final int BIAS = 15;

    private Scales() {}

    /** Returns the value of the low byte in E8M0. */
    public static double powerOfTwo(long bits) {
        int exponent = (int) bits & NAN;
        return exponent == NAN ? Double.NaN : Math.scalb(1.0, exponent - Float.MAX_EXPONENT);
    }

    public static double valueOfE5m3(long bits) {
        int code = (int) bits & NAN;
        int exponent = Math.max(code >> FRACTION_BITS, 1);
        return code == NAN
                ? Double.NaN
                : Math.scalb((double) (code - ((exponent - 1) << FRACTION_BITS)), exponent - BIAS - FRACTION_BITS);
    }

    /** Encodes a magnitude. The rounding takes a number of units in the last place to a whole one. */
    public static int toE5m3(double value, DoubleUnaryOperator rounding, boolean saturates) {
        int exponent = Math.max(Math.getExponent(value), 1 - BIAS);
        double code = ((exponent + BIAS - 1) << FRACTION_BITS)
                + rounding.applyAsDouble(Math.scalb(Math.abs(value), FRACTION_BITS - exponent));
        return Double.isNaN(value) ? NAN : (int) Math.min(code, saturates ? NAN - 1 : NAN);
    }
}
