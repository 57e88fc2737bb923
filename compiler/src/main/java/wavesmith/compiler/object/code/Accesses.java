package wavesmith.compiler.object.code;

/** The kinds of memory access that a soft wait can ask to be complete, as bits of a set. */
public final class Accesses {
    /** Global, buffer, image, scratch and flat loads, and atomics that return a value. */
    public static final int VECTOR_LOADS = 1;

    /** Their stores, atomics that return nothing, and cache write-backs. */
    public static final int VECTOR_STORES = 1 << 1;

    /** LDS accesses, the LDS side of flat accesses, and scalar loads, which share a counter with them. */
    public static final int LDS = 1 << 2;

    public static final int ALL = VECTOR_LOADS | VECTOR_STORES | LDS;

    /** Waits for nothing, but the scheduler moves no instruction across it. */
    public static final int NO_MOTION = 1 << 3;

    private Accesses() {}
}
