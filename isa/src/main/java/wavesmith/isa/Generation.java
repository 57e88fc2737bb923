package wavesmith.isa;

/** A family of processors that share their instruction encodings. */
public enum Generation {
    /** Vega and all of CDNA. */
    GFX9,
    /** RDNA 2. */
    GFX10,
    /** RDNA 3 and 3.5. */
    GFX11,
    /** RDNA 4. */
    GFX12;

    public boolean atLeast(Generation other) {
        return ordinal() >= other.ordinal();
    }
}
