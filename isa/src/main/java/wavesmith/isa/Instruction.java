package wavesmith.isa;

import org.jspecify.annotations.Nullable;

/**
 * One physical instruction, mutable so that late passes can rewrite it in place.
 *
 * <p>Every operand is explicit and keeps its slot in all encodings: the VCC of a 32-bit compare, carry or select is
 * listed, and so is a tied source, which must equal def 0. SCC, EXEC, M0 and the VCC of v_div_fmas are implicit; see
 * {@link Trait}. {@link Format} gives the order of memory sources.
 */
public final class Instruction {
    private static final int[] NO_OPERANDS = {};

    public Opcode opcode;
    public Encoding encoding;
    /** One {@link Operand} for each of the opcode's defs; none for the result of an atomic that does not return. */
    public int[] defs;
    /** One {@link Operand} for each of the opcode's sources. An image instruction may have further addresses. */
    public int[] sources;
    /** See {@link Modifiers}. */
    public long modifiers;
    /**
     * The immediate field: a memory offset, the 16 bits of SOPK and SOPP, or a branch distance in dwords from the next
     * instruction. The decoder sign-extends it where the hardware does.
     */
    public int offset;
    /** The value of each source that is {@link Operand#LITERAL_MARKER}. */
    public int literal;
    /** Whether the literal has two words, of which {@link #literal} is the low one. */
    public boolean isLiteralWide;

    public int literalHigh;

    /** In the X half of a VOPD pair, the Y half. Both have the same encoding. */
    public @Nullable Instruction partner;
    /** Flags for the owner's own use; this module only copies them. */
    public int marks;
    /** A number for the owner's own use, such as the index of a symbol; this module only copies it. */
    public int tag;
    /** For the owner: where in its input the instruction comes from, or 0. */
    public int location;
    /** For the owner: the instruction's distance in bytes from the start of its function. */
    public int address;

    /** An instruction in the opcode's general encoding, with default modifiers and all operands none. */
    public Instruction(Opcode opcode) {
        this(opcode, operands(opcode.defCount()), operands(opcode.sourceCount()));
    }

    /** An instruction in the opcode's general encoding, with default modifiers. It keeps the arrays. */
    public Instruction(Opcode opcode, int[] defs, int[] sources) {
        this.opcode = opcode;
        this.encoding = opcode.generalEncoding();
        this.defs = defs;
        this.sources = sources;
        this.modifiers = opcode.defaultModifiers();
    }

    /** An instruction from an id in {@code Opcodes}, with all operands none. */
    public static Instruction of(int opcodeId) {
        return new Instruction(Opcode.of(opcodeId));
    }

    private static int[] operands(int count) {
        return count == 0 ? NO_OPERANDS : new int[count];
    }

    /** An instruction from an id in {@code Opcodes}, and its defs followed by its sources. Those left out are none. */
    public static Instruction of(int opcodeId, int... operands) {
        Opcode opcode = Opcode.of(opcodeId);
        int defCount = opcode.defCount();
        int[] defs = new int[defCount];
        int[] sources = new int[Math.max(opcode.sourceCount(), operands.length - defCount)];
        for (int i = 0; i < operands.length; i++) {
            if (i < defCount) {
                defs[i] = operands[i];
            } else {
                sources[i - defCount] = operands[i];
            }
        }
        return new Instruction(opcode, defs, sources);
    }

    /** Sets the immediate field, and returns this instruction; the next four methods are alike. */
    public Instruction withOffset(int value) {
        offset = value;
        return this;
    }

    public Instruction withLiteral(int value) {
        literal = value;
        return this;
    }

    public Instruction withWideLiteral(long value) {
        isLiteralWide = true;
        literalHigh = (int) (value >>> Integer.SIZE);
        return withLiteral((int) value);
    }

    public Instruction withModifiers(long value) {
        modifiers = value;
        return this;
    }

    public Instruction withEncoding(Encoding value) {
        encoding = value;
        return this;
    }

    /** Sets the further defs that no field names to their sources: see {@link Opcode#updatedSource()}. */
    public void implyUpdatedDefs() {
        int first = opcode.updatedSource();
        for (int i = 1; first >= 0 && i < defs.length && first + i - 1 < sources.length; i++) {
            defs[i] = sources[first + i - 1];
        }
    }

    /** Whether a source of this instruction, not counting its partner, is the literal. */
    public boolean hasLiteral() {
        for (int source : sources) {
            if (source == Operand.LITERAL_MARKER) {
                return true;
            }
        }
        return false;
    }

    /** The bits that the literal gives in a slot of this type. */
    public long literalValue(SlotType type) {
        return isLiteralWide && type.constantBits() == Long.SIZE
                ? (long) literalHigh << Integer.SIZE | Integer.toUnsignedLong(literal)
                : InlineConstants.literalValue(type, literal);
    }

    /** A copy that shares nothing mutable with this instruction. */
    public Instruction copy() {
        Instruction copy = new Instruction(opcode, defs.clone(), sources.clone());
        copy.encoding = encoding;
        copy.modifiers = modifiers;
        copy.offset = offset;
        copy.literal = literal;
        copy.isLiteralWide = isLiteralWide;
        copy.literalHigh = literalHigh;
        copy.marks = marks;
        copy.tag = tag;
        copy.location = location;
        copy.partner = partner == null ? null : partner.copy();
        return copy;
    }

    @Override
    public String toString() {
        return opcode.name();
    }
}
