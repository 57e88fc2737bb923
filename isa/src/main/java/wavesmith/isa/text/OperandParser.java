package wavesmith.isa.text;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Immediate;
import wavesmith.isa.InlineConstants;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Slot;
import wavesmith.isa.Target;
import wavesmith.isa.text.ConstantSyntax.Constant;

/** Parses the operands of one statement: an instruction, or the two halves of a pair, which share their literal. */
final class OperandParser {
    private final Target target;
    private final ImmediateSyntax immediates;
    private final Cursor in;
    private boolean namesMask;
    private @Nullable Constant literal;
    private @Nullable Expression pending;
    private @Nullable TextPosition pendingPlace;

    OperandParser(Target target, ImmediateSyntax immediates, Cursor in) {
        this.target = target;
        this.immediates = immediates;
        this.in = in;
    }

    Statement statement(Instruction instruction, TextPosition start) {
        return new Statement(instruction, pendingPlace == null ? start : pendingPlace, pending);
    }

    /** Parses the entries of an {@link OperandOrder}. If the text is short of operands, its lane masks are VCC. */
    void parse(Instruction instruction, int[] order) {
        Opcode opcode = instruction.opcode;
        boolean isShort = in.remainingOperands() < order.length;
        boolean first = true;
        for (int entry : order) {
            boolean isDef = entry < 0 && entry != OperandOrder.IMMEDIATE;
            int index = isDef ? OperandOrder.defIndex(entry) : entry;
            boolean isMask =
                    entry != OperandOrder.IMMEDIATE && (isDef ? opcode.def(index) : opcode.source(index)).isLaneMask();
            // The select of a pair never names its mask.
            if (isMask && (isShort || in.startsWith("::") || (!first && in.peek() != ','))) {
                (isDef ? instruction.defs : instruction.sources)[index] = target.vcc();
                continue;
            }
            if (isOptional(opcode, entry) && (opcode.format() == Format.SMEM ? leavesOutOffset() : in.peek() != ',')) {
                continue;
            }
            namesMask |= isMask;
            if (in.atEnd() && opcode.immediate() != Immediate.OPTIONAL) {
                throw in.error("there are too few operands");
            }
            if (!first) {
                in.accept(',');
            }
            first = false;
            if (isDef) {
                instruction.defs[index] = register(instruction, opcode.def(index), Modifiers.OP_SEL_DEF);
            } else {
                sourceOrImmediate(instruction, entry);
            }
        }
    }

    /** Whether a lane mask was written out, which in a pair asks for VOPD3. */
    boolean namesMask() {
        return namesMask;
    }

    private static boolean isOptional(Opcode opcode, int entry) {
        return (opcode.format() == Format.SMEM && entry == 1) || OperandOrder.isLeftOutIfNone(opcode, entry);
    }

    private boolean leavesOutOffset() {
        return in.atEnd() || List.of("glc", "dlc", "scope", "th", "nv").contains(in.peekWord());
    }

    private void sourceOrImmediate(Instruction instruction, int entry) {
        Opcode opcode = instruction.opcode;
        if (entry == OperandOrder.IMMEDIATE && opcode.immediate() == Immediate.BRANCH) {
            pendingPlace = in.place();
            pending = ExpressionParser.parse(in);
        } else if (entry == OperandOrder.IMMEDIATE) {
            instruction.offset = immediates.parse(opcode.immediate(), in);
        } else if (opcode.format() == Format.SMEM && entry == 1) {
            scalarOffset(instruction);
        } else if (opcode.format() == Format.MIMG && entry == Format.IMAGE_ADDRESS && in.accept('[')) {
            imageAddresses(instruction);
        } else if (opcode.format().isVectorAlu() && entry < 3) {
            modifiedSource(instruction, entry);
        } else {
            source(instruction, entry, false);
        }
    }

