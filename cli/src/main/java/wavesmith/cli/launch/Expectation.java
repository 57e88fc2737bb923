package wavesmith.cli.launch;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The values that a buffer must start with after a launch. */
final class Expectation {
    private final Json json;
    private final ElementType type;
    private final Elements values;
    private final double ulps;
    private final double tolerance;

    Expectation(Json argument, Elements values, Elements buffer) {
        this.json = argument.get("expect");
        this.type = values.type();
        this.values = values;
        this.ulps = allowance(argument.find("ulp"));
        this.tolerance = allowance(argument.find("tolerance"));
        if (values.count() > buffer.count()) {
            throw json.error(values.count() + " values are expected of a buffer that holds " + buffer.count());
        }
        if (values.shape().length > 1 && buffer.shape().length > 1 && !Arrays.equals(values.shape(), buffer.shape())) {
            throw json.error("the shape " + Arrays.toString(values.shape()) + " is expected of a buffer of shape "
                    + Arrays.toString(buffer.shape()));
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

    /** What is wrong with a buffer; null if nothing is. */
    @Nullable
    Mismatches check(Elements buffer, byte[] initial) {
        BitSet wrong = new BitSet();
        for (int i = 0; i < values.count(); i++) {
            if (!placeOf(i).isNull() && !accepts(buffer.get(i), values.get(i))) {
                wrong.set(i);
            }
        }
        if (wrong.isEmpty()) {
            return null;
        }
        int[] shape = buffer.shape().length > 1 ? buffer.shape() : values.shape();
        return new Mismatches(
                placeOf(wrong.nextSetBit(0)), new Elements(type, shape, buffer.bytes()), values, initial, wrong);
    }

    private Json placeOf(int index) {
        return json.isObject() ? json : json.items().get(index);
    }

    private boolean accepts(long actualBits, long expectedBits) {
        if (actualBits == expectedBits) {
            return true;
        }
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
