package wavesmith.isa;

/** Which of an opcode's bit layouts an instruction uses. Only VALU opcodes have more than one. */
public enum Encoding {
    /** The only layout of a scalar or memory opcode. */
    FIXED,
    /** VOP1, VOP2 or VOPC. */
    E32,
    /** VOP3 or VOP3P. */
    E64,
    DPP16,
    DPP8,
    E64_DPP16,
    E64_DPP8,
    SDWA,
    /** Half of a VOPD pair; see {@link Instruction#partner}. */
    DUAL,
    /** Half of a VOPD3 pair, which has three words and no literal. */
    WIDE_DUAL;

    public boolean isDual() {
        return this == DUAL || this == WIDE_DUAL;
    }

    public boolean isDpp16() {
        return this == DPP16 || this == E64_DPP16;
    }

    public boolean isDpp8() {
        return this == DPP8 || this == E64_DPP8;
    }

    public boolean isDpp() {
        return isDpp16() || isDpp8();
    }

    /** Whether the instruction starts with the two words of VOP3 or VOP3P. */
    public boolean isWide() {
        return this == E64 || this == E64_DPP16 || this == E64_DPP8;
    }
}
