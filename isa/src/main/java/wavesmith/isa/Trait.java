package wavesmith.isa;

/** A fact about an opcode. The table spells these in lower case. */
public enum Trait {
    /** Reads memory. Atomics are both LOAD and STORE. */
    LOAD,
    STORE,
    /** Outside DS, an atomic returns the old value in def 0 exactly when {@link Modifiers#GLC} is set. */
    ATOMIC,
    /** Loads into LDS at M0 rather than into registers. */
    TO_LDS,
    /** A DS access with two 8-bit offsets, packed as {@code offset0 | offset1 << 8}. */
    TWO_OFFSETS,
    /** Each of the two offsets counts 64 elements. */
    STRIDED,
    /** Invalidates or writes back a cache. */
    CACHE_CONTROL,
    /** An image instruction that takes a sampler. */
    SAMPLER,
    /** An image instruction that returns four values of one channel. */
    GATHER,
    /** An image instruction whose address has derivatives. */
    GRADIENTS,
    /** An image instruction whose address has 16-bit derivatives. */
    GRADIENTS_16,
    /** An image instruction whose address ends with a mip level, or a level of detail or its lower limit. */
    LEVEL,
    /** An image instruction whose address has no coordinates. */
    NO_COORDINATES,
    /** Ray tracing: an image instruction that tests a ray against a node, or a DS instruction for the stack of nodes. */
    BVH,
    /** An image instruction that takes {@link Modifiers#D16}. */
    D16,
    /** A buffer or global load that takes {@link Modifiers#LDS}. */
    LDS_OPTION,
    /** A DS instruction that must have {@link Modifiers#GDS}. */
    NEEDS_GDS,
    /** Goes to the next instruction's address plus four times {@link Instruction#offset}. */
    BRANCH,
    /** A branch that may fall through. */
    CONDITIONAL,
    /** Goes to an address held in registers. */
    JUMP,
    ENDS_PROGRAM,
    /** Waits for a counter. */
    WAIT,
    /** Affects speed only. */
    HINT,
    /** Acts on state that neither its operands nor its other traits describe, so it is never moved or removed. */
    SIDE_EFFECT,
    READS_SCC,
    WRITES_SCC,
    /** Depends on EXEC, as nearly every vector instruction does. */
    READS_EXEC,
    WRITES_EXEC,
    /** Reads VCC without naming it as an operand. */
    READS_VCC,
    READS_M0,
    WRITES_M0,
    /** Exchanges two registers: def 1 is the register of source 0, and def 0 that of source 1. */
    EXCHANGES,
    /** Sources 0 and 1 may change places. See also {@link Opcode#swapped()}. */
    COMMUTES,
    /** Runs on the transcendental unit. */
    TRANS,
    /** WMMA or MFMA. */
    MATRIX,
    DOT,
    /** Works on two elements at once, chosen by op_sel and op_sel_hi. */
    PACKED,
    /** Each source is f32, or one f16 half of a register if its op_sel_hi bit is set. */
    MIX,
    /** Reads or writes lanes other than its own. */
    CROSS_LANE,
    /** Def 0 must not overlap a source, except that a matrix result may be exactly its accumulator. */
    EARLY_CLOBBER,
    /** Takes the clamp modifier. */
    CLAMP,
    /** Takes an output multiplier. */
    OMOD,
    /** Takes op_sel, although it is a dot or matrix product or its target has no {@link Feature#TRUE16}. */
    OP_SEL,
    /** Two op_sel bits choose a byte: those of sources 0 and 1, or if the result is tied, the other two. */
    BYTE_SELECT,
    /** Takes {@link Modifiers#TRUTH_TABLE}. */
    TRUTH_TABLE,
    /** A matrix instruction whose cbsz and blgp choose the element formats of A and B, and so their widths. */
    CHOSEN_FORMATS,
    /**
     * A matrix instruction whose sources 3 and 4 hold the block scales of A and B; see {@link Modifiers#scaleByte}. Two
     * words that name the scales come before those of the unscaled instruction, whose number is 0x80 less for MFMA, and
     * the low byte for WMMA.
     */
    SCALED,
    /** An atomic that cannot return the old value. */
    NO_RETURN,
    /** Can read only one SGPR or literal on any target. */
    ONE_BUS_SLOT,
    /** A cache control that takes the cache bits, to say how far it reaches. */
    SCOPED,
    /** Moves data between LDS and other memory, or follows such a move, on a counter that only explicit waits watch. */
    ASYNC,
    /** Its source names a barrier, as an inline integer or M0. */
    BARRIER_NUMBER,
    /** A conversion whose four op_sel bits choose the lanes and the byte that its scale comes from. */
    SCALE_SELECT,
    /** Can be half of a pair only in {@link Encoding#WIDE_DUAL}. */
    WIDE_DUAL,
    /** Has a DPP form. */
    DPP,
    /** Has an SDWA form. */
    SDWA,
    /** Its SDWA form selects part of the source, and always writes the whole result. */
    WHOLE_RESULT,
    /** Has no VOP3 form. */
    NO_E64;

    /** A method, because the JIT compiler folds the ordinal of a constant but not a field of it. */
    long bit() {
        return 1L << ordinal();
    }
}
