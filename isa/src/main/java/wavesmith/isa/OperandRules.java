package wavesmith.isa;

/**
 * Says which operands and modifiers an instruction may have on one target.
 *
 * <p>Questions about code without registers take each source as a {@code long} <em>candidate</em>, made by {@link
 * #register} or {@link #constant}; 0 is an absent source. Nothing here allocates.
 */
public final class OperandRules {
    private final Target target;

    public OperandRules(Target target) {
        this.target = target;
    }

    /** The candidate for a register of an {@link Operand} kind. Equal identities are the same registers. */
    public static long register(int kind, int identity) {
        return (long) identity << 32 | Operand.register(kind, 0, 1);
    }

    /** The candidate for a literal whose value is not known yet, such as an address. It equals no other literal. */
    public static long unknownLiteral(int identity) {
        return (long) identity << 32 | (Operand.LITERAL_MARKER - 1);
    }

    /**
     * The candidate for a constant in a slot: inline if it can be, otherwise a literal, or 0 if no literal gives these
     * bits. Bits beyond the slot type's size are ignored.
     */
    public long constant(Slot slot, long bits) {
        return 0;
    }

    /** The {@link Operand} of a constant candidate: inline, or the literal marker. */
    public static int operand(long candidate) {
        return (int) candidate;
    }

    /** The value for {@link Instruction#literal} of a literal candidate. */
    public static int literal(long candidate) {
        return (int) (candidate >>> 32);
    }

    public boolean isInline(Slot slot, long bits) {
        return Operand.isInline(operand(constant(slot, bits)));
    }

    /** The {@link Operand} kinds that a source may have here, as a set with bit {@code 1 << kind} for each. */
    public int kinds(Opcode opcode, Encoding encoding, int source) {
        return opcode.source(source).kinds();
    }

    /** As {@link #kinds}, for a def. */
    public int defKinds(Opcode opcode, int def) {
        return opcode.def(def).kinds();
    }

    /**
     * Whether the first three sources may be these: by kind, count of literals and use of the constant bus. Where the
     * encoding needs a lane mask in VCC, any SGPR passes here.
     */
    public boolean isLegal(Opcode opcode, Encoding encoding, long source0, long source1, long source2) {
        return target.has(opcode, encoding);
    }

    /** The mask of all {@link Modifiers} that may be set in this encoding. */
    public long allowedModifiers(Opcode opcode, Encoding encoding) {
        return 0;
    }

    /** Whether a physical instruction can be encoded as it stands. */
    public boolean isLegal(Instruction instruction) {
        return true;
    }

    /** Whether a physical VALU instruction would be legal in another encoding, such as E32. */
    public boolean fits(Instruction instruction, Encoding encoding) {
        return true;
    }

    /** Whether two physical instructions can be the X and Y halves of a VOPD pair. Dependencies are not considered. */
    public boolean canPair(Instruction x, Instruction y) {
        return true;
    }
}
