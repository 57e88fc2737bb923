package wavesmith.compiler.machine.operands;

import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.InlineConstants;
import wavesmith.isa.MemoryShapes;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.OperandRules;
import wavesmith.isa.Slot;
import wavesmith.isa.SlotType;
import wavesmith.isa.Trait;

/** Makes an instruction's sources legal with as few moves as it can. {@link OperandRules} says what is legal. */
final class SourceLegality {
    private static final int SHARED_SOURCES = 3;

    private final BankedBuilder builder;
    private final OperandRules rules;
    private final Moves moves;
    private final boolean wideFormsTakeLiterals;
    private final boolean hasAgprs;
    private final boolean readsScalarsInPart;

    SourceLegality(BankedBuilder builder, Moves moves) {
        this.builder = builder;
        this.rules = builder.rules();
        this.moves = moves;
        this.wideFormsTakeLiterals = builder.target().has(Feature.VOP3_LITERAL);
        this.readsScalarsInPart = builder.target().has(Feature.PACKED_SCALARS_REPEAT);
        this.hasAgprs = builder.target().has(Feature.AGPRS);
    }

    void enforce(Node node) {
        Opcode opcode = node.opcode();
        if (opcode.has(Trait.DOT)) {
            avoidShortInlines(node);
        } else if (opcode.has(Trait.MIX)) {
            avoidInexactInlines(node);
        }
        if (readsScalarsInPart) {
            avoidPartialReads(node);
        }
        if (isLegalArithmetic(node)) {
            return;
        }
        if (!wideFormsTakeLiterals && node.encoding() == Encoding.E64 && takesLiteralInShortForm(node)) {
            return;
        }
        for (int i = 0; i < node.argCount(); i++) {
            if (i < opcode.sourceCount() || opcode.format() == Format.MIMG) {
                enforceKind(node, i);
            } else {
                enforceImplicit(node, i);
            }
        }
        // Where the bus is narrow, the emitter passes the lane of v_writelane in M0.
        boolean sharesBus = opcode.isVectorAlu() && !node.isMachine(Opcodes.V_WRITELANE_B32);
        if (sharesBus || opcode.isScalarAlu()) {
            while (!isLegal(node, node.encoding())) {
                evictOne(node);
            }
        }
    }

    /**
     * Whether an operand's elements have 16 bits. In a dot or matrix product, an inline constant gives such an operand
     * one element, both, or the upper half of a 32-bit constant, by opcode and processor. Only zero is the same everywhere.
     */
    static boolean hasShortElements(Slot slot) {
        return switch (slot.type()) {
            case B16, F16, BF16, PACKED_B16, PACKED_F16, PACKED_BF16 -> true;
            default -> false;
        };
    }

    /** A literal would not do: in assembly text it turns into the inline constant again. */
    private void avoidShortInlines(Node dot) {
        for (int i = 0; i < dot.opcode().sourceCount(); i++) {
            Slot slot = dot.opcode().source(i);
            Node value = dot.arg(i);
            if (value.isConstant()
                    && !value.isConstant(0)
                    && hasShortElements(slot)
                    && rules.isInline(slot, value.immediate())) {
                dot.setArg(i, moves.toScalar(value));
            }
        }
    }

    /**
     * Accounts differ on whether the mixed FMA reads an inline constant as a half or as a float. Zero is the same in both,
     * and the emitter marks a power of two as a half.
     */
    private void avoidInexactInlines(Node fma) {
        for (int i = 0; i < SHARED_SOURCES; i++) {
            Node value = fma.arg(i);
            if (value.isConstant() && !value.isConstant(0)) {
                int operand = OperandRules.operand(candidate(fma, i));
                if (Operand.isInline(operand) && !InlineConstants.isPowerOfTwo(operand)) {
                    fma.setArg(i, moves.toScalar(value));
                }
            }
        }
    }

    /**
     * Of an SGPR, a scaled product reads only one scale, and of a pair a packed instruction only the low element. The constant
     * zero stays: it asks for no scaling.
     */
    private void avoidPartialReads(Node node) {
        Opcode opcode = node.opcode();
        for (int i = 0; opcode.format() == Format.VOP3P && i < opcode.sourceCount(); i++) {
            Node value = node.arg(i);
            boolean isScale = opcode.has(Trait.SCALED) && i > opcode.accumulatorSource();
            boolean readsHigh = opcode.has(Trait.PACKED)
                    && opcode.source(i).dwords() == 2
                    && Modifiers.has(node.modifiers(), Modifiers.opSel(i) | Modifiers.opSelHi(i));
            if (((isScale && !value.isConstant(0)) || readsHigh)
                    && value.bank() != Bank.VECTOR
                    && !value.is(Op.UNDEF)) {
                node.setArg(i, moves.toVector(value));
            }
        }
    }

