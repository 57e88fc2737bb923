package wavesmith.compiler.simplify;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Op;

/**
 * Sends an edge past the branches that the constants it gives to phis decide. Front ends write such phis for && and ||,
 * for flags, and to leave several scopes through shared code.
 */
final class Threading {
    private static final int MAX_SIZE = 6;
    private static final int MAX_BLOCKS = 8;
    private static final int MAX_PREDECESSORS = 32;

    private Threading() {}

    /** Gives whether an edge was threaded. Control flow must be in normal form. */
    static boolean run(Function function) {
        Duplication duplication = new Duplication(function);
        for (Block join : function.blocks()) {
            if (Objects.requireNonNull(join.first()).is(Op.PHI)
                    && join.predecessors().size() <= MAX_PREDECESSORS) {
                for (Block source : join.predecessors()) {
                    List<Block> path = decidedPath(source, join);
                    if (!path.isEmpty()) {
                        duplication.request(source, path, 1);
                    }
                }
            }
        }
        return duplication.finish();
    }

    /** The blocks up to the last branch that is decided. A copy of a header would give its loop a second entry. */
    private static List<Block> decidedPath(Block source, Block join) {
        Assumption assumption = new Assumption(join.function());
        List<Block> path = new ArrayList<>();
        int decided = 0;
        int size = 0;
        Block previous = source;
        Block block = join;
        while (block != null && path.size() < MAX_BLOCKS && !block.isLoopHeader()) {
            // A branch that is decided costs nothing, and neither does its compare.
            size += Math.max(
                    0, Sizes.upTo(block, MAX_SIZE + 3) - (block.successors().size() > 1 ? 2 : 0));
            if (size > MAX_SIZE || !Duplication.isSeparable(block)) {
                break;
            }
            assumption.follow(previous, block);
            path.add(block);
            previous = block;
            block = assumption.successorOf(block);
            decided = block != null && previous.successors().size() > 1 ? path.size() : decided;
        }
        return List.copyOf(path.subList(0, decided));
    }
}
