package wavesmith.compiler.opt.flow;

import java.util.Collections;
import java.util.List;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Edges;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Sends edges past the blocks that only jump, so that nested statements which end together meet in one block. */
public final class EmptyBlocks {
    private static final int MAX_PREDECESSORS = 64;

    private EmptyBlocks() {}

    /** Those that lead to a loop's header stay, since normal form would bring them back. */
    public static void run(Function function) {
        ControlFlow.analyse(function);
        for (Block block : function.blocks().reversed()) {
            if (block.index() > 0
                    && block.afterPhis().is(Op.JUMP)
                    && !block.isLoopHeader()
                    && !block.successor(0).isLoopHeader()
                    && block.successor(0).predecessors().size() <= MAX_PREDECESSORS
                    && phisEndIn(block, block.successor(0))) {
                bypass(block, block.successor(0));
            }
        }
        ControlFlow.analyse(function);
    }

    /** Whether a block's phis are used by nothing but those of its successor, on the edge between the two. */
    private static boolean phisEndIn(Block block, Block target) {
        List<Node> passed = Edges.incoming(target, block);
        for (Node phi : Edges.phis(block)) {
            if (phi.uses() != Collections.frequency(passed, phi)) {
                return false;
            }
        }
        return true;
    }

    private static void bypass(Block block, Block target) {
        for (Block source : List.copyOf(block.predecessors())) {
            int position = block.predecessors().indexOf(source);
            List<Node> values = Edges.incoming(target, block);
            values.replaceAll(value -> value.is(Op.PHI) && value.block() == block ? value.arg(position) : value);
            if (!source.successors().contains(target)) {
                source.redirectSuccessor(source.successors().indexOf(block), target);
                Edges.extendPhis(target, values);
            } else if (values.equals(Edges.incoming(target, source))) {
                Edges.keepOnly(source, source.successors().indexOf(target));
            }
        }
    }
}
