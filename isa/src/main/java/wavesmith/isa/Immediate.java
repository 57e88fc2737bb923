package wavesmith.isa;

/** What {@link Instruction#offset} means for an opcode, where it is not a memory offset. */
public enum Immediate {
    NONE,
    DECIMAL,
    HEX,
    /** A value that the hardware sign-extends. */
    SIGNED,
    /** A number that is left out of the text when it is zero. */
    OPTIONAL,
    BRANCH,
    /** The counts of s_waitcnt. */
    COUNTERS,
    /** The counts of s_waitcnt_depctr. */
    DEPENDENCIES,
    /** The fields of s_delay_alu. */
    DELAY,
    MESSAGE,
    HARDWARE_REGISTER,
    /** The operands that GPR indexing applies to. */
    INDEX_MODE,
    /** The lane pattern of ds_swizzle_b32. */
    SWIZZLE;

    public boolean isSigned() {
        return this == SIGNED || this == BRANCH;
    }
}
