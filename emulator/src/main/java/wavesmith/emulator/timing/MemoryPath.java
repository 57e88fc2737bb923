package wavesmith.emulator.timing;

/** The LDS, the vector cache and the link to L2 that some SIMDs share. Each serves its requests in order. */
final class MemoryPath {
    private final Architecture architecture;

    /** How many SIMDs each replayed one stands for. */
    private final int copies;

    private long ldsFreeAt;
    private long conflictsUntil;
    private long cacheFreeAt;
    private long linkFreeAt;
    private long scratchUntil;
    private int draws;

    MemoryPath(Architecture architecture, int copies) {
        this.architecture = architecture;
        this.copies = copies;
    }

    /** Returns when an access to LDS is complete. */
    long lds(long now, int traffic) {
        int cycles = Traffic.ldsCycles(traffic);
        long start = Math.max(now, ldsFreeAt);
        ldsFreeAt = start + (long) cycles * copies;
        if (Traffic.has(traffic, Traffic.CONFLICTS)) {
            conflictsUntil = ldsFreeAt;
        }
        return start + cycles + architecture.get(Figure.LDS_LATENCY);
    }

    /** Returns when an access to global memory or scratch is complete. */
    long memory(long now, int traffic, boolean onlyStores) {
        long start = Math.max(now, cacheFreeAt);
        cacheFreeAt = start + (long) Traffic.cacheCycles(traffic) * copies;
        long served = start + Traffic.cacheCycles(traffic);
        if (Traffic.l2Bytes(traffic) == 0) {
            return served + architecture.get(Figure.CACHE_LATENCY);
        }
        boolean isScratch = Traffic.has(traffic, Traffic.SCRATCH);
        served = Math.max(served, cross(start, traffic));
        scratchUntil = isScratch ? served : scratchUntil;
        return served + varied(onlyStores || isScratch ? Figure.L2_LATENCY : Figure.MISS_LATENCY);
    }

    /** Returns when a scalar load is complete. */
    long scalar(long now, int traffic) {
        return Traffic.l2Bytes(traffic) == 0
                ? now + architecture.get(Figure.SCALAR_CACHE_LATENCY)
                : cross(now, traffic) + varied(Figure.L2_LATENCY);
    }

    long ldsAcceptsAt() {
        return ldsFreeAt - architecture.get(Figure.LDS_QUEUE);
    }

    long memoryAcceptsAt() {
        return Math.max(cacheFreeAt, linkFreeAt) - architecture.get(Figure.MEMORY_QUEUE);
    }

    /** Returns what is to blame for a wait on LDS that began at some time. */
    Cause ldsCause(long since) {
        return conflictsUntil > since ? Cause.LDS_CONFLICTS : Cause.LDS;
    }

    Cause memoryCause(long since) {
        return scratchUntil > since ? Cause.SCRATCH : Cause.MEMORY;
    }

    private long cross(long now, int traffic) {
        int cycles = Math.ceilDiv(Traffic.l2Bytes(traffic), architecture.get(Figure.L2_BYTES_PER_CYCLE));
        long start = Math.max(now, linkFreeAt);
        linkFreeAt = start + (long) cycles * copies;
        return start + cycles;
    }

    /** Varies a latency evenly by a sixteenth either way. With a fixed one, waves would lock into arbitrary patterns. */
    private int varied(Figure figure) {
        int latency = architecture.get(figure);
        draws += 0x9e37_79b9;
        return latency + ((latency * (draws >> 24)) >> 11);
    }
}
