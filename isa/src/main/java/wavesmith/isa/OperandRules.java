package wavesmith.isa;

import org.jspecify.annotations.Nullable;

/**
 * Says which operands and modifiers an instruction may have on one target.
 *
 * <p>Questions about code without registers take each source as a {@code long} <em>candidate</em>, made by {@link
 * #register} or {@link #constant}; 0 is an absent source. No question allocates.
 */
public final class OperandRules {
    private static final int NO_OPERAND = 1 << Operand.NONE;
    private static final int SGPRS = 1 << Operand.SGPR;
    private static final int VGPRS = 1 << Operand.VGPR;
    private static final int AGPRS = 1 << Operand.AGPR;
    private static final int INLINES = 1 << Operand.INLINE;
    private static final int LITERALS = 1 << Operand.LITERAL;
    private static final int SPECIALS = 1 << Operand.SPECIAL;

    final MemoryLayouts memoryLayouts;
    private final Target target;
    private final ModifierRules modifierRules;
    private final InstructionCheck check;

    public OperandRules(Target target) {
        this.target = target;
        memoryLayouts = new MemoryLayouts(target);
        modifierRules = new ModifierRules(target, memoryLayouts);
        check = new InstructionCheck(target);
    }

    /** The candidate for a register of an {@link Operand} kind. Equal identities are the same registers. */
    public static long register(int kind, int identity) {
        return candidate(Operand.register(kind, 0, 1), identity);
    }

    /** The candidate for a literal whose value is not known yet, such as an address. It equals no other literal. */
    public static long unknownLiteral(int identity) {
        return candidate(Operand.LITERAL_MARKER - 1, identity);
    }

    static long candidate(int operand, int value) {
        return (long) value << 32 | operand;
    }

    /**
     * The candidate for a constant in a slot: inline if it can be, otherwise a literal, or 0 if no literal gives these
     * bits. Bits beyond the slot type's size are ignored.
     */
    public long constant(Slot slot, long bits) {
        SlotType type = slot.type();
        int inline = InlineConstants.find(type, bits);
        if (inline != Operand.NONE) {
            return inline;
        }
        int literal = type == SlotType.F64 ? (int) (bits >>> 32) : type.isHalf() ? (int) bits & 0xffff : (int) bits;
        if (type.constantBits() == 64
                && (InlineConstants.literalValue(type, literal) != bits || (type == SlotType.I64 && literal < 0))) {
            // The manuals have signed operations extend a literal's sign, but LLVM does not rely on it, so nor do we.
            return 0;
        }
        return candidate(Operand.LITERAL_MARKER, literal);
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
        return InlineConstants.find(slot.type(), bits) != Operand.NONE;
    }

    /** The {@link Operand} kinds that a source may have here, as a set with bit {@code 1 << kind} for each. */
    public int kinds(Opcode opcode, Encoding encoding, int source) {
        if (source == opcode.tiedSource()) {
            return defKinds(opcode, 0);
        }
        Slot slot = opcode.source(source);
        int kinds = narrowByTarget(opcode, slot.kinds(), source == 2);
        if (encoding == Encoding.FIXED || slot.isLaneMask()) {
            return kinds;
        }
        boolean secondField = source > 0 && slot.allows(Operand.VGPR);
        return switch (encoding) {
            case E32, DUAL -> secondField ? VGPRS : kinds;
            case E64 -> target.has(Feature.VOP3_LITERAL) ? kinds : kinds & ~LITERALS;
            case SDWA -> kinds & ~LITERALS;
            case E64_DPP16, E64_DPP8 ->
                source == 0 || (source == 1 && !dppTakesScalar(opcode)) ? VGPRS : kinds & ~LITERALS;
            default -> VGPRS;
        };
    }

    private boolean dppTakesScalar(Opcode opcode) {
        return target.has(Feature.DPP_SCALAR_SOURCE1) && opcode.format() != Format.VOP3P;
    }

    /** As {@link #kinds}, for a def. */
    public int defKinds(Opcode opcode, int def) {
        if (opcode.format() == Format.VOPC && opcode.has(Trait.WRITES_EXEC)) {
            return target.has(Feature.CMPX_WRITES_MASK) ? SGPRS : NO_OPERAND;
        }
        return narrowByTarget(opcode, opcode.def(def).kinds(), true);
    }

    private int narrowByTarget(Opcode opcode, int kinds, boolean isAccumulator) {
        Format format = opcode.format();
        if (target.has(Feature.UNIFIED_REGISTER_FILE) || format.isScalarAlu()) {
            return kinds;
        }
        if (!format.isVectorAlu()) {
            return kinds & ~(target.generation() == Generation.GFX12 ? AGPRS | INLINES | SPECIALS : AGPRS);
        }
        if (opcode.id() == Opcodes.V_ACCVGPR_WRITE_B32) {
            return kinds & ~(SGPRS | SPECIALS);
        }
        return isAccumulator && opcode.isMfma() ? AGPRS : kinds;
    }

