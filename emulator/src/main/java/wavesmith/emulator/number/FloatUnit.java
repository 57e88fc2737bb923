package wavesmith.emulator.number;

import java.math.BigDecimal;
import java.util.function.DoubleUnaryOperator;

/**
 * Arithmetic in one format under one rounding and denormal mode.
 *
 * <p>Narrow formats compute in doubles, rounded to odd so that the second rounding is harmless
 * (Boldo and Melquiond, "Emulation of a FMA and correctly rounded sums", 2008). Doubles fall back on
 * exact decimal arithmetic where Java's rounding is not the one asked for.
 */
public final class FloatUnit {
    private static final int KEEPS_INPUTS = 1;
    private static final int KEEPS_OUTPUTS = 2;

    /** Scaling by more than this takes every finite value out of range. */
    private static final int WIDEST_SCALE = 2200;

    final FloatFormat format;
    final Rounding rounding;
    private final int denormals;
    private final int mode;
    private final boolean isJavaFloat;

    FloatUnit(FloatFormat format, Rounding rounding, int denormals, int mode) {
        this.format = format;
        this.rounding = rounding;
        this.denormals = denormals;
        this.mode = mode;
        this.isJavaFloat = format == FloatFormat.F32
                && rounding == Rounding.NEAREST_EVEN
                && denormals == (KEEPS_INPUTS | KEEPS_OUTPUTS);
    }

    public FloatFormat format() {
        return format;
    }

    /** Returns this unit as the instructions see it that never support denormals. */
    public FloatUnit flushing() {
        return new FloatUnit(format, rounding, 0, mode);
    }

    public FloatUnit rounding(Rounding direction) {
        return new FloatUnit(format, direction, denormals, mode);
    }

    /** Returns the value that an operation sees in an operand. */
    public double read(long bits) {
        return format.value(input(bits));
    }

    /** Returns an operation's result for a value that is exact or rounded to odd. */
    public long write(double value) {
        long bits = format.round(value, rounding);
        if (format == FloatFormat.F16
                && saturates()
                && format.magnitude(bits) == format.infinity
                && Double.isFinite(value)) {
            return bits - 1;
        }
        return (denormals & KEEPS_OUTPUTS) != 0 ? bits : format.flush(bits);
    }

    /** Returns whether results of 16 bits and fewer overflow to the largest finite value. */
    public boolean saturates() {
        return (mode & FloatMode.FP16_OVERFLOW) != 0;
    }

    public long add(long a, long b) {
        return fma(a, format.one(), b);
    }

    public long subtract(long a, long b) {
        return add(a, format.isNaN(b) ? b : b ^ format.signBit);
    }

    public long multiply(long a, long b) {
        // This zero is the one whose addition changes nothing, not even the sign of a zero product.
        return fma(a, b, rounding == Rounding.DOWN ? 0 : format.signBit);
    }

    public long fma(long a, long b, long c) {
        if (isJavaFloat) {
            float quick = Math.fma(
                    Float.intBitsToFloat((int) a), Float.intBitsToFloat((int) b), Float.intBitsToFloat((int) c));
            return Float.isNaN(quick) ? propagate(a, b, c) : Integer.toUnsignedLong(Float.floatToRawIntBits(quick));
        }
        double result = fused(read(a), read(b), read(c), 0);
        return Double.isNaN(result) ? propagate(a, b, c) : write(result);
    }

    /** Computes {@code (x * y + z) * 2^scale}, such that {@link #write} rounds it just once. */
    public double fused(double x, double y, double z, int scale) {
        double nearest = Math.fma(x, y, z);
        if (nearest == 0
                && rounding == Rounding.DOWN
                && (format != FloatFormat.F64 || exact(x, y, z).signum() == 0)) {
            return -Math.fma(-x, y, -z);
        } else if (format != FloatFormat.F64) {
            return Math.scalb(toOdd(nearest, sumError(x * y, z, nearest)), scale);
        }
        boolean finite = Double.isFinite(x) && Double.isFinite(y) && Double.isFinite(z);
        if (!finite || (scale == 0 && rounding == Rounding.NEAREST_EVEN)) {
            return nearest;
        }
        BigDecimal exact = exact(x, y, z);
        return exact.signum() == 0 ? nearest : roundToDouble(exact.multiply(powerOfTwo(scale)));
    }

    public long ldexp(long a, long exponent) {
        double value = read(a);
        if (format.isNaN(a) || value == 0 || Double.isInfinite(value)) {
            return format.isNaN(a) ? quiet(a) : write(value);
        } else if (format != FloatFormat.F64) {
            return write(Math.scalb(value, Math.clamp(exponent, -500, 500)));
        }
        int scale = Math.clamp(exponent, -WIDEST_SCALE, WIDEST_SCALE);
        double scaled = Math.scalb(value, scale);
        boolean exact = Double.isFinite(scaled) && Math.abs(scaled) > Double.MIN_NORMAL;
        return write(exact ? scaled : fused(value, 1, 0, scale));
    }

