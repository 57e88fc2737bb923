package wavesmith.compiler.machine.operands;

import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.OperandRules;

/** Moves a clamp or a scale, which the selector writes as the maximum of a value and itself, to the value's producer. */
final class OutputModifiers {
    private OutputModifiers() {}

    /** Tells whether the node is gone. */
    static boolean fold(Node node, OperandRules rules) {
        long modifier = node.modifiers();
        if (modifier == 0 || (modifier & ~(Modifiers.CLAMP | Modifiers.OMOD)) != 0 || !isMaximum(node.opcode())) {
            return false;
        }
        Node producer = node.arg(0);
        if (producer != node.arg(1) || producer.uses() != 2 || !producer.is(Op.MACHINE)) {
            return false;
        }
        // The hardware scales first and clamps after that.
        long inTheWay = Modifiers.has(modifier, Modifiers.OMOD) ? Modifiers.CLAMP | Modifiers.OMOD : 0;
        if (producer.opcode().def(0).type() != node.opcode().def(0).type()
                || producer.opcode().defCount() > 1
                || producer.encoding() != node.encoding()
                || Modifiers.has(producer.modifiers(), inTheWay)
                || (modifier & ~rules.allowedModifiers(producer.opcode(), producer.encoding())) != 0) {
            return false;
        }
        producer.setModifiers(producer.modifiers() | modifier);
        node.replaceWith(producer);
        return true;
    }

    private static boolean isMaximum(Opcode opcode) {
        return opcode.id() == Opcodes.V_MAX_F32 || opcode.id() == Opcodes.V_MAX_F16 || opcode.id() == Opcodes.V_MAX_F64;
    }
}
