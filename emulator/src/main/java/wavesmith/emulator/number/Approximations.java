package wavesmith.emulator.number;

import java.math.BigInteger;
import java.util.function.DoubleUnaryOperator;

/**
 * The approximating instructions. In single precision they flush denormals in every mode, and in
 * double precision they deliver only about as many bits as hardware does, so that code which leaves
 * out a scaling or a refinement gets wrong results here too.
 */
public final class Approximations {
    private static final int ESTIMATE_DROPPED_BITS = 26;
    private static final int SEGMENT_BITS = 53;
    private static final int TABLE_BITS = 1201;
    private static final BigInteger TWO_OVER_PI = twoOverPi();

    private Approximations() {}

    /** Approximates a reciprocal, root, logarithm or power. */
    public static long estimate(FloatUnit unit, long a, DoubleUnaryOperator function) {
        if (unit.format != FloatFormat.F64) {
            return (unit.format == FloatFormat.F32 ? unit.flushing() : unit).apply(a, function);
        }
        long bits = unit.apply(a, function);
        boolean normal = unit.format.biasedExponent(bits) != 0 && !unit.format.isNaN(bits);
        // Newton's iteration cannot find the reciprocal of a fraction of all ones, which lies one unit above a
        // power of two (Markstein, 1990). The division sequence is documented as correctly rounded, so the
        // estimate has to supply it.
        boolean isOutOfReach = (bits & ((1L << unit.format.fractionBits) - 1)) == 1;
        return normal && !isOutOfReach ? bits & (-1L << ESTIMATE_DROPPED_BITS) : bits;
    }

    public static double log2(double x) {
        int exponent = Math.getExponent(x);
        return x == Math.scalb(1.0, exponent)
                ? (x > Float.MAX_VALUE ? x : exponent)
                : StrictMath.log(x) / StrictMath.log(2);
    }

    /** The sine of an angle in whole turns. */
    public static double sine(double turns) {
        double reduced = Math.IEEEremainder(turns, 1);
        if (reduced == 0 || Math.abs(reduced) == 0.5) {
            return turns == 0 ? turns : 0;
        }
        return StrictMath.sin(2 * Math.PI * reduced);
    }

    /** The cosine of an angle in whole turns. */
    public static double cosine(double turns) {
        return sine(0.25 - Math.abs(Math.IEEEremainder(turns, 1)));
    }

    /** {@code v_trig_preop_f64}: the segment of 2/pi that the range reduction of a value needs. */
    public static long trigSegment(FloatUnit unit, long value, int segment) {
        int exponent = FloatFormat.F64.biasedExponent(value);
        int shift = (segment & 31) * SEGMENT_BITS + Math.max(0, exponent - 1077);
        long bits = TWO_OVER_PI.shiftRight(TABLE_BITS - SEGMENT_BITS - shift).longValue() & ((1L << SEGMENT_BITS) - 1);
        int scale = -SEGMENT_BITS - shift + (exponent >= 1968 ? 128 : 0);
        return unit.rounding(Rounding.TOWARD_ZERO).ldexp(Double.doubleToRawLongBits((double) bits), scale);
    }

    /** Machin's formula, in fixed point with guard bits. */
    private static BigInteger twoOverPi() {
        int precision = TABLE_BITS + 64;
        BigInteger pi = arccot(5, precision)
                .shiftLeft(4)
                .subtract(arccot(239, precision).shiftLeft(2));
        return BigInteger.ONE.shiftLeft(precision + TABLE_BITS + 1).divide(pi);
    }

    private static BigInteger arccot(long x, int precision) {
        BigInteger sum = BigInteger.ZERO;
        BigInteger power = BigInteger.ONE.shiftLeft(precision).divide(BigInteger.valueOf(x));
        for (long n = 1; power.signum() != 0; n += 2) {
            sum = sum.add(power.divide(BigInteger.valueOf(n)));
            power = power.divide(BigInteger.valueOf(-x * x));
        }
        return sum;
    }
}
