package wavesmith.compiler.machine.schedule;

/** How many registers of one file are to spare after each place. A search passes over whole stretches that have enough. */
final class SpareRegisters {
    static final int NO_PLACE = -1;

    private static final int STRETCH_BITS = 4;
    private static final int STRETCH = 1 << STRETCH_BITS;

    private final int[] counts;

    /** By stretch: no count in it is lower. */
    private final int[] floors;

    SpareRegisters(int places) {
        floors = new int[(places >> STRETCH_BITS) + 1];
        counts = new int[floors.length << STRETCH_BITS];
    }

    void set(int place, int count) {
        counts[place] = count;
        floors[place >> STRETCH_BITS] = Math.min(floors[place >> STRETCH_BITS], count);
    }

    void subtract(int registers, int from, int to) {
        if (registers == 0 || from >= to) {
            return;
        }
        for (int place = from; place < to; place++) {
            counts[place] -= registers;
        }
        for (int stretch = from >> STRETCH_BITS; registers > 0 && stretch <= (to - 1) >> STRETCH_BITS; stretch++) {
            floors[stretch] -= registers;
        }
    }

    /** The last place from {@code from} up to {@code to} that has fewer than are needed, or {@link #NO_PLACE}. */
    int lastBelow(int needed, int from, int to) {
        int place = to - 1;
        while (place >= from) {
            int start = place & -STRETCH;
            if (floors[start >> STRETCH_BITS] < needed) {
                int least = Integer.MAX_VALUE;
                for (int each = place; each >= Math.max(start, from); each--) {
                    if (counts[each] < needed) {
                        return each;
                    }
                    least = Math.min(least, counts[each]);
                }
                if (start >= from && place == start + STRETCH - 1) {
                    floors[start >> STRETCH_BITS] = least;
                }
            }
            place = start - 1;
        }
        return NO_PLACE;
    }
}
