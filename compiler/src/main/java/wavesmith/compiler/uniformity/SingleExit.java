package wavesmith.compiler.uniformity;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/**
 * Gives every block a path to one last block. A wave may not return while some of its lanes still wait to run code that
 * traps or never ends, so such code gets an edge, which no lane takes, to the return.
 */
final class SingleExit {
    private SingleExit() {}

    static void run(Function function) {
        ControlFlow.analyse(function);
        List<Block> ends = new ArrayList<>();
        for (Block block : function.blocks()) {
            Loop loop = block.loop();
            if (block.successors().isEmpty()) {
                ends.add(block);
            } else if (loop != null && block.isLoopHeader() && loop.depth() == 1 && isEndless(loop)) {
                ends.add(block.predecessor(loop.contains(block.predecessor(0)) ? 0 : 1));
            }
        }
        if (ends.size() > 1) {
            join(function, ends);
            ControlFlow.analyse(function);
        }
    }

    private static boolean isEndless(Loop loop) {
        List<Block> blocks = loop.header().function().blocks();
        for (int index = loop.header().index(); index < loop.end(); index++) {
            for (Block successor : blocks.get(index).successors()) {
                if (!loop.contains(successor)) {
                    return false;
                }
            }
        }
        return true;
    }

    private static void join(Function function, List<Block> ends) {
        Builder builder = new Builder(function);
        Block exit = function.newBlock();
        Node leave = function.newNode(Op.UNREACHABLE, Type.VOID, function.location());
        int returning = -1;
        for (Block end : ends) {
            Block block = end.successors().isEmpty() ? end : end.splitEdge(backEdge(end));
            Node terminator = block.terminator();
            if (terminator.is(Op.JUMP)) {
                terminator.become(Op.BRANCH, builder.bool(true));
                block.addSuccessor(exit);
                continue;
            }
            if (terminator.is(Op.RETURN)) {
                leave = terminator;
                returning = exit.predecessors().size();
                exit.append(terminator);
            } else {
                terminator.remove();
            }
            builder.atEnd(block);
            builder.jump(exit);
        }
        exit.append(leave);
        for (int i = 0; i < leave.argCount(); i++) {
            Node value = leave.arg(i);
            if (value.isPlaced() && value.block() != function.entry()) {
                Node[] values = new Node[ends.size()];
                for (int edge = 0; edge < values.length; edge++) {
                    values[edge] = edge == returning ? value : function.undef(value.type());
                }
                leave.setArg(i, builder.phi(exit, value.type(), values));
            }
        }
    }

    /** The edge of a latch that leads furthest back. */
    private static int backEdge(Block latch) {
        return latch.successor(0).index() <= latch.successors().getLast().index() ? 0 : 1;
    }
}
