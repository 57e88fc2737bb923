package wavesmith.compiler.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Function;
import wavesmith.isa.Target;

class LiveBlocksTest {
    /** Forward edges of any length, and then back edges to dominators, which keep it reducible. */
    private static Function randomGraph(Random random) {
        Function function = new Function("graph", 0, Target.named("gfx1100"));
        List<Block> blocks = function.blocks();
        for (int count = 2 + random.nextInt(60); count > 0; count--) {
            function.newBlock();
        }
        int reach = 1 + random.nextInt(6);
        for (int index = 1; index < blocks.size(); index++) {
            for (int edges = 1 + random.nextInt(2); edges > 0; edges--) {
                connect(blocks.get(Math.max(0, index - 1 - random.nextInt(reach))), blocks.get(index));
            }
        }
        ControlFlow.analyse(function);
        for (int loops = random.nextInt(20); loops > 0; loops--) {
            Block latch = blocks.get(random.nextInt(blocks.size()));
            Block header = dominatorOf(latch, random);
            if (header != function.entry()) {
                connect(latch, header);
            }
        }
        ControlFlow.analyse(function);
        return function;
    }

    private static void connect(Block from, Block to) {
        if (!from.successors().contains(to)) {
            from.addSuccessor(to);
        }
    }

    private static Block dominatorOf(Block block, Random random) {
        Block dominator = block;
        while (dominator.dominator() != null && random.nextInt(4) != 0) {
            dominator = dominator.dominator();
        }
        return dominator;
    }

    private static void walkBack(int point, Block home, BitSet live) {
        if (live.get(point)) {
            return;
        }
        live.set(point);
        Block block = home.function().blocks().get(LiveBlocks.blockIndex(point));
        if (!LiveBlocks.isEnd(point)) {
            block.predecessors().forEach(predecessor -> walkBack(LiveBlocks.end(predecessor), home, live));
        } else if (block != home) {
            walkBack(LiveBlocks.start(block), home, live);
        }
    }

    @Test
    void theRunsAreWhatAWalkThroughEveryBlockFinds() {
        Random random = new Random(1);
        int withGaps = 0;
        for (int graph = 0; graph < 2000; graph++) {
            Function function = randomGraph(random);
            LiveBlocks runs = new LiveBlocks(function);
            for (Block user : function.blocks()) {
                Block home = dominatorOf(user, random);
                BitSet expected = new BitSet();
                for (Block block : function.blocks()) {
                    if (block == user || (home.dominates(block) && random.nextInt(12) == 0)) {
                        int point =
                                block == home || random.nextBoolean() ? LiveBlocks.end(block) : LiveBlocks.start(block);
                        runs.need(point);
                        walkBack(point, home, expected);
                    }
                }
                withGaps += expected.cardinality() < expected.length() - expected.nextSetBit(0) ? 1 : 0;
                assertThat(allOf(runs, home)).as("graph %d", graph).isEqualTo(expected);
            }
        }
        assertThat(withGaps).isGreaterThan(1000);
    }

    private static BitSet allOf(LiveBlocks runs, Block home) {
        BitSet found = new BitSet();
        for (int below = Integer.MAX_VALUE; runs.nextRun(home); below = runs.low()) {
            assertThat(runs.high() + 1).as("runs fall, and do not touch").isLessThan(below);
            found.set(runs.low(), runs.high() + 1);
        }
        return found;
    }

    @Test
    void aValueThatEntersADeepNestIsOneRun() {
        Function function = new Function("nest", 0, Target.named("gfx1100"));
        int depth = 1000;
        List<Block> blocks = function.blocks();
        function.newBlock();
        for (int index = 1; index <= 2 * depth + 1; index++) {
            blocks.getLast().addSuccessor(function.newBlock());
        }
        for (int level = 1; level <= depth; level++) {
            blocks.get(2 * depth + 1 - level).addSuccessor(blocks.get(level));
        }
        ControlFlow.analyse(function);
        Block innermost = blocks.get(depth);
        assertThat(innermost.loopDepth()).isEqualTo(depth);
        LiveBlocks runs = new LiveBlocks(function);
        for (int home = 0; home < depth; home++) {
            runs.need(LiveBlocks.start(innermost));
            assertThat(runs.nextRun(blocks.get(home))).isTrue();
            assertThat(runs.low()).isEqualTo(LiveBlocks.end(blocks.get(home)));
            assertThat(runs.high()).isEqualTo(LiveBlocks.end(blocks.get(2 * depth - home)));
            assertThat(runs.nextRun(blocks.get(home))).isFalse();
        }
    }
}
