package wavesmith.compiler.machine.regalloc;

import java.util.Arrays;

/** At which positions each of some places, registers or spill slots, is booked. */
final class Timetable {
    private final int places;

    /**
     * By place: a bit for each position, and after those a summary, with a bit for each word that is not zero. A long range is
     * answered from the summary. Most places are never booked, and share one row.
     */
    private final long[][] rows;

    private final long[] unbooked;

    /** The bit of a row at which its summary starts. */
    private final int summary;

    /** For each 64 positions, a number of places from the first on that are known to be booked at them all. */
    private final int[] fullPlaces;

    Timetable(int places, int positions) {
        int words = positions / Long.SIZE + 1;
        this.places = places;
        this.summary = words * Long.SIZE;
        this.unbooked = new long[words + words / Long.SIZE + 1];
        this.rows = new long[places][];
        this.fullPlaces = new int[words];
        Arrays.fill(rows, unbooked);
    }

    boolean isFree(int place, int from, int to) {
        if (place >= places) {
            return true;
        }
        long[] row = rows[place];
        int first = from >> 6;
        int last = (to - 1) >> 6;
        if (last - first < 2) {
            return isClear(row, from, to);
        }
        return isClear(row, summary + first + 1, summary + last)
                && isClear(row, from, (first + 1) << 6)
                && isClear(row, last << 6, to);
    }

    private static boolean isClear(long[] row, int from, int to) {
        int last = (to - 1) >> 6;
        long mask = -1L << from;
        for (int word = from >> 6; word < last; word++) {
            if ((row[word] & mask) != 0) {
                return false;
            }
            mask = -1L;
        }
        return (row[last] & mask & (-1L >>> -to)) == 0;
    }

    /** Places beyond the last cannot be booked. */
    void book(int place, int from, int to) {
        if (place < places) {
            if (rows[place] == unbooked) {
                rows[place] = new long[unbooked.length];
            }
            set(rows[place], from, to);
            set(rows[place], summary + (from >> 6), summary + ((to - 1) >> 6) + 1);
        }
    }

    private static void set(long[] row, int from, int to) {
        int last = (to - 1) >> 6;
        long mask = -1L << from;
        for (int word = from >> 6; word < last; word++) {
            row[word] |= mask;
            mask = -1L;
        }
        row[last] |= mask & (-1L >>> -to);
    }

    /** The first place from {@code first} up to {@code end} that may be free for some positions, or else {@code end}. It looks only at those near {@code position}. */
    int nextFree(int first, int end, int from, int position, int to) {
        int word = position >> 6;

        long mask = (from >> 6 == word ? -1L << from : -1L) & ((to - 1) >> 6 == word ? -1L >>> -to : -1L);
        int booked = Math.min(end, places);
        int full = fullPlaces[word];
        while (full < booked && rows[full][word] == -1L) {
            fullPlaces[word] = ++full;
        }
        int place = Math.max(first, Math.min(full, end));
        while (place < booked && (rows[place][word] & mask) != 0) {
            place++;
        }
        return place;
    }

    /** The first position from {@code from} up to {@code to} at which a place is booked, or else {@code to}. */
    int freeUntil(int place, int from, int to) {
        long mask = -1L << from;
        for (int word = from >> 6; word << 6 < to && place < places; word++) {
            long booked = rows[place][word] & mask;
            if (booked != 0) {
                return Math.min(to, (word << 6) + Long.numberOfTrailingZeros(booked));
            }
            mask = -1L;
        }
        return to;
    }

    /** Tells for each place whether it is booked at a position. */
    void markBooked(int position, boolean[] isBooked) {
        for (int place = 0; place < places; place++) {
            isBooked[place] = (rows[place][position >> 6] >>> position & 1) != 0;
        }
    }

    boolean isFree(int place, Liveness liveness, int value) {
        for (int segment = liveness.first(value); segment != Liveness.END; segment = liveness.next(segment)) {
            if (!isFree(place, liveness.start(segment), liveness.end(segment))) {
                return false;
            }
        }
        return true;
    }

    void book(int place, Liveness liveness, int value) {
        for (int segment = liveness.first(value); segment != Liveness.END; segment = liveness.next(segment)) {
            book(place, liveness.start(segment), liveness.end(segment));
        }
    }
}
