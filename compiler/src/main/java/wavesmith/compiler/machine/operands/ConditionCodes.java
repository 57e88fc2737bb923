package wavesmith.compiler.machine.operands;

import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;

/** Leaves a bool in SCC where it was put in a lane mask only to be tested at once, as a chain of carries has it. */
final class ConditionCodes {
    private ConditionCodes() {}

    /** Tells whether the node was such a test, and is gone. */
    static boolean fold(Node test) {
        if (!isTestOfActiveLanes(test) || !isMaskOfScc(test.arg(0))) {
            return false;
        }
        Node mask = test.arg(0);
        Node between = test.previous();
        while (between != null && between.is(Op.EXTRACT)) {
            between = between.previous();
        }
        Node outcome = test.result(1);
        if (between != mask || outcome == null) {
            return false;
        }
        Node start = mask.startOfGroup();
        for (Node part = mask.next(); part != null && part != test; part = mask.next()) {
            start.block().insertBefore(start, part);
        }
        outcome.replaceWith(mask.arg(2));
        test.remove();
        mask.remove();
        return true;
    }

    private static boolean isTestOfActiveLanes(Node node) {
        return (node.isMachine(Opcodes.S_AND_B32) || node.isMachine(Opcodes.S_AND_B64))
                && node.uses() == 1
                && node.arg(1).is(Op.REGISTER)
                && Operand.number(node.arg(1).register()) == Operand.EXEC_LO;
    }

    private static boolean isMaskOfScc(Node node) {
        return (node.isMachine(Opcodes.S_CSELECT_B32) || node.isMachine(Opcodes.S_CSELECT_B64))
                && node.type().isBool()
                && node.uses() == 1
                && node.arg(0).isConstant(1)
                && node.arg(1).isConstant(0);
    }
}
