package wavesmith.cli.launch;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import wavesmith.cli.io.InputError;

/**
 * The wrong values of one buffer, laid out so that their pattern shows.
 *
 * @param place where the first of them is expected in the launch file
 * @param initial the buffer's bytes before the launch
 */
record Mismatches(Json place, Elements actual, Elements expected, byte[] initial, BitSet wrong) {
    private static final int SHOWN_ROWS = 10;
    private static final int SHOWN_RUNS = 6;
    private static final MathContext THREE_DIGITS = new MathContext(3);

    InputError error(String context) {
        int first = wrong.nextSetBit(0);
        return place.error(context + ": element " + actual.position(first) + " is " + actual.format(first)
                + ", expected " + expected.format(first) + " (" + wrong.cardinality() + " of " + expected.count()
                + " wrong)");
    }

    /** The lines to print under the error: the first values and the worst, and what they all have in common. */
    List<String> table() {
        List<List<String>> rows = new ArrayList<>();
        rows.add(columns("element", "actual", "expected", "error", "ulp"));
        int[] first = wrong.stream().limit(SHOWN_ROWS).toArray();
        for (int index : first) {
            rows.add(row(index));
        }
        int worst = wrong.stream()
                .reduce((a, b) -> severity(b) > severity(a) ? b : a)
                .orElseThrow();
        boolean addsWorst = worst > first[first.length - 1];
        if (addsWorst) {
            rows.add(row(worst));
        }
        List<String> lines = aligned(rows);
        if (addsWorst) {
            lines.add(lines.removeLast() + "  (the largest error)");
        }
        if (wrong.cardinality() > SHOWN_ROWS) {
            lines.add("  note: the wrong elements are " + runs());
        }
        long untouched = wrong.stream()
                .filter(index -> actual.get(index) == actual.type().element(initial, index))
                .count();
        if (untouched > 0) {
            lines.add("  note: " + (untouched == wrong.cardinality() ? "every wrong element" : untouched + " of them")
                    + " kept the value from before the launch, so the kernel may not have written there");
        }
        return lines;
    }

    private List<String> row(int index) {
        ElementType type = actual.type();
        String error;
        String ulps = "";
        if (type.isFloat()) {
            error = rounded(difference(index));
            ulps = rounded(Math.abs(difference(index)) / type.ulp(type.real(expected.get(index))));
        } else {
            error = type.integer(actual.get(index))
                    .subtract(type.integer(expected.get(index)))
                    .toString();
        }
        return columns(actual.position(index), actual.format(index), expected.format(index), error, ulps);
    }

    /** Integers have no use for the last column. */
    private List<String> columns(String... cells) {
        return List.of(cells).subList(0, actual.type().isFloat() ? cells.length : cells.length - 1);
    }

    private double difference(int index) {
        ElementType type = actual.type();
        return type.isFloat()
                ? type.real(actual.get(index)) - type.real(expected.get(index))
                : type.integer(actual.get(index))
                        .subtract(type.integer(expected.get(index)))
                        .doubleValue();
    }

    private double severity(int index) {
        double difference = difference(index);
        return Double.isNaN(difference) ? Double.POSITIVE_INFINITY : Math.abs(difference);
    }

    private static String rounded(double value) {
        if (!Double.isFinite(value)) {
            return "-";
        }
        BigDecimal number = new BigDecimal(value, THREE_DIGITS).stripTrailingZeros();
        boolean isModerate = Math.abs(value) >= 1e-3 && Math.abs(value) < 1e6;
        return isModerate ? number.toPlainString() : number.toString();
    }

    private static List<String> aligned(List<List<String>> rows) {
        int[] widths = new int[rows.getFirst().size()];
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], row.get(i).length());
            }
        }
        List<String> lines = new ArrayList<>();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < widths.length; i++) {
                line.repeat(' ', 2 + widths[i] - row.get(i).length()).append(row.get(i));
            }
            lines.add(line.toString());
        }
        return lines;
    }

    private String runs() {
        StringJoiner runs = new StringJoiner(", ");
        int start = wrong.nextSetBit(0);
        for (int shown = 0; shown < SHOWN_RUNS && start >= 0; shown++) {
            int last = wrong.nextClearBit(start) - 1;
            runs.add(actual.position(start) + (last > start ? " to " + actual.position(last) : ""));
            start = wrong.nextSetBit(last + 1);
        }
        return start < 0 ? runs.toString() : runs + ", and more up to " + actual.position(wrong.length() - 1);
    }
}
