package wavesmith.isa;

/**
 * All that one target's rules say of an opcode in one encoding. Every instruction that is folded, shrunk or encoded asks
 * for these facts, so {@link Forms} works them out once.
 */
final class Form {
    private static final int NO_OPERAND = 1 << Operand.NONE;
    private static final int SGPRS = 1 << Operand.SGPR;
    private static final int VGPRS = 1 << Operand.VGPR;
    private static final int AGPRS = 1 << Operand.AGPR;
    private static final int INLINES = 1 << Operand.INLINE;
    private static final int LITERALS = 1 << Operand.LITERAL;
    private static final int SPECIALS = 1 << Operand.SPECIAL;
    private static final int ANY_VALUE = SGPRS | VGPRS | INLINES | LITERALS;

    final Opcode opcode;
    final Encoding encoding;
    final boolean exists;
    /** The {@link Modifiers} that may be set. */
    final long modifiers;
    /** How many more SGPRs and literals than the opcode's implicit ones the sources may read. */
    final int busSlots;
    /** Whether an operand is a lane mask or half a register, which the 32-bit encodings restrict. */
    final boolean hasMaskOrHalf;

    /** Whether each source takes a VGPR, an SGPR or any constant, and the constant bus has room for one of them. */
    final boolean takesAnyOneScalar;

    // By operand: the kinds that it may have, as a set with bit 1 << kind for each, and its width.
    final int[] defKinds;
    final int[] defWidths;
    final int[] sourceKinds;
    final int[] sourceWidths;

    /** By operand, the defs first: the {@link OperandShapes} that it takes. */
    final long[] shapes;

    /** Whether the opcode and the encoding are free of the rules that only a few VALU instructions have. */
    final boolean isOrdinary;

    Form(Target target, Opcode opcode, Encoding encoding, ModifierRules modifierRules) {
        this.opcode = opcode;
        this.encoding = encoding;
        exists = target.has(opcode, encoding);
        modifiers = encoding == Encoding.FIXED && opcode.isVectorAlu() ? 0 : modifierRules.allowed(opcode, encoding);
        busSlots = busSlots(target, opcode);
        defKinds = new int[opcode.defCount()];
        defWidths = new int[defKinds.length];
        sourceKinds = new int[opcode.sourceCount()];
        sourceWidths = new int[sourceKinds.length];
        shapes = new long[defKinds.length + sourceKinds.length];
        boolean isRestricted = false;
        boolean takesAll = exists && busSlots > 0 && sourceKinds.length <= 3;
        for (int i = 0; i < defKinds.length; i++) {
            defKinds[i] = defKinds(target, opcode, i);
            defWidths[i] = opcode.def(i).width(target);
            shapes[i] = OperandShapes.taken(defKinds[i], defWidths[i]);
            isRestricted |= isMaskOrHalf(opcode.def(i));
        }
        for (int i = 0; i < sourceKinds.length; i++) {
            sourceKinds[i] = i == opcode.tiedSource() ? defKinds[0] : sourceKinds(target, opcode, encoding, i);
            sourceWidths[i] = opcode.source(i).width(target);
            shapes[defKinds.length + i] = OperandShapes.taken(sourceKinds[i], sourceWidths[i]);
            isRestricted |= isMaskOrHalf(opcode.source(i));
            takesAll &= (sourceKinds[i] & ANY_VALUE) == ANY_VALUE && sourceWidths[i] == 1;
        }
        hasMaskOrHalf = isRestricted;
        takesAnyOneScalar = takesAll;
        isOrdinary = InstructionCheck.isOrdinary(opcode, encoding);
    }

    /** The slot that describes a source. The further addresses of an image instruction have that of the first. */
    int slotOf(int source) {
        return Math.min(source, sourceKinds.length - 1);
    }

    private static boolean isMaskOrHalf(Slot slot) {
        return slot.isLaneMask() || slot.type().isHalf();
    }

    private static int busSlots(Target target, Opcode opcode) {
        if (!opcode.isVectorAlu()) {
            return Integer.MAX_VALUE;
        }
        return (opcode.has(Trait.ONE_BUS_SLOT) ? 1 : target.constantBusSlots())
                - (opcode.has(Trait.READS_VCC) || opcode.has(Trait.READS_M0) ? 1 : 0);
    }

    private static int defKinds(Target target, Opcode opcode, int def) {
        if (opcode.format() == Format.VOPC && opcode.has(Trait.WRITES_EXEC)) {
            return target.has(Feature.CMPX_WRITES_MASK) ? SGPRS : NO_OPERAND;
        }
        return narrowByTarget(target, opcode, opcode.def(def).kinds(), true);
    }

    private static int sourceKinds(Target target, Opcode opcode, Encoding encoding, int source) {
        Slot slot = opcode.source(source);
        int kinds = narrowByTarget(target, opcode, slot.kinds(), source == 2);
        if (opcode.format() == Format.FLAT && !target.has(Feature.FLAT_SCALAR_BASE)) {
            return kinds & ~SGPRS;
        }
        if (encoding == Encoding.FIXED || slot.isLaneMask()) {
            return kinds;
        }
        boolean secondField = source > 0 && slot.allows(Operand.VGPR);
        boolean dppTakesScalar = target.has(Feature.DPP_SCALAR_SOURCE1) && opcode.format() != Format.VOP3P;
        return switch (encoding) {
            case E32, DUAL -> secondField ? VGPRS : kinds;
            case WIDE_DUAL -> secondField ? VGPRS : kinds & ~LITERALS;
            case E64 -> target.has(Feature.VOP3_LITERAL) ? kinds : kinds & ~LITERALS;
            case SDWA -> target.has(Feature.BASIC_SDWA) ? VGPRS : kinds & ~LITERALS;
            case E64_DPP16, E64_DPP8 -> source == 0 || (source == 1 && !dppTakesScalar) ? VGPRS : kinds & ~LITERALS;
            default -> VGPRS;
        };
    }

    private static int narrowByTarget(Target target, Opcode opcode, int kinds, boolean isAccumulator) {
        Format format = opcode.format();
        if (target.has(Feature.UNIFIED_REGISTER_FILE) || format.isScalarAlu()) {
            return kinds;
        }
        if (!format.isVectorAlu()) {
            return kinds & ~(target.has(Feature.LONG_MEMORY_ENCODINGS) ? AGPRS | INLINES | SPECIALS : AGPRS);
        }
        if (opcode.id() == Opcodes.V_ACCVGPR_WRITE_B32) {
            return kinds & ~(SGPRS | SPECIALS);
        }
        return isAccumulator && opcode.isMfma() ? AGPRS : kinds;
    }
}
