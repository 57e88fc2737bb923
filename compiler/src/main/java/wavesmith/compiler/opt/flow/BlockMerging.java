package wavesmith.compiler.opt.flow;

import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Edges;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Decides branches on constants, drops phis of one value, and joins each block to its only predecessor where it can. */
public final class BlockMerging {
    private BlockMerging() {}

    public static void run(Function function) {
        for (Block block : function.blocks()) {
            decideBranch(block);
        }
        ControlFlow.analyse(function);
        for (Block block : function.blocks()) {
            if (block.last() != null) {
                Edges.dropTrivialPhis(block);
                while (canAbsorbSuccessor(block)) {
                    absorbSuccessor(block);
                }
            }
        }
        ControlFlow.analyse(function);
    }

    private static void decideBranch(Block block) {
        Node terminator = block.terminator();
        if (terminator.is(Op.BRANCH) && terminator.arg(0).op().isFloating()) {
            Edges.keepOnly(block, terminator.arg(0).isConstant(1) ? 0 : 1);
        } else if (terminator.is(Op.SWITCH) && terminator.arg(0).isConstant()) {
            long[] cases = terminator.detail(Detail.Cases.class).values();
            int successor = cases.length;
            while (successor > 0 && cases[successor - 1] != terminator.arg(0).immediate()) {
                successor--;
            }
            Edges.keepOnly(block, successor);
        }
    }

    public static boolean canAbsorbSuccessor(Block block) {
        return block.terminator().is(Op.JUMP)
                && block.successor(0).predecessors().size() == 1;
    }

    /** Joins a block with the one that it jumps to, which has no other predecessor and is left empty and unreachable. */
    public static void absorbSuccessor(Block block) {
        Block follower = block.successor(0);
        Edges.dropTrivialPhis(follower);
        block.terminator().remove();
        block.removeSuccessor(0);
        for (Node node = follower.first(); node != null; node = follower.first()) {
            block.append(node);
        }
        block.takeSuccessorsOf(follower);
    }
}
