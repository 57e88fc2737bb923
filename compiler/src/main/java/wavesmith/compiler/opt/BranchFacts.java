package wavesmith.compiler.opt;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/** What the branches on the way to a block say about bools. Blocks are entered in their order. */
final class BranchFacts {
    private static final int MAX_DEPTH = 3;

    private final Function function;

    /** The inactive lanes of whole-wave code have taken no branch. */
    private final boolean holdsForAllLanes;

    /** By the id of a bool, the last block that is entered only if it holds, and only if it does not. */
    private @Nullable Block[] whereTrue = {};

    private @Nullable Block[] whereFalse = {};

    BranchFacts(Function function) {
        this.function = function;
        this.holdsForAllLanes = !function.callsWholeWave();
    }

    void clear() {
        whereTrue = new Block[0];
        whereFalse = whereTrue;
    }

    void enter(Block block) {
        if (holdsForAllLanes
                && block.predecessors().size() == 1
                && block.predecessor(0).terminator().is(Op.BRANCH)) {
            Block fork = block.predecessor(0);
            note(fork.terminator().arg(0), fork.successor(0) == block, block, MAX_DEPTH);
        }
    }

    private void note(Node bool, boolean holds, Block block, int depth) {
        if (bool.id() >= whereTrue.length) {
            whereTrue = Arrays.copyOf(whereTrue, function.nodeCount() + 16);
            whereFalse = Arrays.copyOf(whereFalse, whereTrue.length);
        }
        (holds ? whereTrue : whereFalse)[bool.id()] = block;
        if (depth > 0 && bool.is(holds ? Op.AND : Op.OR)) {
            note(bool.arg(0), holds, block, depth - 1);
            note(bool.arg(1), holds, block, depth - 1);
        }
    }

    /** The constant that a bool is in a block, or the bool itself. */
    Node valueOf(Node bool, Block block) {
        if (bool.id() >= whereTrue.length || !bool.isPlaced()) {
            return bool;
        }
        boolean holds = dominates(whereTrue[bool.id()], block);
        return holds || dominates(whereFalse[bool.id()], block) ? function.constant(Type.I1, holds ? 1 : 0) : bool;
    }

    private static boolean dominates(@Nullable Block dominator, Block block) {
        return dominator != null && dominator.dominates(block);
    }
}
