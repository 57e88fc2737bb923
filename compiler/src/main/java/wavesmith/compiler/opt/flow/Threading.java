package wavesmith.compiler.opt.flow;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import wavesmith.compiler.analysis.Loops;
import wavesmith.compiler.analysis.Sizes;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Op;

/**
 * Sends an edge past the branches that the constants it gives to phis decide. Front ends write such phis for && and ||,
 * for flags, and to leave several scopes through shared code.
 */
public final class Threading {
    private static final int MAX_SIZE = 6;
    private static final int MAX_BLOCKS = 8;
    private static final int MAX_PREDECESSORS = 32;

    private Threading() {}

    /** Gives whether an edge was threaded. Control flow must be in normal form. */
    public static boolean run(Function function) {
        Duplication duplication = new Duplication(function);
        boolean[] isFrozen = frozenBlocks(function);
        for (Block join : function.blocks()) {
            if (!isFrozen[join.index()]
                    && Objects.requireNonNull(join.first()).is(Op.PHI)
                    && join.predecessors().size() <= MAX_PREDECESSORS) {
                for (Block source : join.predecessors()) {
                    List<Block> path = decidedPath(source, join);
                    if (!path.isEmpty()) {
                        duplication.request(source, path);
                    }
                }
            }
        }
        return duplication.finish();
    }

    /**
     * A block that sets a flag to end its loop lies outside that loop once the flag is threaded, so its lanes would wait for
     * all others first. That would deadlock a spin lock, and give a ballot other lanes. Such loop nests stay as they are.
     */
    private static boolean[] frozenBlocks(Function function) {
        boolean[] isFrozen = new boolean[function.blocks().size()];
        for (Block block : function.blocks()) {
            Loop outermost = block.loop();
            if (outermost == null || isFrozen[block.index()] || Duplication.isSeparable(block)) {
                continue;
            }
            boolean isConditional = false;
            for (Loop loop = outermost; loop != null; loop = loop.parent()) {
                isConditional |= !block.dominates(Loops.latchOf(loop));
                outermost = loop;
            }
            if (isConditional) {
                Arrays.fill(isFrozen, outermost.header().index(), outermost.end(), true);
            }
        }
        return isFrozen;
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