    /** Most ALU instructions are legal as they were selected, which one question shows. */
    private boolean isLegalArithmetic(Node node) {
        Opcode opcode = node.opcode();
        return node.argCount() == opcode.sourceCount()
                && node.argCount() <= SHARED_SOURCES
                && (opcode.isVectorAlu() || opcode.isScalarAlu())
                && ((rules.takesAnyOneScalar(opcode, node.encoding()) && hasOneScalarAtMost(node))
                        || isLegal(node, node.encoding()));
    }

    /** Whether all sources are computed vectors, but for one scalar or constant. */
    private static boolean hasOneScalarAtMost(Node node) {
        int scalars = 0;
        for (int i = 0; i < node.argCount(); i++) {
            Node value = node.arg(i);
            if (!value.isPlaced() && !value.isConstant()) {
                return false;
            }
            scalars += value.bank() == Bank.VECTOR ? 0 : 1;
        }
        return scalars <= 1;
    }

    private void enforceKind(Node node, int source) {
        Node value = node.arg(source);
        Opcode opcode = node.opcode();
        if (value.is(Op.NONE)) {
            return;
        }
        int kinds = rules.kinds(opcode, node.encoding(), source);
        if (value.is(Op.UNDEF)) {
            // It gets a register where no target takes a constant, and else becomes a zero, which this one may not
            // take.
            if ((kinds >> Operand.INLINE & 1) != 0
                    || node.encoding().isDpp()
                    || !opcode.source(source).allows(Operand.INLINE)) {
                return;
            }
            value = builder.function().constant(value.type(), 0);
            node.setArg(source, value);
        }
        long candidate = candidate(node, source);
        if (candidate != 0 && (kinds >> Operand.kind(OperandRules.operand(candidate)) & 1) != 0) {
            return;
        }
        if (value.isConstant(0)
                && opcode.format().isBuffer()
                && opcode.source(source).allows(Operand.INLINE)) {
            // gfx12 has no inline constant for a buffer's scalar offset, but null reads as zero.
            node.setArg(source, builder.function().register(Operand.sgpr(Operand.NULL, 1)));
            return;
        }
        boolean takesScalar = (kinds >> Operand.SGPR & 1) != 0;
        boolean takesVector = (kinds >> Operand.VGPR & 1) != 0 || !takesScalar;
        boolean prefersVector = takesVector && (!takesScalar || moves.isInVectorRegisters(value) || isBusTaken(node));
        node.setArg(source, prefersVector ? moves.toVector(value) : moves.toScalar(value));
    }

    /** Whether one more scalar would be one too many. */
    private boolean isBusTaken(Node node) {
        int scalars = node.opcode().has(Trait.READS_VCC) ? 1 : 0;
        for (int i = 0; i < node.opcode().sourceCount(); i++) {
            scalars += node.arg(i).bank() == Bank.SCALAR ? 1 : 0;
        }
        return scalars >= builder.target().constantBusSlots();
    }

    private void enforceImplicit(Node node, int index) {
        Node value = node.arg(index);
        if (node.encoding().isDpp() || MemoryShapes.reportsStatus(node.opcode(), node.modifiers())) {
            node.setArg(index, moves.toVector(value));
        } else if (value.bank() == Bank.VECTOR
                || (value.isConstant() && node.opcode().has(Trait.READS_VCC))) {
            node.setArg(index, moves.toScalar(value));
        }
    }

    /** Moves one literal or scalar out of the instruction: one that has been moved before, else one that is read once. */
    private void evictOne(Node node) {
        Opcode opcode = node.opcode();
        int victim = -1;
        int bestScore = Integer.MIN_VALUE;
        for (int i = 0; i < Math.min(SHARED_SOURCES, opcode.sourceCount()); i++) {
            int operand = OperandRules.operand(candidate(node, i));
            boolean isLiteral = Operand.isLiteral(operand);
            boolean isShared = isLiteral || Operand.isSgpr(operand) || Operand.kind(operand) == Operand.SPECIAL;
            boolean canGo = opcode.source(i).allows(Operand.VGPR) ? isShared : isLiteral;
            int score = (moves.isInVectorRegisters(node.arg(i)) ? 8 : 0) - 2 * readsOf(node, i) + (isLiteral ? 1 : 0);
            // An undefined value needs no move, so choosing it would change nothing, for ever.
            if (canGo && score >= bestScore && !node.arg(i).is(Op.UNDEF)) {
                victim = i;
                bestScore = score;
            }
        }
        if (victim < 0) {
            throw new IllegalStateException("no move makes " + node + " legal");
        }
        Node value = node.arg(victim);
        node.setArg(victim, opcode.source(victim).allows(Operand.VGPR) ? moves.toVector(value) : moves.toScalar(value));
    }

