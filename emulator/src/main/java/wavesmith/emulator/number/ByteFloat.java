package wavesmith.emulator.number;

/** The 8-bit formats of CDNA 3: no infinity, no negative zero, and one NaN in its place. */
public enum ByteFloat {
    FP8(3, 8),
    BF8(2, 16);

    private static final int NAN = 0x80;
    private static final int LARGEST = 0x7f;

    private final int fractionBits;
    private final int bias;

    ByteFloat(int fractionBits, int bias) {
        this.fractionBits = fractionBits;
        this.bias = bias;
    }

    /** Returns the value of the low byte. */
    public double value(long bits) {
        int magnitude = (int) bits & LARGEST;
        int exponent = Math.max(magnitude >> fractionBits, 1);
        double value =
                Math.scalb((double) (magnitude - ((exponent - 1) << fractionBits)), exponent - bias - fractionBits);
        return (bits & NAN) == 0 ? value : magnitude == 0 ? Double.NaN : -value;
    }

    public int nearest(double value, boolean saturate) {
        return encode(value, Math.rint(units(value)), saturate);
    }

    /** Adds random bits below the last place, as many as a float has there, and truncates. */
    public int stochastic(double value, long random, boolean saturate) {
        int dropped = FloatFormat.F32.fractionBits - fractionBits;
        double noise = Math.scalb((double) (random & ((1 << dropped) - 1)), -dropped);
        return encode(value, Math.floor(units(value) + noise), saturate);
    }

    private double units(double value) {
        return Math.scalb(Math.abs(value), fractionBits - exponent(value));
    }

    private int exponent(double value) {
        return Math.max(Math.getExponent(value), 1 - bias);
    }

    private int encode(double value, double units, boolean saturate) {
        double magnitude = ((exponent(value) + bias - 1) << fractionBits) + units;
        if (Double.isNaN(value) || (magnitude > LARGEST && !saturate)) {
            return NAN;
        }
        return (int) Math.min(magnitude, LARGEST) | (value < 0 && magnitude > 0 ? NAN : 0);
    }
}
