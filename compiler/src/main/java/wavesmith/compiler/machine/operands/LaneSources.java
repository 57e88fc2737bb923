package wavesmith.compiler.machine.operands;

import static wavesmith.isa.Opcodes.*;

import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.OperandRules;
import wavesmith.isa.Target;

/** Lets an instruction fetch its first source from another lane by itself, in place of a DPP move. */
final class LaneSources {
    private static final int MAX_DISTANCE = 256;
    private static final long ALL_LANES = Modifiers.ROW_MASK | Modifiers.BANK_MASK;

    private final Target target;
    private final OperandRules rules;

    LaneSources(Target target, OperandRules rules) {
        this.target = target;
        this.rules = rules;
    }

    /** Tells whether the instruction has taken in a move. */
    boolean fold(Node node) {
        Opcode opcode = node.opcode();
        if (opcode.sourceCount() != node.argCount() || node.argCount() > 2 || opcode.defCount() != 1) {
            return false;
        }
        for (int i = 0; i < node.argCount(); i++) {
            Opcode form = i == 0 ? opcode : opcode.swapped();
            if (isPlainMove(node.arg(i)) && form != null && accepts(node, form, i) && hasSameLanes(node.arg(i), node)) {
                absorb(node, form, i);
                return true;
            }
        }
        return false;
    }

    /** Whether the node is a DPP move, used once, that leaves no lane with an old value that matters. */
    private static boolean isPlainMove(Node move) {
        if (!move.isMachine(V_MOV_B32) || move.uses() != 1 || !move.encoding().isDpp()) {
            return false;
        }
        long needed = ALL_LANES | (move.arg(1).is(Op.UNDEF) ? 0 : Modifiers.BOUND_CONTROL);
        return move.encoding() == Encoding.DPP8 || (move.modifiers() & needed) == needed;
    }

    private boolean accepts(Node node, Opcode form, int source) {
        Encoding encoding = node.arg(source).encoding();
        return target.has(form, encoding)
                && worksWithDpp(form)
                && !form.def(0).isLaneMask()
                && form.def(0).dwords() == 1
                && form.source(0).dwords() == 1
                && form.tiedSource() < 0
                && (node.modifiers() & ~rules.allowedModifiers(form, encoding)) == 0
                && !Modifiers.has(node.modifiers(), Modifiers.OP_SEL)
                && (node.argCount() == 1 || node.arg(1 - source).bank() == Bank.VECTOR);
    }

    /** Where an opcode works by exchanging its sources, DPP comes after the exchange and so moves the wrong one. */
    private boolean worksWithDpp(Opcode opcode) {
        return switch (opcode.id()) {
            case V_SUBREV_NC_U32, V_SUBREV_CO_U32, V_SUBREV_CO_CI_U32, V_SUBREV_U16, V_SUBREV_F32, V_SUBREV_F16 ->
                false;
            case V_LSHLREV_B32, V_LSHRREV_B32, V_ASHRREV_I32, V_LSHLREV_B16, V_LSHRREV_B16, V_ASHRREV_I16 ->
                !target.has(Feature.DPP_SHIFT_BUG);
            default -> !SubDwordSources.isDemanded(opcode, target);
        };
    }

    /** Whether nothing between the two can change which lanes are active. */
    private static boolean hasSameLanes(Node move, Node user) {
        Node node = move;
        for (int steps = 0; node != null && node != user; steps++) {
            node = steps == MAX_DISTANCE || node.has(Flags.PINNED) ? null : node.next();
        }
        return node == user;
    }

    private static void absorb(Node node, Opcode form, int source) {
        Node move = node.arg(source);
        long modifiers = node.modifiers();
        if (source == 1) {
            node.swapArgs(0, 1);
            modifiers = Modifiers.swapSources(modifiers, node.encoding());
        }
        node.replaceOpcode(form);
        node.setEncoding(move.encoding());
        node.setModifiers(
                modifiers | move.modifiers() | (move.encoding() == Encoding.DPP16 ? Modifiers.BOUND_CONTROL : 0));
        node.setArg(0, move.arg(0));
        node.addFlags(Flags.CONVERGENT | Flags.DIVERGENT);
    }
}