    private void scalarOffset(Instruction instruction) {
        int register = RegisterSyntax.parse(target, in);
        if (register == Operand.NONE) {
            int unit = target.scalarOffsetUnit();
            instruction.offset = unit * in.integer(Integer.MIN_VALUE / unit, Integer.MAX_VALUE / unit);
        } else if (!Operand.isNull(register) || !target.has(Feature.NULL_REGISTER)) {
            instruction.sources[1] = register;
        }
    }

    private void imageAddresses(Instruction instruction) {
        int count = Format.IMAGE_ADDRESS;
        do {
            if (count - Format.IMAGE_ADDRESS == target.maxImageAddresses()) {
                throw in.error("there are too many separate addresses");
            }
            instruction.sources = Arrays.copyOf(instruction.sources, count + 1);
            instruction.sources[count++] = register(instruction, instruction.opcode.source(Format.IMAGE_ADDRESS), 0);
        } while (in.accept(','));
        in.expect(']');
    }

    private void modifiedSource(Instruction instruction, int index) {
        int parentheses = 0;
        if (index < 2 && in.acceptCall("sext")) {
            instruction.modifiers |= Modifiers.sext(index);
            parentheses++;
        }
        boolean negCall = in.acceptCall("neg");
        if (negCall || acceptNegation()) {
            instruction.modifiers |= Modifiers.neg(index);
        }
        boolean absCall = in.acceptCall("abs");
        boolean bars = !absCall && in.accept('|');
        if (absCall || bars) {
            instruction.modifiers |= Modifiers.abs(index);
        }
        source(instruction, index, bars);
        if (bars) {
            in.expect('|');
        }
        for (int i = parentheses + (negCall ? 1 : 0) + (absCall ? 1 : 0); i > 0; i--) {
            in.expect(')');
        }
    }

    /** A minus sign is a modifier before a register or an absolute value, and otherwise part of a number. */
    private boolean acceptNegation() {
        int mark = in.mark();
        if (!in.accept('-')) {
            return false;
        }
        int after = in.mark();
        boolean modifies = in.peek() == '|' || in.acceptCall("abs") || RegisterSyntax.parse(target, in) != Operand.NONE;
        in.reset(modifies ? after : mark);
        return modifies;
    }

    private void source(Instruction instruction, int index, boolean betweenBars) {
        Slot slot = instruction.opcode.source(index);
        if (slot.allows(Operand.NONE) && in.acceptWord("off")) {
            return;
        }
        TextPosition start = in.place();
        int register = RegisterSyntax.parse(target, in);
        if (register != Operand.NONE || !(slot.allows(Operand.INLINE) || slot.allows(Operand.LITERAL))) {
            instruction.sources[index] =
                    fit(register, start, instruction, slot, index < 3 ? Modifiers.opSel(index) : 0);
            return;
        }
        Expression earlier = pending;
        Constant constant = constant(slot, betweenBars);
        instruction.sources[index] = constant.operand();
        if (Operand.isLiteral(constant.operand())) {
            if (literal != null && (!literal.equals(constant) || earlier != null || pending != null)) {
                throw start.error("an instruction can have only one literal");
            }
            literal = constant;
            if (constant.isWide()) {
                instruction.withWideLiteral(constant.literal());
            } else {
                instruction.literal = (int) constant.literal();
            }
        }
    }

    private int register(Instruction instruction, Slot slot, long select) {
        TextPosition start = in.place();
        return fit(RegisterSyntax.parse(target, in), start, instruction, slot, select);
    }

    /** Checks a register against its slot, and takes the .l or .h after it. */
    private int fit(int operand, TextPosition start, Instruction instruction, Slot slot, long select) {
        if (operand == Operand.NONE) {
            throw start.error("expected a register");
        }
        int width = slot.width(target);
        boolean high = in.acceptWord(".h");
        if ((high || in.acceptWord(".l"))
                && !(Operand.isVgpr(operand)
                        && target.has(Feature.TRUE16)
                        && slot.type().isHalf())) {
            throw start.error("this operand cannot be half a register");
        }
        instruction.modifiers |= high ? select : 0;
        if (Operand.isNull(operand)) {
            return Operand.sgpr(Operand.NULL, Math.max(width, 1));
        }
        if (Operand.isRegister(operand)
                && width != 0
                && Operand.width(operand) != width
                && !instruction.opcode.format().isBuffer()) {
            throw start.error(width == 1 ? "expected one register" : "expected a tuple of " + width + " registers");
        }
        return operand;
    }

