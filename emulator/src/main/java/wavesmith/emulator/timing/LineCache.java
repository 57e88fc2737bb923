package wavesmith.emulator.timing;

/** The tags of a cache of eight ways, which replaces the line that was used least recently. */
final class LineCache {
    enum Lookup {
        HIT,
        MISS,
        /** The same instruction has asked for the line before. */
        COALESCED
    }

    private static final int WAYS = 8;

    private final long[] lines;
    private final long[] lastUse;
    private long instruction;

    LineCache(int kilobytes, int lineBytes) {
        this.lines = new long[kilobytes * 1024 / lineBytes];
        this.lastUse = new long[lines.length];
    }

    void nextInstruction() {
        instruction++;
    }

    Lookup touch(long line) {
        // Hashed, so that a stride of a power of two does not fall into one set.
        int first = (int) ((line * 0x9e37_79b9_7f4a_7c15L) >>> 40) * WAYS & (lines.length - 1);
        int oldest = first;
        for (int way = first; way < first + WAYS; way++) {
            if (lines[way] == line) {
                Lookup found = lastUse[way] == instruction ? Lookup.COALESCED : Lookup.HIT;
                lastUse[way] = instruction;
                return found;
            } else if (lastUse[way] < lastUse[oldest]) {
                oldest = way;
            }
        }
        lines[oldest] = line;
        lastUse[oldest] = instruction;
        return Lookup.MISS;
    }
}
