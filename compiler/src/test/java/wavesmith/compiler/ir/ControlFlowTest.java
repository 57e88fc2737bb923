package wavesmith.compiler.ir;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import wavesmith.isa.Target;

class ControlFlowTest {
    private static Function randomGraph(Random random) {
        Function function = new Function("graph", 0, Target.named("gfx1100"));
        List<Block> blocks = function.blocks();
        for (int count = 2 + random.nextInt(30); count > 0; count--) {
            function.newBlock();
        }
        for (int index = 1; index < blocks.size(); index++) {
            blocks.get(Math.max(0, index - 1 - random.nextInt(3))).addSuccessor(blocks.get(index));
        }
        for (int edges = random.nextInt(blocks.size()); edges > 0; edges--) {
            Block from = blocks.get(random.nextInt(blocks.size()));
            Block to = blocks.get(random.nextInt(1, blocks.size()));
            if (!from.successors().contains(to)) {
                from.addSuccessor(to);
            }
        }
        return function;
    }

    private static void walk(Block block, Block avoided, Set<Block> reached) {
        if (block != avoided && reached.add(block)) {
            block.successors().forEach(successor -> walk(successor, avoided, reached));
        }
    }

    @Test
    void aBlockDominatesThoseThatCannotBeReachedWithoutIt() {
        Random random = new Random(1);
        int irreducible = 0;
        for (int graph = 0; graph < 500; graph++) {
            Function function = randomGraph(random);
            ControlFlow.analyse(function);
            irreducible += ControlFlow.isReducible(function) ? 0 : 1;
            for (Block avoided : function.blocks()) {
                Set<Block> reached = new HashSet<>();
                walk(function.entry(), avoided, reached);
                assertThat(function.blocks())
                        .as("graph %d", graph)
                        .allMatch(block -> avoided.dominates(block) != reached.contains(block));
            }
        }
        assertThat(irreducible).isBetween(200, 480);
    }
}
