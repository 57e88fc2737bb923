package wavesmith.isa;

import org.jspecify.annotations.Nullable;

/**
 * Says which operands and modifiers an instruction may have on one target.
 *
 * <p>Questions about code without registers take each source as a {@code long} <em>candidate</em>, made by {@link
 * #register} or {@link #constant}; 0 is an absent source. No question allocates.
 */
public final class OperandRules {
    private static final int BUS_KINDS = 1 << Operand.SGPR | 1 << Operand.LITERAL | 1 << Operand.SPECIAL;

    final MemoryLayouts memoryLayouts;
    private final Target target;
    private final Forms forms;
    private final InstructionCheck check;

    public OperandRules(Target target) {
        this.target = target;
        forms = target.forms();
        memoryLayouts = forms.memoryLayouts;
        check = new InstructionCheck(target, forms);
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
        int inline = inline(type, bits);
        if (inline != Operand.NONE) {
            return inline;
        }
        int literal = type == SlotType.F64 ? (int) (bits >>> 32) : type.isHalf() ? (int) bits & 0xffff : (int) bits;
        if (type.constantBits() == 64
                && (InlineConstants.literalValue(type, literal) != bits
                        || ((type == SlotType.I64 || (type == SlotType.B64 && target.has(Feature.WIDE_LITERALS)))
                                && literal < 0))) {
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

    /** As {@link Target#has(Opcode, Encoding)}, but quicker. */
    public boolean exists(Opcode opcode, Encoding encoding) {
        return forms.of(opcode, encoding).exists;
    }

    public boolean isInline(Slot slot, long bits) {
        return inline(slot.type(), bits) != Operand.NONE;
    }

    private int inline(SlotType type, long bits) {
        int inline = InlineConstants.find(target, type, bits);
        boolean isMisplaced = (type == SlotType.BF16 || type == SlotType.PACKED_BF16)
                && Operand.number(inline) >= InlineConstants.FIRST_FLOAT
                && target.has(Feature.WIDE_BFLOAT_CONSTANTS);
        return isMisplaced ? Operand.NONE : inline;
    }

    /** The {@link Operand} kinds that a source may have here, as a set with bit {@code 1 << kind} for each. */
    public int kinds(Opcode opcode, Encoding encoding, int source) {
        Form form = forms.of(opcode, encoding);
        return form.sourceKinds[form.slotOf(source)];
    }

    /** As {@link #kinds}, for a def. */
    public int defKinds(Opcode opcode, int def) {
        return forms.of(opcode, opcode.generalEncoding()).defKinds[def];
    }

    /**
     * Whether the first three sources may be these: by kind, count of literals and use of the constant bus. Where the
     * encoding needs a lane mask in VCC, any SGPR passes here.
     */
    public boolean isLegal(Opcode opcode, Encoding encoding, long source0, long source1, long source2) {
        Form form = forms.of(opcode, encoding);
        return form.exists
                && allows(form, 0, source0)
                && allows(form, 1, source1)
                && allows(form, 2, source2)
                && shareOneLiteral(source0, source1, source2)
                && fitsConstantBus(form, source0, source1, source2);
    }

    /** Whether the sources are sure to be legal if all are VGPRs but one, which may be an SGPR or any constant. */
    public boolean takesAnyOneScalar(Opcode opcode, Encoding encoding) {
        return forms.of(opcode, encoding).takesAnyOneScalar;
    }

    private static boolean allows(Form form, int source, long candidate) {
        return source >= form.sourceKinds.length
                || (form.sourceKinds[source] >> Operand.kind(operand(candidate)) & 1) != 0;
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

    static boolean fitsConstantBus(Form form, long a, long b, long c) {
        if (busKind(a) + busKind(b) + busKind(c) <= form.busSlots) {
            return true;
        }
        int used = (usesConstantBus(a) ? 1 : 0)
                + (usesConstantBus(b) && !sameRead(form, 0, a, 1, b) ? 1 : 0)
                + (usesConstantBus(c) && !sameRead(form, 0, a, 2, c) && !sameRead(form, 1, b, 2, c) ? 1 : 0);
        return used <= form.busSlots;
    }

    /** A value that is read at two widths takes the bus twice. */
    private static boolean sameRead(Form form, int first, long a, int second, long b) {
        return a == b && form.sourceWidths[first] == form.sourceWidths[second];
    }

    static boolean usesConstantBus(long candidate) {
        return busKind(candidate) != 0 && !Operand.isNull(operand(candidate));
    }

    /** 1 if the candidate is of a kind that travels on the constant bus, else 0. */
    private static int busKind(long candidate) {
        return BUS_KINDS >> Operand.kind(operand(candidate)) & 1;
    }

    /**
     * The {@link #encodableModifiers} that new code should use. On gfx12 LLVM 22's tools cannot read the high halves of most
     * instructions, and code that no outside tool can check or show is not worth the shift that it saves.
     */
    public long allowedModifiers(Opcode opcode, Encoding encoding) {
        boolean hidesHalves =
                target.has(Feature.TOOLS_HIDE_HALVES) && !(encoding.isWide() && opcode.has(Trait.OP_SEL, target));
        return encodableModifiers(opcode, encoding) & ~(hidesHalves ? opcode.halves() : 0);
    }

    /**
     * The mask of all {@link Modifiers} that may be set in this encoding. In a 32-bit encoding, op_sel also needs its
     * operand to be a VGPR.
     */
    public long encodableModifiers(Opcode opcode, Encoding encoding) {
        return forms.of(opcode, encoding).modifiers;
    }

    /** Whether a memory opcode takes these cache bits, among them the one that makes an atomic return. */
    public boolean isCachePolicy(Opcode opcode, long bits) {
        return (bits & ~encodableModifiers(opcode, Encoding.FIXED)) == 0
                && (!target.has(Feature.TEMPORAL_HINTS) || MemoryCheck.isTemporalHint(opcode, bits));
    }

    /** Whether a physical instruction can be encoded as it stands. */
    public boolean isLegal(Instruction instruction) {
        return problem(instruction) == null;
    }

    /** Whether a result that is written early lies in a source that is still to be read. */
    public static boolean overwritesSourceEarly(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        if (!opcode.has(Trait.EARLY_CLOBBER)) {
            return false;
        }
        int result = instruction.defs[0];
        int[] sources = instruction.sources;
        int accumulator = opcode.accumulatorSource();
        int end = opcode.has(Trait.SCALED) ? accumulator + 1 : sources.length;
        // The manuals let an MFMA result overlap its factors, and code from Triton's LLVM does that.
        for (int i = opcode.isMfma() ? 2 : 0; i < end; i++) {
            if (Operand.overlap(result, sources[i])
                    && !(i == accumulator && Operand.number(sources[i]) == Operand.number(result))) {
                return true;
            }
        }
        return false;
    }

    /** Why a physical instruction cannot be encoded as it stands, or null if it can. */
    public @Nullable String problem(Instruction instruction) {
        Instruction partner = instruction.partner;
        if (partner == null) {
            return instruction.encoding.isDual()
                    ? "half of a dual-issue pair has no partner"
                    : check.problem(instruction, instruction.encoding);
        }
        if (!instruction.encoding.isDual() || partner.encoding != instruction.encoding) {
            return "both halves of a pair need the dual-issue encoding";
        }
        return pairProblem(instruction, partner, instruction.encoding);
    }

    /** Whether a physical VALU instruction would be legal in another encoding, such as E32. */
    public boolean fits(Instruction instruction, Encoding encoding) {
        return check.problem(instruction, encoding) == null;
    }

    /** As {@link #fits} for E32, but quicker: it takes on trust that the instruction is legal in E64. */
    public boolean canNarrow(Instruction instruction) {
        return check.suits(instruction, Encoding.E32);
    }

    /**
     * Whether two legal E32 instructions can be the X and Y halves of a VOPD pair, in which both read before either
     * writes. That is stricter than {@link #isLegal(Instruction)}, which lets through whatever can be encoded.
     */
    public boolean canPair(Instruction x, Instruction y) {
        return x.opcode.canBeDualX(target, Encoding.DUAL)
                && y.opcode.canBeDualY(target, Encoding.DUAL)
                && !isFaultyPair(x, y)
                && DualIssueCheck.problem(target, x, y, Encoding.DUAL) == null
                && !DualIssueCheck.sharesRead(target, x, y)
                && check.suits(x, Encoding.DUAL)
                && check.suits(y, Encoding.DUAL);
    }

    /** As {@link #canPair}, for the three words of VOPD3 and for legal instructions in any plain encoding. */
    public boolean canPairWide(Instruction x, Instruction y) {
        return !isFaultyPair(x, y) && pairProblem(x, y, Encoding.WIDE_DUAL) == null;
    }

    /** Whether the hardware may get this pair wrong. */
    public boolean isFaultyPair(Instruction x, Instruction y) {
        return DualIssueCheck.meetsErratum(target, x, y);
    }

    private @Nullable String pairProblem(Instruction x, Instruction y, Encoding encoding) {
        if (!x.opcode.canBeDualX(target, encoding) || !y.opcode.canBeDualY(target, encoding)) {
            return "these instructions cannot be paired in this order";
        }
        String problem = DualIssueCheck.problem(target, x, y, encoding);
        if (problem == null) {
            problem = check.problem(x, encoding);
        }
        return problem != null ? problem : check.problem(y, encoding);
    }
}
