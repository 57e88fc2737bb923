package wavesmith.compiler.opt;

import wavesmith.compiler.analysis.ControlFlow;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Turns branches on constants into jumps, and joins blocks that always run one after the other. */
final class BranchFolding {
    private BranchFolding() {}

    static void run(Function function) {
        for (Block block : function.blocks()) {
            Node branch = block.last();
            if (branch != null && branch.is(Op.BRANCH) && (branch.arg(0).isConstant() || branch.arg(0).is(Op.UNDEF))) {
                block.removeSuccessor(branch.arg(0).isConstant(1) ? 1 : 0);
                branch.become(Op.JUMP);
            }
        }
        ControlFlow.analyse(function);
        for (Block block : function.blocks()) {
            while (canAbsorbSuccessor(block)) {
                absorbSuccessor(block);
            }
        }
        ControlFlow.analyse(function);
    }

    static boolean canAbsorbSuccessor(Block block) {
        return block.successors().size() == 1 && block.successor(0).predecessors().size() == 1;
    }

    /** Leaves the successor empty and unreachable. */
    static void absorbSuccessor(Block block) {
        Block successor = block.successor(0);
        block.terminator().remove();
        for (Node node = successor.first(); node != null; node = successor.first()) {
            if (node.is(Op.PHI)) {
                node.replaceWith(node.arg(0));
            } else {
                block.append(node);
            }
        }
        block.removeSuccessor(0);
        block.takeSuccessorsOf(successor);
    }
}