    /**
     * Whether the first three sources may be these: by kind, count of literals and use of the constant bus. Where the
     * encoding needs a lane mask in VCC, any SGPR passes here.
     */
    public boolean isLegal(Opcode opcode, Encoding encoding, long source0, long source1, long source2) {
        int count = opcode.sourceCount();
        return target.has(opcode, encoding)
                && (count < 1 || allows(opcode, encoding, 0, source0))
                && (count < 2 || allows(opcode, encoding, 1, source1))
                && (count < 3 || allows(opcode, encoding, 2, source2))
                && shareOneLiteral(source0, source1, source2)
                && fitsConstantBus(opcode, source0, source1, source2);
    }

    private boolean allows(Opcode opcode, Encoding encoding, int source, long candidate) {
        return (kinds(opcode, encoding, source) >> Operand.kind(operand(candidate)) & 1) != 0;
    }

    private static boolean shareOneLiteral(long a, long b, long c) {
        return !(differentLiterals(a, b) || differentLiterals(a, c) || differentLiterals(b, c));
    }

    private static boolean differentLiterals(long a, long b) {
        return a != b && isLiteral(a) && isLiteral(b);
    }

    private static boolean isLiteral(long candidate) {
        return Operand.kind(operand(candidate)) == Operand.LITERAL;
    }

    boolean fitsConstantBus(Opcode opcode, long a, long b, long c) {
        if (!opcode.format().isVectorAlu()) {
            return true;
        }
        int used = (opcode.has(Trait.READS_VCC) || opcode.has(Trait.READS_M0) ? 1 : 0)
                + (usesConstantBus(a) ? 1 : 0)
                + (usesConstantBus(b) && !sameRead(opcode, 0, a, 1, b) ? 1 : 0)
                + (usesConstantBus(c) && !sameRead(opcode, 0, a, 2, c) && !sameRead(opcode, 1, b, 2, c) ? 1 : 0);
        return used <= (opcode.has(Trait.ONE_BUS_SLOT) ? 1 : target.constantBusSlots());
    }

    /** A value that is read at two widths takes the bus twice. */
    private boolean sameRead(Opcode opcode, int first, long a, int second, long b) {
        return a == b
                && opcode.source(first).width(target) == opcode.source(second).width(target);
    }

    static boolean usesConstantBus(long candidate) {
        int operand = operand(candidate);
        return ((SGPRS | LITERALS | SPECIALS) >> Operand.kind(operand) & 1) != 0 && !Operand.isNull(operand);
    }

    /**
     * The {@link #encodableModifiers} that new code should use. On gfx12 LLVM 22's tools cannot read the high halves of most
     * instructions, and code that no outside tool can check or show is not worth the shift that it saves.
     */
    public long allowedModifiers(Opcode opcode, Encoding encoding) {
        boolean hidesHalves =
                target.generation() == Generation.GFX12 && !(encoding.isWide() && opcode.has(Trait.OP_SEL, target));
        return encodableModifiers(opcode, encoding) & ~(hidesHalves ? opcode.halves() : 0);
    }

    /**
     * The mask of all {@link Modifiers} that may be set in this encoding. In a 32-bit encoding, op_sel also needs its
     * operand to be a VGPR.
     */
    public long encodableModifiers(Opcode opcode, Encoding encoding) {
        return modifierRules.allowed(opcode, encoding);
    }

    /** Whether a memory opcode takes these cache bits, among them the one that makes an atomic return. */
    public boolean isCachePolicy(Opcode opcode, long bits) {
        return (bits & ~encodableModifiers(opcode, Encoding.FIXED)) == 0
                && (target.generation() != Generation.GFX12 || MemoryCheck.isTemporalHint(opcode, bits));
    }

    /** Whether a physical instruction can be encoded as it stands. */
    public boolean isLegal(Instruction instruction) {
        return problem(instruction) == null;
    }

    /** Why a physical instruction cannot be encoded as it stands, or null if it can. */
    public @Nullable String problem(Instruction instruction) {
        Instruction partner = instruction.partner;
        if (partner == null) {
            return instruction.encoding == Encoding.DUAL
                    ? "half of a dual-issue pair has no partner"
                    : check.problem(this, instruction, instruction.encoding);
        }
        if (instruction.encoding != Encoding.DUAL || partner.encoding != Encoding.DUAL) {
            return "both halves of a pair need the dual-issue encoding";
        }
        return pairProblem(instruction, partner);
    }

    /** Whether a physical VALU instruction would be legal in another encoding, such as E32. */
    public boolean fits(Instruction instruction, Encoding encoding) {
        return check.problem(this, instruction, encoding) == null;
    }

    /** Whether two physical instructions can be the X and Y halves of a VOPD pair. Dependencies are not considered. */
    public boolean canPair(Instruction x, Instruction y) {
        return pairProblem(x, y) == null;
    }

    private @Nullable String pairProblem(Instruction x, Instruction y) {
        if (!x.opcode.canBeDualX() || !y.opcode.canBeDualY()) {
            return "these instructions cannot be paired in this order";
        }
        String problem = check.problem(this, x, Encoding.DUAL);
        if (problem == null) {
            problem = check.problem(this, y, Encoding.DUAL);
        }
        return problem != null ? problem : DualIssueCheck.problem(target, x, y);
    }
}
