package wavesmith.isa;

/** A counter that s_waitcnt waits for, and its place in that instruction's immediate. */
public enum WaitCounter {
    /** Vector memory: vmcnt. */
    VM,
    /** Exports: expcnt. */
    EXP,
    /** LDS, scalar memory and messages: lgkmcnt. */
    LGKM;

    /** The immediate that waits until each counter is at most its count. A count of {@link #limit} or more does not wait. */
    public static int pack(Target target, int vm, int exp, int lgkm) {
        return VM.bits(target, vm) | EXP.bits(target, exp) | LGKM.bits(target, lgkm);
    }

    /** The highest count, which means no wait. */
    public int limit(Target target) {
        return switch (this) {
            case VM -> target.generation().atLeast(Generation.GFX9) ? 63 : 15;
            case EXP -> 7;
            case LGKM -> (1 << target.capacities().lgkmBits()) - 1;
        };
    }

    /** This counter's count in an immediate. */
    public int unpack(Target target, int immediate) {
        if (isSplit(target)) {
            return ((immediate & 15) | (immediate >> 10 & 0x30)) & limit(target);
        }
        return immediate >> shift(target) & limit(target);
    }

    private int bits(Target target, int count) {
        int capped = Math.min(count, limit(target));
        return isSplit(target) ? (capped & 15) | (capped & 0x30) << 10 : capped << shift(target);
    }

    private boolean isSplit(Target target) {
        return this == VM && !target.generation().atLeast(Generation.GFX11);
    }

    private int shift(Target target) {
        boolean repacked = target.generation().atLeast(Generation.GFX11);
        return switch (this) {
            case VM -> 10;
            case EXP -> repacked ? 0 : 4;
            case LGKM -> repacked ? 4 : 8;
        };
    }
}