    private static int readsOf(Node node, int source) {
        int reads = 0;
        for (int i = 0; i < node.argCount(); i++) {
            reads += node.arg(i) == node.arg(source) ? 1 : 0;
        }
        return reads;
    }

    /** Where only the 32-bit encodings take a literal, tries them, with the sources exchanged if need be. */
    private boolean takesLiteralInShortForm(Node node) {
        Opcode opcode = node.opcode();
        int literal = -1;
        for (int i = 0; i < Math.min(SHARED_SOURCES, opcode.sourceCount()); i++) {
            if (node.arg(i).isConstant() && Operand.isLiteral(OperandRules.operand(candidate(node, i)))) {
                literal = i;
            }
        }
        if (literal < 0
                || node.modifiers() != 0
                || !(opcode.defCount() == 1 || dropsCarry(node))
                || opcode.def(0).isLaneMask()) {
            return false;
        }
        boolean isFused = opcode.id() == Opcodes.V_FMA_F32;
        if (isFused || opcode.id() == Opcodes.V_MAD_F32) {
            return literal == 2
                    ? tryShortForm(
                            node,
                            Opcode.of(isFused ? Opcodes.V_FMAAK_F32 : Opcodes.V_MADAK_F32),
                            node.arg(0).isConstant() ? 0 : 1)
                    : tryShortForm(node, Opcode.of(isFused ? Opcodes.V_FMAMK_F32 : Opcodes.V_MADMK_F32), 1 - literal);
        }
        Opcode form = literal == 0 ? opcode : opcode.swapped();
        return opcode.sourceCount() <= 2 && form != null && tryShortForm(node, form, literal);
    }

    /** Whether this is a sum whose carry nobody reads, so that it may as well go to VCC. */
    private boolean dropsCarry(Node node) {
        return (node.isMachine(Opcodes.V_ADD_CO_U32) || node.isMachine(Opcodes.V_SUB_CO_U32))
                && !builder.has(Opcodes.V_ADD_NC_U32)
                && node.result(1) == null;
    }

    /** Source {@code first} of the node is to be source 0 of the form. */
    private boolean tryShortForm(Node node, Opcode form, int first) {
        Opcode original = node.opcode();
        if (first != 0) {
            node.swapArgs(0, 1);
        }
        node.replaceOpcode(form);
        if (isLegal(node, Encoding.E32)) {
            node.setEncoding(Encoding.E32);
            return true;
        }
        if (first != 0) {
            node.swapArgs(0, 1);
        }
        node.replaceOpcode(original);
        return false;
    }

    private boolean isLegal(Node node, Encoding encoding) {
        return rules.isLegal(node.opcode(), encoding, candidate(node, 0), candidate(node, 1), candidate(node, 2));
    }

    /** What {@link OperandRules} needs to know of a source; 0 if it is absent, or a constant that has no encoding. */
    private long candidate(Node node, int source) {
        if (source >= node.argCount()
                || (source >= node.opcode().sourceCount() && node.opcode().format() != Format.MIMG)) {
            return 0;
        }
        Node value = node.arg(source);
        if (value.isPlaced()) {
            return register(node, source, value);
        }
        return switch (value.op()) {
            case NONE -> 0;
            case UNDEF -> undefined(node, source);
            case CONST -> constant(node, source, value);
            case REGISTER -> OperandRules.register(Operand.kind(value.register()), value.id());
            default -> register(node, source, value);
        };
    }

    private long register(Node node, int source, Node value) {
        return OperandRules.register(value.bank() == Bank.VECTOR ? vectorKind(node, source) : Operand.SGPR, value.id());
    }

    /** The allocator moves a matrix sum to AGPRs where nothing else will do. */
    private int vectorKind(Node node, int source) {
        return hasAgprs && rules.kinds(node.opcode(), node.encoding(), source) == 1 << Operand.AGPR
                ? Operand.AGPR
                : Operand.VGPR;
    }

    private long undefined(Node node, int source) {
        int kinds = rules.kinds(node.opcode(), node.encoding(), source);
        if ((kinds >> Operand.INLINE & 1) != 0) {
            return Operand.inlineInteger(0);
        }
        return OperandRules.register(
                (kinds >> Operand.VGPR & 1) != 0 ? Operand.VGPR : Operand.SGPR,
                node.arg(source).id());
    }

    private long constant(Node node, int source, Node value) {
        Slot slot = node.opcode().source(source);
        boolean isPair = slot.type() == SlotType.PACKED_F32 || slot.type() == SlotType.PACKED_B32;
        if (isPair && Modifiers.has(node.modifiers(), Modifiers.opSel(source) | Modifiers.opSelHi(source))) {
            return 0;
        }
        return rules.constant(slot, value.type().isBool() ? -value.immediate() : value.immediate());
    }
}
