package wavesmith.compiler.machine.regalloc;

/** At which positions each of a row of places, registers or spill slots, is booked. */
final class Timetable {
    private final int places;
    /** The places lie side by side for each 64 positions, because a search goes through them at one position. */
    private final long[] words;
    /** Laid out alike, a bit for each word that is not zero. A long range is answered from these. */
    private final long[] summaries;
    /** For each 64 positions, a number of places from the first on that are known to be booked at them all. */
    private final int[] fullPlaces;

    Timetable(int places, int positions) {
        this.places = places;
        this.words = new long[(positions / Long.SIZE + 1) * places];
        this.fullPlaces = new int[positions / Long.SIZE + 1];
        this.summaries = new long[(positions / (Long.SIZE * Long.SIZE) + 1) * places];
    }

    boolean isFree(int place, int from, int to) {
        if (place >= places) {
            return true;
        }
        int first = from >> 6;
        int last = (to - 1) >> 6;
        if (last - first < 2) {
            return isClear(words, place, from, to);
        }
        return isClear(summaries, place, first + 1, last)
                && isClear(words, place, from, (first + 1) << 6)
                && isClear(words, place, last << 6, to);
    }

    private boolean isClear(long[] bits, int place, int from, int to) {
        int last = (to - 1) >> 6;
        long mask = -1L << from;
        for (int word = from >> 6; word < last; word++) {
            if ((bits[word * places + place] & mask) != 0) {
                return false;
            }
            mask = -1L;
        }
        return (bits[last * places + place] & mask & (-1L >>> -to)) == 0;
    }

    /** Places beyond the row cannot be booked. */
    void book(int place, int from, int to) {
        if (place < places) {
            set(words, place, from, to);
            set(summaries, place, from >> 6, ((to - 1) >> 6) + 1);
        }
    }

    private void set(long[] bits, int place, int from, int to) {
        int last = (to - 1) >> 6;
        long mask = -1L << from;
        for (int word = from >> 6; word < last; word++) {
            bits[word * places + place] |= mask;
            mask = -1L;
        }
        bits[last * places + place] |= mask & (-1L >>> -to);
    }

    /** The first place from {@code first} up to {@code end} that may be free for some positions, or else {@code end}. It looks only at those near {@code position}. */
    int nextFree(int first, int end, int from, int position, int to) {
        int word = position >> 6;
        int row = word * places;
        long mask = (from >> 6 == word ? -1L << from : -1L) & ((to - 1) >> 6 == word ? -1L >>> -to : -1L);
        int booked = Math.min(end, places);
        int full = fullPlaces[word];
        while (full < booked && words[row + full] == -1L) {
            fullPlaces[word] = ++full;
        }
        int place = Math.max(first, Math.min(full, end));
        while (place < booked && (words[row + place] & mask) != 0) {
            place++;
        }
        return place;
    }

    /** The first position from {@code from} up to {@code to} at which a place is booked, or else {@code to}. */
    int freeUntil(int place, int from, int to) {
        long mask = -1L << from;
        for (int word = from >> 6; word << 6 < to && place < places; word++) {
            long booked = words[word * places + place] & mask;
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
            isBooked[place] = (words[(position >> 6) * places + place] >>> position & 1) != 0;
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
