package wavesmith.emulator.number;

/** The three instructions that surround the Newton-Raphson steps of a correctly rounded division. */
public final class Division {
    /** A scaled operand, and whether the quotient will have to be scaled back. */
    public record Scaled(long bits, boolean changesQuotient) {}

    private Division() {}

    /**
     * {@code v_div_scale}: moves the numerator or the denominator away from the ends of the range. Against
     * the manuals, hardware sets the flag for a zero too.
     */
    public static Scaled scale(FloatUnit unit, long operand, long denominator, long numerator) {
        FloatFormat format = unit.format;
        double d = unit.read(denominator);
        double n = unit.read(numerator);
        if (d == 0 || n == 0) {
            return new Scaled(format.invalid(), true);
        }
        int step = step(format);
        boolean isDenominator = unit.read(operand) == d;
        double leastNormal = format.value(1L << format.fractionBits);
        boolean tinyReciprocal = Math.abs(1 / d) < leastNormal;
        int distance = format.biasedExponent(numerator) - format.biasedExponent(denominator);
        // Hardware also counts a quotient that only the exponents make doubtful, such as 2^-126 / 1.
        boolean tinyQuotient = Math.abs(n / d) < leastNormal || distance <= 1 - format.bias;
        if (distance >= (format.bias + 1) / 4 * 3) {
            return new Scaled(unit.ldexp(operand, isDenominator ? step : 0), true);
        } else if (format.biasedExponent(denominator) == 0) {
            return new Scaled(unit.ldexp(operand, step), false);
        } else if (tinyReciprocal) {
            return new Scaled(unit.ldexp(operand, isDenominator || !tinyQuotient ? -step : 0), tinyQuotient);
        } else if (tinyQuotient) {
            return new Scaled(unit.ldexp(operand, isDenominator ? 0 : step), true);
        }
        boolean tinyNumerator = format.biasedExponent(numerator) <= format.fractionBits + 1;
        return new Scaled(unit.ldexp(operand, tinyNumerator ? step : 0), false);
    }

    /**
     * {@code v_div_fmas}: the last step, which undoes the scaling before it rounds. The manuals show
     * only the upward direction; a small quotient was scaled up, and has to come down.
     */
    public static long fusedStep(FloatUnit unit, long a, long b, long quotient, boolean scaled) {
        FloatFormat format = unit.format;
        int scale = !scaled ? 0 : format.biasedExponent(quotient) > format.bias ? step(format) : -step(format);
        return unit.write(unit.fused(format.value(a), format.value(b), format.value(quotient), scale));
    }

    /** {@code v_div_fixup}: supplies the sign, and the results for zeros, infinities and NaNs. */
    public static long fixUp(FloatUnit unit, long quotient, long denominator, long numerator) {
        FloatFormat format = unit.format;
        if (format.isNaN(numerator) || format.isNaN(denominator)) {
            return unit.quiet(format.isNaN(numerator) ? numerator : denominator);
        }
        double d = unit.read(denominator);
        double n = unit.read(numerator);
        if (d == 0 || n == 0 || Double.isInfinite(d) || Double.isInfinite(n)) {
            return unit.write(n / d);
        }
        boolean negative = (d < 0) != (n < 0);
        long sign = negative ? format.signBit : 0;
        if (format != FloatFormat.F16
                && format.biasedExponent(numerator) - format.biasedExponent(denominator)
                        < -(format.bias + format.fractionBits)) {
            return unit.write(format.value(sign | (unit.rounding.isAwayFromZero(negative) ? 1 : 0)));
        } else if (format.magnitude(quotient) >= format.infinity) {
            return format.overflow(negative, unit.rounding);
        }
        return unit.write(unit.read(sign | format.magnitude(quotient)));
    }

    private static int step(FloatFormat format) {
        return format == FloatFormat.F64 ? 128 : 64;
    }
}
