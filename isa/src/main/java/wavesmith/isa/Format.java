package wavesmith.isa;

/** The family of bit layouts that an opcode belongs to, named as in AMD's manuals. */
public enum Format {
    SOP1,
    SOP2,
    SOPK,
    SOPC,
    SOPP,
    /** Sources: base, soffset, data. */
    SMEM,
    VOP1,
    VOP2,
    VOPC,
    VOP3,
    /** Packed, mixed-precision, dot and matrix instructions, and the accumulator moves. */
    VOP3P,
    /** Sources: address, data0, data1. */
    DS,
    /** Copies of tiles between LDS and memory. Sources: the four groups of a descriptor. */
    TENSOR,
    /** Sources: vaddr, saddr, data. */
    FLAT,
    /** Sources: vaddr, saddr, data. */
    GLOBAL,
    /** Sources: vaddr, saddr, data. */
    SCRATCH,
    /** Sources: vaddr, resource, soffset, data. */
    MUBUF,
    /** Sources: vaddr, resource, soffset, data. */
    MTBUF,
    /** Sources: resource, sampler, data, then one address tuple or several separate address registers. */
    MIMG;

    /** The index of an image instruction's first address among its sources. */
    public static final int IMAGE_ADDRESS = 3;

    /** VOP1, VOP2 and VOPC, the formats of {@link Encoding#E32}. */
    public boolean hasShortEncoding() {
        return this == VOP1 || this == VOP2 || this == VOPC;
    }

    /** Scalar arithmetic and program control; scalar memory is not included. */
    public boolean isScalarAlu() {
        return ordinal() <= SOPP.ordinal();
    }

    public boolean isVectorAlu() {
        return ordinal() >= VOP1.ordinal() && ordinal() <= VOP3P.ordinal();
    }

    /** Flat, global, scratch, buffer and image accesses; LDS is not included. */
    public boolean isVectorMemory() {
        return ordinal() >= FLAT.ordinal();
    }

    /** The flat format and its global and scratch segments. */
    public boolean isFlatFamily() {
        return this == FLAT || this == GLOBAL || this == SCRATCH;
    }

    public boolean isBuffer() {
        return this == MUBUF || this == MTBUF;
    }
}
