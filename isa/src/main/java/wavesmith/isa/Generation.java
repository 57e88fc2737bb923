package wavesmith.isa;

/**
 * A family of processors that share their instruction encodings and assembly syntax. Code may switch over all of them, or ask
 * whether one is {@link #atLeast} another. What holds for just one of them is a {@link Feature}.
 */
public enum Generation {
    /** GCN 1 and 2, which LLVM calls gfx6 and gfx7. */
    GFX6,
    /** GCN 3 and 4. */
    GFX8,
    /** Vega and all of CDNA. */
    GFX9,
    /** RDNA 1 and 2. */
    GFX10,
    /** RDNA 3 and 3.5. */
    GFX11,
    /** RDNA 4 and CDNA 5. */
    GFX12;

    public boolean atLeast(Generation other) {
        return ordinal() >= other.ordinal();
    }
}
