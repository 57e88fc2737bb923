package wavesmith.compiler.analysis;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;

/** The parts of loops in normal form. */
public final class Loops {
    /** Longer loops are left alone, which keeps the work on a deep nest linear. */
    private static final int MAX_BLOCKS = 1024;

    private Loops() {}

    public static List<Loop> innerFirst(Function function) {
        List<Loop> loops = new ArrayList<>();
        for (Block block : function.blocks().reversed()) {
            Loop loop = block.loop();
            if (loop != null && loop.header() == block && loop.end() - block.index() <= MAX_BLOCKS) {
                loops.add(loop);
            }
        }
        return loops;
    }

    public static List<Block> blocksOf(Loop loop) {
        return List.copyOf(
                loop.header().function().blocks().subList(loop.header().index(), loop.end()));
    }

    public static Block latchOf(Loop loop) {
        Block header = loop.header();
        return header.predecessor(loop.contains(header.predecessor(0)) ? 0 : 1);
    }

    public static boolean isExiting(Block block, Loop loop) {
        for (Block successor : block.successors()) {
            if (!loop.contains(successor)) {
                return true;
            }
        }
        return false;
    }
}
