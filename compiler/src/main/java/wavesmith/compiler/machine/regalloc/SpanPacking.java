package wavesmith.compiler.machine.regalloc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Packs runs of neighbouring spill slots into cells by linear scan (Poletto and Sarkar, "Linear Scan Register Allocation",
 * 1999). A run goes by the number of its first slot, and takes over the cells of a finished one of the same width.
 */
final class SpanPacking {
    private static final long BIRTH = 1L << 31;

    // By run: the columns in use, and the moments at which it is busy. The ends are exclusive.
    private final int[] firstColumns;
    private final int[] endColumns;
    private final int[] starts;
    private final int[] ends;

    SpanPacking(int slots) {
        firstColumns = new int[slots];
        endColumns = new int[slots];
        starts = new int[slots];
        ends = new int[slots];
        Arrays.fill(firstColumns, Integer.MAX_VALUE);
        Arrays.fill(starts, Integer.MAX_VALUE);
    }

    void include(int run, int column) {
        firstColumns[run] = Math.min(firstColumns[run], column);
        endColumns[run] = Math.max(endColumns[run], column + 1);
    }

    void occupy(int run, int from, int to) {
        starts[run] = Math.min(starts[run], from);
        ends[run] = Math.max(ends[run], to);
    }

    /** Fills in the cell of each slot that is in use, and tells how many cells there are. */
    int pack(int[] cells) {
        List<ArrayDeque<Integer>> freeByWidth = new ArrayList<>();
        int cellCount = 0;
        for (long event : events()) {
            int run = (int) (event & (BIRTH - 1));
            int first = run + firstColumns[run];
            int width = endColumns[run] - firstColumns[run];
            while (freeByWidth.size() <= width) {
                freeByWidth.add(new ArrayDeque<>());
            }
            ArrayDeque<Integer> free = freeByWidth.get(width);
            if ((event & BIRTH) == 0) {
                free.push(cells[first]);
                continue;
            }
            int base = free.isEmpty() ? cellCount : free.pop();
            cellCount = Math.max(cellCount, base + width);
            for (int column = 0; column < width; column++) {
                cells[first + column] = base + column;
            }
        }
        return cellCount;
    }

    /** Each is a moment, then whether a run is born there rather than ends, then the run. They are sorted. */
    private long[] events() {
        long[] events = new long[2 * starts.length];
        int count = 0;
        for (int run = 0; run < starts.length; run++) {
            if (endColumns[run] > 0) {
                long start = Math.min(starts[run], ends[run]);
                events[count++] = start << Integer.SIZE | BIRTH | run;
                events[count++] = Math.max(ends[run], start + 1) << Integer.SIZE | run;
            }
        }
        Arrays.sort(events, 0, count);
        return Arrays.copyOf(events, count);
    }
}
