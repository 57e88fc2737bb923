package wavesmith.compiler.read.text;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Maps numbers, which are mostly small and dense, to offsets in the input or in a list. */
final class OffsetTable {
    private static final int DENSE_LIMIT = 1 << 22;

    private final Map<Long, Integer> sparse = new HashMap<>();
    private int[] dense = new int[64]; // One more than the offset.

    /** Tells whether the number was new. */
    boolean put(long number, int offset) {
        if (number >= DENSE_LIMIT) {
            return sparse.put(number, offset) == null;
        }
        if (number >= dense.length) {
            dense = Arrays.copyOf(dense, 2 * (int) number);
        }
        boolean isNew = dense[(int) number] == 0;
        dense[(int) number] = offset + 1;
        return isNew;
    }

    /** -1 for a number that was never put. */
    int get(long number) {
        if (number >= DENSE_LIMIT) {
            return sparse.getOrDefault(number, -1);
        }
        return number < dense.length ? dense[(int) number] - 1 : -1;
    }
}