    /** Applies a function of one operand, through which a NaN passes. */
    public long apply(long a, DoubleUnaryOperator function) {
        return format.isNaN(a) ? quiet(a) : write(function.applyAsDouble(read(a)));
    }

    /** Converts a value of another unit's format to this one's. */
    public long convert(FloatUnit from, long bits) {
        return from.format.isNaN(bits) ? format.convertNaN(from.format, bits) : write(from.read(bits));
    }

    public long fract(long a) {
        long floor = apply(a, Math::floor);
        long difference = subtract(a, floor);
        return difference == format.one() ? difference - 1 : difference;
    }

    public long frexpMantissa(long a) {
        int exponent = frexpExponent(a);
        return apply(a, value -> Math.scalb(value, -exponent));
    }

    public int frexpExponent(long a) {
        double value = read(a);
        if (value == 0 || !Double.isFinite(value)) {
            return 0;
        }
        boolean tiny = Math.abs(value) < Double.MIN_NORMAL;
        return 1 + (tiny ? Math.getExponent(value * 0x1p64) - 64 : Math.getExponent(value));
    }

    public long min(long a, long b) {
        return choose(a, b, false);
    }

    public long max(long a, long b) {
        return choose(a, b, true);
    }

    /** IEEE 754's minimum, through which a NaN passes. */
    public long minimum(long a, long b) {
        return format.isNaN(a) || format.isNaN(b) ? propagate(a, b, b) : min(a, b);
    }

    public long maximum(long a, long b) {
        return format.isNaN(a) || format.isNaN(b) ? propagate(a, b, b) : max(a, b);
    }

    public long median(long a, long b, long c) {
        if (format.isNaN(a) || format.isNaN(b) || format.isNaN(c)) {
            return min(min(a, b), c);
        }
        double largest = read(max(max(a, b), c));
        return largest == read(a) ? max(b, c) : largest == read(b) ? max(a, c) : max(a, b);
    }

    /** Applies the output modifier, which hardware ignores in IEEE mode and when it keeps denormals. */
    public long scaleOutput(long bits, double factor) {
        if ((mode & FloatMode.IEEE) != 0 || (denormals & KEEPS_OUTPUTS) != 0) {
            return bits;
        }
        long scaled = multiply(bits, format.nearest(factor));
        return format.magnitude(scaled) == 0 ? 0 : scaled;
    }

    /** Clamps to the range from zero to one. */
    public long clamp(long bits) {
        if (format.isNaN(bits)) {
            return (mode & FloatMode.DX10_CLAMP) != 0 ? 0 : bits;
        }
        return format.isNegative(bits) ? 0 : Math.min(bits, format.one());
    }

    long quiet(long bits) {
        return bits | format.quietBit;
    }

    public long input(long bits) {
        return (denormals & KEEPS_INPUTS) != 0 ? bits : format.flush(bits);
    }

    private long choose(long a, long b, boolean larger) {
        if ((mode & FloatMode.IEEE) != 0 && (format.isSignaling(a) || format.isSignaling(b))) {
            return quiet(format.isSignaling(a) ? a : b);
        } else if (format.isNaN(a) || format.isNaN(b)) {
            return input(format.isNaN(b) ? a : b);
        }
        return input((Double.compare(read(a), read(b)) > 0) == larger ? a : b);
    }

    private long propagate(long a, long b, long c) {
        return format.isNaN(a) ? quiet(a) : format.isNaN(b) ? quiet(b) : format.isNaN(c) ? quiet(c) : format.invalid();
    }

    private double roundToDouble(BigDecimal exact) {
        double nearest = exact.doubleValue();
        if (Double.isInfinite(nearest)) {
            return format.value(format.overflow(nearest < 0, rounding));
        }
        int excess = new BigDecimal(nearest).compareTo(exact);
        return switch (rounding) {
            case NEAREST_EVEN -> nearest;
            case UP -> excess < 0 ? Math.nextUp(nearest) : nearest;
            case DOWN -> excess > 0 ? Math.nextDown(nearest) : nearest;
            case TOWARD_ZERO -> excess == exact.signum() ? Math.nextAfter(nearest, Math.copySign(0, nearest)) : nearest;
        };
    }

    private static BigDecimal exact(double x, double y, double z) {
        return new BigDecimal(x).multiply(new BigDecimal(y)).add(new BigDecimal(z));
    }

    private static BigDecimal powerOfTwo(int exponent) {
        return exponent >= 0
                ? BigDecimal.TWO.pow(exponent)
                : BigDecimal.valueOf(5, 1).pow(-exponent);
    }

    /** Knuth's two-sum: what rounding took from {@code sum = a + b}. */
    private static double sumError(double a, double b, double sum) {
        double partOfB = sum - a;
        return (a - (sum - partOfB)) + (b - partOfB);
    }

    private static double toOdd(double nearest, double error) {
        if (error == 0 || !Double.isFinite(nearest) || (Double.doubleToRawLongBits(nearest) & 1) != 0) {
            return nearest;
        }
        return error > 0 ? Math.nextUp(nearest) : Math.nextDown(nearest);
    }
}
