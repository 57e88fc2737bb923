package wavesmith.compiler.machine.linearize;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.uniformity.Joins;

/**
 * Plans the path of a wave through the blocks, by Moll and Hack, "Partial Control-Flow Linearization" (PLDI 2018). The
 * wave always goes on to the earliest block at which lanes may be waiting. No code is copied, and uniform branches stay.
 *
 * <p>The plan speaks of blocks by their index, and stays valid while their edges are rewritten.
 */
final class WaveGraph {
    /** In place of a block: there is none. */
    static final int NOWHERE = Integer.MAX_VALUE;

    private final List<Block> blocks;

    /** For each block, the later ones at which lanes may be waiting while it runs. */
    private final Pending[] pending;

    private final boolean[] isGuarded;
    private final boolean[] getsAllLanes;

    WaveGraph(Function function) {
        blocks = List.copyOf(function.blocks());
        pending = new Pending[blocks.size()];
        Arrays.fill(pending, Pending.NONE);
        isGuarded = new boolean[blocks.size()];
        getsAllLanes = new boolean[blocks.size()];
        Joins joins = new Joins(function, _ -> {}, _ -> {});
        for (Block block : blocks.reversed()) {
            if (parts(block)) {
                joins.diverge(block);
            }
        }
        for (Block block : blocks) {
            plan(block, joins);
        }
        findRejoins();
    }

    /** Whether lanes may go different ways at the end of a block. */
    static boolean parts(Block block) {
        return block.successors().size() > 1 && block.terminator().isDivergent();
    }

    List<Block> blocks() {
        return blocks;
    }

    /** Whether lanes may have to wait for a block, so that EXEC must be set before it. */
    boolean isGuarded(Block block) {
        return isGuarded[block.index()];
    }

    /** Whether a block is reached by exactly the lanes that ran its {@link #origin}. */
    boolean getsAllLanes(Block block) {
        return getsAllLanes[block.index()];
    }

    /** The earliest block at which lanes may be waiting while this one runs. */
    int firstPending(Block block) {
        return pending[block.index()].first();
    }

    /** The nearest dominator that is in no loop that the block is not in. */
    static Block origin(Block block) {
        Block origin = Objects.requireNonNull(block.dominator());
        for (Loop loop = origin.loop(); loop != null && !loop.contains(block); loop = origin.loop()) {
            origin = loop.preheader();
        }
        return origin;
    }

    private void plan(Block block, Joins joins) {
        Loop loop = block.loop();
        if (loop != null && block.isLoopHeader() && joins.isDivergent(loop)) {
            // Lanes from earlier iterations may be waiting at any exit.
            pending[block.index()] = defer(pending[block.index()], joins.exits(loop), block);
        }
        Pending waiting = pending[block.index()];
        if (isGuarded(block)) {
            proceed(waiting);
        }
        if (parts(block)) {
            proceed(defer(waiting, block.successors(), block));
            return;
        }
        for (Block successor : block.successors()) {
            if (successor.index() > block.index()) {
                isGuarded[successor.index()] |= successor.index() > firstPending(block);
                proceed(waiting.with(successor.index()));
            }
        }
    }

    private Pending defer(Pending waiting, List<Block> targets, Block from) {
        Pending all = waiting;
        for (Block target : targets) {
            if (target.index() > from.index()) {
                isGuarded[target.index()] = true;
                all = all.with(target.index());
            }
        }
        return all;
    }

    /** The wave goes to the first of these blocks, and the others stay pending. */
    private void proceed(Pending targets) {
        int first = targets.first();
        if (first != NOWHERE) {
            pending[first] = pending[first].union(targets.above(first));
        }
    }

    /** A block gets all the lanes of its origin if no edge from in between leads past it. */
    private void findRejoins() {
        List<Block> open = new ArrayList<>();
        for (Block block : blocks) {
            while (!open.isEmpty() && reach(open.getLast()) <= block.index()) {
                open.removeLast();
            }
            if (isGuarded(block)) {
                getsAllLanes[block.index()] =
                        open.isEmpty() || open.getLast().index() < origin(block).index();
            }
            open.add(block);
        }
    }

    /** The latest block that an edge leads to. A back edge is taken to lead to the end of its loop. */
    private static int reach(Block block) {
        int reach = 0;
        for (Block successor : block.successors()) {
            reach = Math.max(reach, Math.max(successor.index(), block.index() + 1));
        }
        return reach;
    }
}
