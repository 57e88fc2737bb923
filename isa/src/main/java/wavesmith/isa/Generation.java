package wavesmith.isa;

/**
 * A family of processors that share their instruction encodings and assembly syntax. Code may switch over all of them, or ask
 * whether one is {@link #atLeast} another. What holds for just one of them is a {@link Feature}.
 */
public enum Generation {
    /** Vega and all of CDNA. */
    GFX9,
    /** RDNA 2. What sets it apart from RDNA 1 is in its features. */
    GFX10,
    /** RDNA 3 and 3.5. */
    GFX11,
    /** RDNA 4 and CDNA 5. */
    GFX12;

    public boolean atLeast(Generation other) {
        return ordinal() >= other.ordinal();
    }
}
