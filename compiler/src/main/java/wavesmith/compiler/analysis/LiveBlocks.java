package wavesmith.compiler.analysis;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;

/**
 * Finds where one value after another is live, as <em>runs</em> of <em>points</em>, which are the starts and ends of the blocks.
 *
 * <p>It walks back from the uses to the definition, as in Brandner et al., "Computing Liveness Sets for SSA-Form
 * Programs". But it takes a loop that the value enters in one stride, and likewise a stretch of blocks that all lead to a
 * use. So the cost follows the number of runs, and not that of the blocks which the value lives across.
 */
public final class LiveBlocks {
    private final List<Block> blocks;
    /** By block: its highest dominator after which all blocks up to it lead to it, or else the block itself. */
    private final int[] stretchTops;
    /** The points to walk back from, counted from the last. */
    private final Frontier open;

    private final int lastPoint;
    private int low;
    private int high;

    /** The function must be analysed and reducible. */
    public LiveBlocks(Function function) {
        blocks = function.blocks();
        lastPoint = end(blocks.getLast());
        open = new Frontier(lastPoint + 1);
        stretchTops = new int[blocks.size()];
        // A stack of the blocks that may have no forward edge to a block seen so far.
        int[] stranded = new int[blocks.size()];
        int top = 0;
        for (int index = 1; index < stretchTops.length; index++) {
            while (top > 0 && leadsTo(blocks.get(stranded[top]), index)) {
                top--;
            }
            int dominator =
                    Objects.requireNonNull(blocks.get(index).dominator()).index();
            stretchTops[index] = stranded[top] <= dominator ? stretchTops[dominator] : index;
            stranded[++top] = index;
        }
    }

    private static boolean leadsTo(Block block, int last) {
        for (int i = 0; i < block.successors().size(); i++) {
            int target = block.successor(i).index();
            if (block.index() < target && target <= last) {
                return true;
            }
        }
        return false;
    }

    public static int start(Block block) {
        return 2 * block.index();
    }

    public static int end(Block block) {
        return 2 * block.index() + 1;
    }

    public static boolean isEnd(int point) {
        return (point & 1) != 0;
    }

    public static int blockIndex(int point) {
        return point >> 1;
    }

    /** Takes note that the value in hand is needed at a point after the start of its own block. */
    public void need(int point) {
        open.add(lastPoint - point);
    }

    /**
     * Finds the next run, the latest first, of a value that is defined in {@code home}. The last run starts at the end of
     * that block. Once there is no more, the needs of another value may follow.
     */
    public boolean nextRun(Block home) {
        if (open.size() == 0) {
            return false;
        }
        high = 0;
        low = Integer.MAX_VALUE;
        do {
            int point = lastPoint - open.removeFirst();
            if (point < low) {
                walkBack(point, home.index());
            }
        } while (open.size() > 0 && adjoins(lastPoint - open.first(), home.index()));
        return true;
    }

    /** The first point of the run. */
    public int low() {
        return low;
    }

    /** The last point of the run. */
    public int high() {
        return high;
    }

    private boolean adjoins(int point, int home) {
        if (point >= low - 1) {
            return true;
        }
        Loop entered = enteredLoop(blockIndex(point), home);
        return entered != null && 2 * entered.end() >= low;
    }

    /** The outermost loop around a block that does not hold the definition. */
    private @Nullable Loop enteredLoop(int index, int home) {
        Loop loop = blocks.get(index).loop();
        return loop != null && loop.header().index() > home ? loop.outermostAfter(home) : null;
    }

    private void walkBack(int point, int home) {
        high = Math.max(high, point);
        int index = blockIndex(point);
        if (index <= home) {
            low = point;
            return;
        }
        Loop entered = enteredLoop(index, home);
        if (entered != null) {
            high = Math.max(high, 2 * entered.end() - 1);
            index = entered.header().index();
        }
        int top = Math.max(stretchTops[index], home);
        if (top < index) {
            low = 2 * top + 2;
            need(low - 1);
            return;
        }
        low = 2 * index;
        List<Block> predecessors = blocks.get(index).predecessors();
        for (int i = 0; i < predecessors.size(); i++) {
            if (predecessors.get(i).index() < index) {
                need(end(predecessors.get(i)));
            }
        }
    }
}
