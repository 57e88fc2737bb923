package wavesmith.emulator.timing;

/**
 * What one execution of an instruction asked of the memories, packed into an int.
 *
 * <p>Its parts are the cycles in LDS and in the vector cache, the bytes to or from L2, and three flags.
 */
final class Traffic {
    static final int JUMPED = 1;
    static final int CONFLICTS = 2;
    static final int SCRATCH = 4;

    /** The least that moves between caches. */
    static final int SECTOR_BYTES = 32;

    private Traffic() {}

    static int ofLds(int cycles) {
        return Math.min(cycles, 0x1ff) << 3;
    }

    static int ofMemory(int cacheCycles, int bytes) {
        return Math.min(cacheCycles, 0x1ff) << 12 | Math.min(Math.ceilDiv(bytes, SECTOR_BYTES), 0x7ff) << 21;
    }

    static boolean has(int traffic, int flag) {
        return (traffic & flag) != 0;
    }

    static int ldsCycles(int traffic) {
        return traffic >> 3 & 0x1ff;
    }

    static int cacheCycles(int traffic) {
        return traffic >> 12 & 0x1ff;
    }

    static int l2Bytes(int traffic) {
        return (traffic >>> 21) * SECTOR_BYTES;
    }
}
