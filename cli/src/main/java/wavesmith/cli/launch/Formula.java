package wavesmith.cli.launch;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * Numbers that a launch file describes in place of listing them. Files rely on the exact values, so these never change.
 *
 * @param count how many there are, or {@link #ENDLESS}
 * @param bits gives the element at an index
 */
record Formula(long count, IntToLongFunction bits) {
    static final long ENDLESS = -1;

    private static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;

    static Formula fill(ElementType type, Json value) {
        long bits = type.bits(value);
        return new Formula(ENDLESS, _ -> bits);
    }

    /** From a start up to, but without, a stop. */
    static Formula range(ElementType type, Json range) {
        List<Json> numbers = range.items();
        if (numbers.size() != 2 && numbers.size() != 3) {
            throw range.error("'range' needs [start, stop] or [start, stop, step]");
        }
        BigDecimal start = bound(type, numbers.get(0));
        BigDecimal step = numbers.size() == 3 ? bound(type, numbers.get(2)) : BigDecimal.ONE;
        BigDecimal span = bound(type, numbers.get(1)).subtract(start);
        if (step.signum() == 0 || step.signum() != span.signum()) {
            throw range.error("this range is empty: its step does not lead from its start towards its stop");
        }
        BigDecimal count = span.divide(step, 0, RoundingMode.CEILING);
        checkFits(type, start, range);
        checkFits(type, start.add(step.multiply(count.subtract(BigDecimal.ONE))), range);
        long limited = count.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
        if (type.isFloat()) {
            double first = start.doubleValue();
            double distance = step.doubleValue();
            return new Formula(limited, index -> type.nearest(Math.fma(index, distance, first)));
        }
        long first = start.longValue();
        long distance = step.longValue();
        return new Formula(limited, index -> first + index * distance);
    }

    /** Uniform from a low bound up to, but without, a high one. Rounding to a narrow type can reach the high one. */
    static Formula random(ElementType type, Json bounds, long seed) {
        if (bounds.items().size() != 2) {
            throw bounds.error("'random' needs [low, high]");
        }
        BigDecimal low = bound(type, bounds.items().get(0));
        BigDecimal high = bound(type, bounds.items().get(1));
        if (low.compareTo(high) >= 0) {
            throw bounds.error("the low bound must be below the high one");
        }
        checkFits(type, low, bounds);
        checkFits(type, type.isFloat() ? high : high.subtract(BigDecimal.ONE), bounds);
        if (type.isFloat()) {
            double from = low.doubleValue();
            double to = high.doubleValue();
            return new Formula(ENDLESS, index -> {
                double share = (double) (splitMix(seed, index) >>> 11) * 0x1p-53;
                return type.nearest(Math.clamp(from * (1 - share) + to * share, from, to));
            });
        }
        long from = low.longValue();
        long span = high.subtract(low).longValue(); // All 2^64 values make zero.
        return new Formula(
                ENDLESS,
                index -> from
                        + (span == 0 ? splitMix(seed, index) : Math.unsignedMultiplyHigh(splitMix(seed, index), span)));
    }

    /** An output of SplitMix64: Steele, Lea and Flood, "Fast splittable pseudorandom number generators", 2014. */
    private static long splitMix(long seed, int index) {
        long bits = seed + (index + 1L) * GOLDEN_GAMMA;
        bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
        return bits ^ (bits >>> 31);
    }

    /** Decimal arithmetic gives [0, 0.9, 0.3] the three values that it seems to have. */
    private static BigDecimal bound(ElementType type, Json number) {
        if (!type.isFloat()) {
            return new BigDecimal(number.integer());
        }
        double value = Double.parseDouble(number.number());
        if (Double.isInfinite(value)) {
            throw number.error(number.number() + " is out of range");
        }
        return BigDecimal.valueOf(value);
    }

    private static void checkFits(ElementType type, BigDecimal value, Json place) {
        BigInteger whole = value.toBigInteger();
        boolean fits = type.isFloat()
                ? Double.isFinite(type.real(type.nearest(value.doubleValue())))
                : type.integer(whole.longValue()).equals(whole);
        if (!fits) {
            throw place.error(
                    (type.isFloat() ? value.round(MathContext.DECIMAL64) : whole) + " does not fit in " + type);
        }
    }
}
