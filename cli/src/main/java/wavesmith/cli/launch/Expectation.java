package wavesmith.cli.launch;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.cli.io.InputError;

/** The values that a buffer must start with after a launch. */
final class Expectation {
    private final ElementType type;
    private final List<Json> values;
    private final long[] bits;
    private final double ulps;
    private final double tolerance;

    Expectation(Json argument, ElementType type, int bufferSize) {
        Json expect = argument.get("expect");
        this.type = type;
        this.values = expect.items();
        this.bits = values.stream()
                .mapToLong(value -> value.isNull() ? 0 : type.bits(value))
                .toArray();
        this.ulps = allowance(argument.find("ulp"));
        this.tolerance = allowance(argument.find("tolerance"));
        int capacity = bufferSize / type.size();
        if (values.size() > capacity) {
            throw expect.error(values.size() + " values are expected of a buffer that holds " + capacity);
        }
    }

    private static double allowance(@Nullable Json number) {
        if (number == null) {
            return 0;
        }
        double value = Double.parseDouble(number.number());
        if (value < 0 || Double.isInfinite(value)) {
            throw number.error("the error allowed must be finite, and zero or more");
        }
        return value;
    }

    /** Describes the first value that is wrong, at the place of its expectation, or returns null if none is. */
    @Nullable
    InputError check(byte[] buffer, String context) {
        int first = -1;
        int wrong = 0;
        for (int i = 0; i < bits.length; i++) {
            if (!values.get(i).isNull() && !accepts(type.element(buffer, i), bits[i])) {
                first = wrong++ == 0 ? i : first;
            }
        }
        if (wrong == 0) {
            return null;
        }
        return values.get(first)
                .error("%s: element %d is %s, expected %s (%d of %d wrong)"
                        .formatted(
                                context,
                                first,
                                type.format(type.element(buffer, first)),
                                type.format(bits[first]),
                                wrong,
                                bits.length));
    }

    private boolean accepts(long actualBits, long expectedBits) {
        if (!type.isFloat()) {
            BigDecimal error = new BigDecimal(type.integer(actualBits).subtract(type.integer(expectedBits)));
            return error.abs().compareTo(BigDecimal.valueOf(tolerance)) <= 0;
        }
        double actual = type.real(actualBits);
        double expected = type.real(expectedBits);
        if (!Double.isFinite(expected) || !Double.isFinite(actual)) {
            return Double.compare(actual, expected) == 0;
        }
        return Math.abs(actual - expected) <= tolerance + ulps * type.ulp(expected);
    }
}
