package wavesmith.compiler.simplify;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;

/** The parts of loops in normal form. */
final class Loops {
    private Loops() {}

    static List<Loop> innerFirst(Function function) {
        List<Loop> loops = new ArrayList<>();
        for (Block block : function.blocks().reversed()) {
            if (block.isLoopHeader()) {
                loops.add(Objects.requireNonNull(block.loop()));
            }
        }
        return loops;
    }

    static List<Block> blocksOf(Loop loop) {
        return List.copyOf(
                loop.header().function().blocks().subList(loop.header().index(), loop.end()));
    }

    static Block latchOf(Loop loop) {
        Block header = loop.header();
        return header.predecessor(loop.contains(header.predecessor(0)) ? 0 : 1);
    }

    static boolean isExiting(Block block, Loop loop) {
        for (Block successor : block.successors()) {
            if (!loop.contains(successor)) {
                return true;
            }
        }
        return false;
    }
}
