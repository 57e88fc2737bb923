package wavesmith.compiler.ir;

import java.util.Arrays;
import java.util.List;

/**
 * Finds the dominators of a graph whose cycles have several entries, where iterating can take a round for each block.
 * It is the simple variant in Lengauer and Tarjan, "A Fast Algorithm for Finding Dominators in a Flowgraph". All arrays
 * but the result go by the order in which a depth-first search meets the blocks.
 */
final class IrreducibleDominators {
    private static final int NONE = -1;

    private final Block[] preorder;
    private final int[] parents;
    private final int[] semis;

    /** The forest of finished blocks, with the block of least semidominator on the path that each link has replaced. */
    private final int[] ancestors;

    private final int[] labels;
    private final int[] path;

    private IrreducibleDominators(int count) {
        preorder = new Block[count];
        parents = new int[count];
        semis = new int[count];
        ancestors = filled(count);
        labels = new int[count];
        path = new int[count];
        Arrays.setAll(semis, i -> i);
        Arrays.setAll(labels, i -> i);
    }

    /** By index, the index of each block's immediate dominator. All blocks must be reachable from the first. */
    static int[] of(List<Block> blocks) {
        IrreducibleDominators search = new IrreducibleDominators(blocks.size());
        int[] dominators = search.solve(search.number(blocks.getFirst()));
        int[] byIndex = new int[blocks.size()];
        for (int i = 0; i < byIndex.length; i++) {
            byIndex[search.preorder[i].index()] = search.preorder[dominators[i]].index();
        }
        return byIndex;
    }

    private static int[] filled(int count) {
        int[] values = new int[count];
        Arrays.fill(values, NONE);
        return values;
    }

    /** Gives each block's number, by index. */
    private int[] number(Block entry) {
        int[] numbers = filled(preorder.length);
        int[] followed = new int[preorder.length];
        preorder[0] = entry;
        numbers[entry.index()] = 0;
        for (int at = 0, count = 1; count < preorder.length; ) {
            if (followed[at] == preorder[at].successors().size()) {
                at = parents[at];
                continue;
            }
            Block next = preorder[at].successor(followed[at]++);
            if (numbers[next.index()] == NONE) {
                numbers[next.index()] = count;
                preorder[count] = next;
                parents[count] = at;
                at = count++;
            }
        }
        return numbers;
    }

    private int[] solve(int[] numbers) {
        int[] dominators = new int[preorder.length];
        int[] buckets = filled(preorder.length);
        int[] nextInBucket = new int[preorder.length];
        for (int block = preorder.length - 1; block > 0; block--) {
            for (Block predecessor : preorder[block].predecessors()) {
                semis[block] = Math.min(semis[block], semis[least(numbers[predecessor.index()])]);
            }
            nextInBucket[block] = buckets[semis[block]];
            buckets[semis[block]] = block;
            int parent = parents[block];
            ancestors[block] = parent;
            for (int waiting = buckets[parent]; waiting != NONE; waiting = nextInBucket[waiting]) {
                int least = least(waiting);
                dominators[waiting] = semis[least] < semis[waiting] ? least : parent;
            }
            buckets[parent] = NONE;
        }
        for (int block = 1; block < dominators.length; block++) {
            if (dominators[block] != semis[block]) {
                dominators[block] = dominators[dominators[block]];
            }
        }
        return dominators;
    }

    /** The block of least semidominator on the way up to the root of its tree, which is left out. Shortens the way. */
    private int least(int block) {
        int depth = 0;
        for (int at = block; ancestors[at] != NONE && ancestors[ancestors[at]] != NONE; at = ancestors[at]) {
            path[depth++] = at;
        }
        while (depth > 0) {
            int at = path[--depth];
            int above = ancestors[at];
            labels[at] = semis[labels[above]] < semis[labels[at]] ? labels[above] : labels[at];
            ancestors[at] = ancestors[above];
        }
        return labels[block];
    }
}
