package wavesmith.emulator.execute;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.number.FloatFormat;

/** The relations of the scalar and vector compares. Each gives 1 or 0. */
final class Comparisons {
    private static final int LESS = 1;
    private static final int EQUAL = 2;
    private static final int GREATER = 4;
    private static final int UNORDERED = 8;

    /** A relation's position in this list is the set of outcomes that satisfy it. */
    private static final List<String> RELATIONS =
            List.of("f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "t");

    private Comparisons() {}

    static @Nullable LaneFunction of(String relation, DataType type) {
        FloatFormat format = type.format();
        if (relation.equals("class")) {
            return (_, a, b, _) -> b >> format.classOf(a) & 1;
        }
        int outcomes = RELATIONS.indexOf(relation.equals("ne") ? "lg" : relation);
        if (outcomes < 0) {
            return null;
        } else if (type.isFloat()) {
            return (lane, a, b, _) ->
                    Bits.of((outcomes & outcome(lane.sourceUnit.read(a), lane.sourceUnit.read(b))) != 0);
        }
        long bias = type.isSigned() ? 0 : Long.MIN_VALUE;
        return (_, a, b, _) -> Bits.of((outcomes & (a == b ? EQUAL : a + bias < b + bias ? LESS : GREATER)) != 0);
    }

    private static int outcome(double a, double b) {
        return a < b ? LESS : a == b ? EQUAL : a > b ? GREATER : UNORDERED;
    }
}
