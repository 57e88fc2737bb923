package wavesmith.compiler.uniformity;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import wavesmith.compiler.analysis.Frontier;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;

/**
 * Finds where lanes that part at a divergent branch meet again, and which loops they then leave at different times.
 *
 * <p>Each path from the branch carries a label, and a block that two labels reach is a join. This follows Rosemann, Moll
 * and Hack, "An Abstract Interpretation for SPMD Divergence on Reducible Control Flow Graphs" (POPL 2021).
 */
public final class Joins {
    /** The steps that the search may take for each block and each branch. Only a tangle of thousands of edges needs more. */
    private static final int STEPS = 32;

    private static final int SPARE_STEPS = 4096;

    private final List<Block> blocks;
    private final Consumer<Block> onJoin;
    private final Consumer<Loop> onDivergentLoop;
    private final boolean[] isJoin;
    private final boolean[] headsDivergentLoop;

    /** For each branch that has been looked at, the block at which all its lanes are together again; otherwise 0. */
    private final int[] reunions;

    private final List<List<Block>> exitsByHeader = new ArrayList<>();
    private final int[] labels;
    private final Frontier frontier;
    private boolean continuesLoop;
    private long stepsLeft;

    /** From this block on, every meeting of two edges has been taken for a join. */
    private int firstAssumed;

    /** The function must be prepared. The listeners hear of each join and each loop once. */
    public Joins(Function function, Consumer<Block> onJoin, Consumer<Loop> onDivergentLoop) {
        this.blocks = function.blocks();
        this.onJoin = onJoin;
        this.onDivergentLoop = onDivergentLoop;
        this.isJoin = new boolean[blocks.size()];
        this.headsDivergentLoop = new boolean[blocks.size()];
        this.reunions = new int[blocks.size()];
        this.frontier = new Frontier(blocks.size());
        this.labels = new int[blocks.size()];
        this.stepsLeft = SPARE_STEPS + (long) STEPS * blocks.size();
        this.firstAssumed = blocks.size();
    }

    /**
     * Analyses a function's control flow, and gives each loop a latch that is in no inner loop. Lanes that leave an
     * inner loop for the header of an outer one need a block to wait at.
     */
    public static void prepare(Function function) {
        ControlFlow.analyse(function);
        // The blocks that this adds go to the end of the list.
        for (int index = 0, count = function.blocks().size(); index < count; index++) {
            Block block = function.blocks().get(index);
            for (int i = 0; i < block.successors().size(); i++) {
                Block target = block.successor(i);
                if (target.index() <= block.index() && target.loop() != block.loop()) {
                    block.splitEdge(i);
                }
            }
        }
        ControlFlow.analyse(function);
    }

    public boolean isDivergent(Loop loop) {
        return headsDivergentLoop[loop.header().index()];
    }

    /** The blocks outside a loop that its edges lead to, once for each edge. */
    public List<Block> exits(Loop loop) {
        if (exitsByHeader.isEmpty()) {
            findExits();
        }
        return exitsByHeader.get(loop.header().index());
    }

    private void findExits() {
        for (Block block : blocks) {
            exitsByHeader.add(block.isLoopHeader() ? new ArrayList<>() : List.of());
            for (Block successor : block.successors()) {
                for (Loop left = block.loop(); left != null && !left.contains(successor); left = left.parent()) {
                    exitsByHeader.get(left.header().index()).add(successor);
                }
            }
        }
    }

    /** Takes note that the lanes part at the end of a block. It is quickest to be told of later blocks first. */
    public void diverge(Block branch) {
        Loop loop = branch.loop();
        continuesLoop = false;
        stepsLeft = Math.max(0, stepsLeft) + STEPS;
        for (Block successor : branch.successors()) {
            follow(branch, successor, successor.index(), branch);
        }
        while (frontier.size() + (continuesLoop ? 1 : 0) > 1) {
            if (stepsLeft < 0) {
                assumeWorst(branch);
                return;
            }
            if (loop != null && frontier.first() >= loop.end()) {
                leave(loop);
                loop = loop.parent();
                continue;
            }
            advance(blocks.get(frontier.removeFirst()), branch);
        }
        reunions[branch.index()] = frontier.size() == 1 ? frontier.removeFirst() : 0;
    }

    /** Follows the edges of a block, or skips to its reunion if no other path can meet its own before that. */
    private void advance(Block block, Block branch) {
        int reunion = reunions[block.index()];
        int label = labels[block.index()];
        if (reunion > 0 && (frontier.size() == 0 || frontier.first() >= reunion)) {
            follow(block, blocks.get(reunion), label, branch);
            return;
        }
        for (Block successor : block.successors()) {
            follow(block, successor, label, branch);
        }
    }

    private void follow(Block from, Block to, int label, Block branch) {
        stepsLeft--;
        int index = to.index();
        if (index <= from.index()) {
            continuesLoop |= index <= branch.index();
        } else if (frontier.add(index)) {
            labels[index] = label;
        } else if (labels[index] != label) {
            join(to);
        }
    }

    /** Some lanes have left the loop. If others go round again, they may later leave by any of its exits. */
    private void leave(Loop loop) {
        if (!continuesLoop) {
            return;
        }
        if (isDivergent(loop) && exits(loop).size() > stepsLeft) {
            stepsLeft = -1;
            return;
        }
        continuesLoop = false;
        for (Block exit : exits(loop)) {
            follow(loop.header(), exit, exit.index(), loop.header());
            labels[exit.index()] = exit.index();
        }
        markDivergent(loop);
    }

    private void markDivergent(Loop loop) {
        if (!isDivergent(loop)) {
            exits(loop).forEach(this::join);
            headsDivergentLoop[loop.header().index()] = true;
            onDivergentLoop.accept(loop);
        }
    }

    /** Gives up the search, whose time could grow with the square of the blocks, for an answer that is always safe. */
    private void assumeWorst(Block branch) {
        frontier.clear();
        for (Loop loop = branch.loop(); loop != null; loop = loop.parent()) {
            markDivergent(loop);
        }
        while (firstAssumed > branch.index() + 1) {
            Block block = blocks.get(--firstAssumed);
            if (block.predecessors().size() > (block.isLoopHeader() ? 2 : 1)) {
                join(block);
            }
        }
    }

    private void join(Block block) {
        labels[block.index()] = block.index();
        if (!isJoin[block.index()]) {
            isJoin[block.index()] = true;
            onJoin.accept(block);
        }
    }
}