    private Constant constant(Slot slot, boolean betweenBars) {
        TextPosition start = in.place();
        if (takesWideLiteral(slot) && in.acceptCall("lit64")) {
            long value = startsReal()
                    ? Double.doubleToRawLongBits(real())
                    : in.symbols.absolute(ExpressionParser.parse(in), start);
            in.expect(')');
            return Constant.wideLiteral(value);
        }
        boolean forced = in.acceptCall("lit");
        Slot effective = forced ? new Slot(slot.type(), slot.dwords(), 1 << Operand.LITERAL, false, false) : slot;
        Constant constant;
        if (startsReal()) {
            constant = ConstantSyntax.ofReal(effective, real(), takesWideLiteral(slot), start);
        } else {
            Expression expression =
                    betweenBars && !forced ? ExpressionParser.parseTerm(in) : ExpressionParser.parse(in);
            constant = integer(effective, expression, start);
        }
        if (forced) {
            in.expect(')');
        }
        if (!InlineConstants.existsOn(target, slot.type(), constant.operand())) {
            long bits = InlineConstants.value(slot.type(), constant.operand());
            if (!ConstantSyntax.fitsWord(bits)) {
                throw start.error("a literal cannot hold this 64-bit value");
            }
            return Constant.literal((int) bits);
        }
        boolean isImpliedHighWord = takesWideLiteral(slot) && !slot.allows(Operand.INLINE) && !constant.isWide();
        return isImpliedHighWord ? Constant.wideLiteral(constant.literal() << Integer.SIZE) : constant;
    }

    private boolean takesWideLiteral(Slot slot) {
        return target.has(Feature.WIDE_LITERALS) && slot.type().constantBits() == Long.SIZE;
    }

    private Constant integer(Slot slot, Expression expression, TextPosition start) {
        Symbols.Value value = in.symbols.evaluateSoFar(expression, start);
        if (value == null || !value.isAbsolute()) {
            pending = expression;
            pendingPlace = start;
            return takesWideLiteral(slot) ? Constant.wideLiteral(0) : Constant.literal(0);
        }
        if (!slot.allows(Operand.INLINE) && ConstantSyntax.fitsWord(value.number())) {
            return Constant.literal((int) value.number());
        }
        if (takesWideLiteral(slot) && ConstantSyntax.needsWideLiteral(slot.type(), value.number())) {
            return Constant.wideLiteral(value.number());
        }
        if (!ConstantSyntax.fits(slot.type(), value.number())) {
            throw start.error("the value does not fit in this operand");
        }
        return ConstantSyntax.ofInteger(slot, value.number());
    }

    private boolean startsReal() {
        int mark = in.mark();
        in.accept('-');
        int end = 0;
        while (Cursor.isDigit(in.peek(end))) {
            end++;
        }
        boolean isReal =
                in.peek(end) == '.' ? end > 0 || Cursor.isDigit(in.peek(1)) : end > 0 && (in.peek(end) | ' ') == 'e';
        in.reset(mark);
        return isReal;
    }

    private double real() {
        TextPosition start = in.place();
        String text = (in.accept('-') ? "-" : "") + in.word();
        if (text.endsWith("e") || text.endsWith("E")) {
            text += (in.accept('-') ? "-" : in.accept('+') ? "+" : "") + in.word();
        }
        try {
            return Double.parseDouble(text);
        } catch (NumberFormatException _) {
            throw start.error("'" + text + "' is not a number");
        }
    }
}
