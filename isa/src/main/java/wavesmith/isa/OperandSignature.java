package wavesmith.isa;

/** The format and operand slots that a group of opcodes share. */
final class OperandSignature {
    final Format format;
    final boolean isVectorAlu;
    final boolean isScalarAlu;
    /** Whether the only def is of a VALU opcode, and cannot be an SGPR. */
    final boolean hasOneVectorResult;

    final Slot[] defs;
    final Slot[] sources;
    /** The source that is tied to def 0, or -1. */
    final int tiedSource;
    /** The op_sel bits of the slots that are half a register. */
    final long halves;
    /** The neg bits of the sources that take sign modifiers. */
    final long signed;

    OperandSignature(Format format, Slot[] defs, Slot[] sources, int tiedSource) {
        this.format = format;
        this.isVectorAlu = format.isVectorAlu();
        this.isScalarAlu = format.isScalarAlu();
        this.hasOneVectorResult = isVectorAlu && defs.length == 1 && !defs[0].allows(Operand.SGPR);
        this.defs = defs;
        this.sources = sources;
        this.tiedSource = tiedSource;
        long halfBits = defs.length > 0 && defs[0].type().isHalf() ? Modifiers.OP_SEL_DEF : 0;
        long signBits = 0;
        for (int i = 0; i < sources.length && i < 3 && i != tiedSource; i++) {
            halfBits |= sources[i].type().isHalf() && sources[i].allows(Operand.VGPR) ? Modifiers.opSel(i) : 0;
            signBits |= sources[i].takesSignModifiers() ? Modifiers.neg(i) : 0;
        }
        this.halves = halfBits;
        this.signed = signBits;
    }

    /** The number of sources that have a field of their own, which a tied source does not. */
    int untiedSources() {
        return tiedSource < 0 ? sources.length : tiedSource;
    }
}
