package wavesmith.isa;

/** How an instruction reads or writes an operand, which decides what a constant means there. */
public enum SlotType {
    /** A position that this opcode does not use. */
    ABSENT(0, false),
    B16(16, false),
    F16(16, true),
    BF16(16, true),
    B32(32, false),
    F32(32, true),
    /** A literal is zero-extended. */
    B64(64, false),
    /** A literal is sign-extended. */
    I64(64, false),
    /** A literal is the high word. */
    F64(64, true),
    PACKED_B16(32, false),
    PACKED_F16(32, true),
    PACKED_BF16(32, true),
    /** Two 32-bit elements. A constant gives the low element only, so its op_sel and op_sel_hi must be clear. */
    PACKED_B32(32, false),
    /** As {@link #PACKED_B32}. */
    PACKED_F32(32, true),
    /** One bit a lane: one or two SGPRs, by wave size. */
    LANE_MASK(0, false);

    private final int constantBits;
    private final boolean isFloat;

    SlotType(int constantBits, boolean isFloat) {
        this.constantBits = constantBits;
        this.isFloat = isFloat;
    }

    /** The size of a constant of this type. In a wider slot, such as a matrix accumulator, it fills each element. */
    public int constantBits() {
        return constantBits;
    }

    public boolean isFloat() {
        return isFloat;
    }

    /** Whether the operand is one half of a register. */
    public boolean isHalf() {
        return constantBits == 16;
    }
}
