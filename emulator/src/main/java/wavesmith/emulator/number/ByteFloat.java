package wavesmith.emulator.number;

import java.util.function.DoubleUnaryOperator;

/** The 8-bit formats: CDNA 3's, whose one NaN takes the place of negative zero, and the Open Compute Project's. */
public enum ByteFloat {
    FP8(3, 8, 0x7f),
    BF8(2, 16, 0x7f),
    OCP_FP8(3, 7, 0x7e),
    OCP_BF8(2, 15, 0x7b);

    private static final int SIGN = 0x80;
    private static final int ALL_ONES = 0x7f;

    private final int fractionBits;
    private final int bias;

    /** The largest finite magnitude. Those above it are NaNs, after an infinity if there is room for one. */
    private final int largest;

    ByteFloat(int fractionBits, int bias, int largest) {
        this.fractionBits = fractionBits;
        this.bias = bias;
        this.largest = largest;
    }

    /** Returns the value of the low byte. */
    public double value(long bits) {
        int magnitude = (int) bits & ALL_ONES;
        int exponent = Math.max(magnitude >> fractionBits, 1);
        double value =
                Math.scalb((double) (magnitude - ((exponent - 1) << fractionBits)), exponent - bias - fractionBits);
        if (magnitude > largest) {
            value = this == OCP_BF8 && magnitude == largest + 1 ? Double.POSITIVE_INFINITY : Double.NaN;
        }
        return (bits & SIGN) == 0 ? value : magnitude == 0 && largest == ALL_ONES ? Double.NaN : -value;
    }

    public int nearest(double value, boolean saturate) {
        return encode(value, Math.rint(units(value)), saturate);
    }

    /** As {@link #nearest}, with another way to take a number of units in the last place to a whole one. */
    public int round(double value, DoubleUnaryOperator rounding, boolean saturate) {
        return encode(value, rounding.applyAsDouble(units(value)), saturate);
    }

    private double units(double value) {
        return Math.scalb(Math.abs(value), fractionBits - exponent(value));
    }

    private int exponent(double value) {
        return Math.max(Math.getExponent(value), 1 - bias);
    }

    private int encode(double value, double units, boolean saturate) {
        double magnitude = ((exponent(value) + bias - 1) << fractionBits) + units;
        if (largest == ALL_ONES && (Double.isNaN(value) || (magnitude > largest && !saturate))) {
            return SIGN;
        }
        int rounded = Double.isNaN(value) ? ALL_ONES : (int) Math.min(magnitude, saturate ? largest : largest + 1);
        boolean negative = Math.copySign(1, value) < 0 && (rounded != 0 || largest != ALL_ONES);
        return negative ? SIGN | rounded : rounded;
    }
}
