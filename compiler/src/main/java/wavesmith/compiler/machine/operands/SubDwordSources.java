package wavesmith.compiler.machine.operands;

import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Slot;
import wavesmith.isa.Target;

/** Lets an instruction pick a byte or a half out of a source by itself, in the SDWA encoding. */
final class SubDwordSources {
    private static final int WHOLE = Modifiers.SELECT_DWORD;
    private static final int COMMON_USES = 8;

    private final BankedBuilder builder;

    SubDwordSources(BankedBuilder builder) {
        this.builder = builder;
    }

    /** Whether an opcode, which then reads one byte, is reliable in this encoding alone. */
    static boolean isDemanded(Opcode opcode, Target target) {
        return (opcode.id() == Opcodes.V_CVT_F32_FP8 || opcode.id() == Opcodes.V_CVT_F32_BF8)
                && target.has(Feature.BYTE_FLOAT_CONVERSION_BUG);
    }

    void fold(Node node) {
        Opcode opcode = node.opcode();
        // With a carry or a mask among its operands, this encoding would tie the instruction to VCC.
        if (opcode.sourceCount() == 0 || opcode.sourceCount() > 2 || opcode.defCount() != 1) {
            return;
        }
        int first = selector(node.arg(0), opcode.source(0));
        int second = opcode.sourceCount() > 1 ? selector(node.arg(1), opcode.source(1)) : WHOLE;
        long allowed = builder.rules().allowedModifiers(opcode, Encoding.SDWA);
        boolean gains = (first != WHOLE || second != WHOLE) && (node.modifiers() & ~allowed) == 0 && !needsMove(node);
        boolean isDemanded = isDemanded(opcode, builder.target());
        if (!gains && !isDemanded) {
            return;
        }
        long selects = Modifiers.of(Modifiers.DST_SEL, WHOLE)
                | Modifiers.of(Modifiers.SRC0_SEL, isDemanded && first == WHOLE ? selector(0, 8) : first)
                | Modifiers.of(Modifiers.SRC1_SEL, second)
                | take(node, 0, first)
                | take(node, 1, second);
        node.setEncoding(Encoding.SDWA);
        node.setModifiers(node.modifiers() | (selects & allowed));
    }

    private boolean needsMove(Node node) {
        for (int i = 0; i < node.argCount(); i++) {
            Node source = node.arg(i);
            boolean isMoved = builder.target().has(Feature.BASIC_SDWA)
                    ? source.bank() != Bank.VECTOR && !isCommonAmount(node, source)
                    : source.isConstant()
                            && !builder.rules().isInline(node.opcode().source(i), source.immediate());
            if (isMoved) {
                return true;
            }
        }
        return false;
    }

    /** Table lookups scale many bytes alike, and so share the move of the amount. */
    private static boolean isCommonAmount(Node node, Node source) {
        return node.isMachine(Opcodes.V_LSHLREV_B32) && source.isConstant() && source.uses() >= COMMON_USES;
    }

    /** Gives the modifier that extends the sign, if the field is signed. */
    private static long take(Node node, int source, int selector) {
        if (selector == WHOLE) {
            return 0;
        }
        Node field = node.arg(source);
        node.setArg(source, field.arg(0));
        return isSigned(field) && !node.opcode().source(source).type().isFloat() ? Modifiers.sext(source) : 0;
    }

    private static boolean isSigned(Node field) {
        return field.is(Op.SBFE32) || field.is(Op.ASHR32);
    }

    /** The part of its first argument that a value is. */
    private static int selector(Node value, Slot slot) {
        if (value.bank() != Bank.VECTOR || value.argCount() < 2 || !value.arg(1).isConstant()) {
            return WHOLE;
        }
        long constant = value.arg(1).immediate();
        int selector = switch (value.op()) {
            case AND32 -> constant == 0xff ? selector(0, 8) : constant == 0xffff ? selector(0, 16) : WHOLE;
            case LSHR32, ASHR32 -> selector(constant, 32 - constant);
            case UBFE32, SBFE32 ->
                value.arg(2).isConstant() ? selector(constant, value.arg(2).immediate()) : WHOLE;
            default -> WHOLE;
        };
        // A float source has no sign extension, and needs none for a whole half.
        return !slot.type().isFloat() || (slot.type().isHalf() && selector >= Modifiers.SELECT_WORD_0)
                ? selector
                : WHOLE;
    }

    private static int selector(long offset, long width) {
        if (offset < 0 || offset >= 32 || (width != 8 && width != 16) || offset % width != 0) {
            return WHOLE;
        }
        return (int) (offset / width) + (width == 16 ? Modifiers.SELECT_WORD_0 : 0);
    }
}
