package wavesmith.compiler.machine.regalloc;

import java.util.Map;
import java.util.TreeMap;

/** Where the columns of one large group are live, in order, so that a newcomer need not be compared with every member. */
final class ColumnRanges {
    /** Members overlap only if they are equal, so one value stands for all that are live in a range. */
    private record Range(long end, int value) {}

    private final BankValues values;
    private final Liveness liveness;

    /** By their starts. No two overlap. */
    private final TreeMap<Long, Range> ranges = new TreeMap<>();

    ColumnRanges(BankValues values, Liveness liveness) {
        this.values = values;
        this.liveness = liveness;
    }

    /** Whether a value is live together with one in the column that is not equal to it. */
    boolean interfere(int value, int column) {
        for (int segment = liveness.first(value); segment != Liveness.END; segment = liveness.next(segment)) {
            long start = place(column, liveness.start(segment));
            Map.Entry<Long, Range> entry = ranges.lowerEntry(place(column, liveness.end(segment)));
            for (; entry != null && entry.getValue().end() > start; entry = ranges.lowerEntry(entry.getKey())) {
                if (!values.areEqual(value, entry.getValue().value())) {
                    return true;
                }
            }
        }
        return false;
    }

    void add(int value, int column) {
        for (int segment = liveness.first(value); segment != Liveness.END; segment = liveness.next(segment)) {
            long start = place(column, liveness.start(segment));
            long end = place(column, liveness.end(segment));
            Map.Entry<Long, Range> entry = ranges.lowerEntry(end);
            for (; entry != null && entry.getValue().end() > start; entry = ranges.lowerEntry(entry.getKey())) {
                ranges.remove(entry.getKey());
                start = Math.min(start, entry.getKey());
                end = Math.max(end, entry.getValue().end());
            }
            ranges.put(start, new Range(end, value));
        }
    }

    private static long place(int column, int position) {
        return ((long) column << Integer.SIZE) + position;
    }
}
