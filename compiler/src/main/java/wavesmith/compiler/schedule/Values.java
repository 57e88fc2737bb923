package wavesmith.compiler.schedule;

import java.util.List;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * The values that take up registers, and the blocks across whose edges they are live.
 *
 * <p>An extract only names a part. If a tuple is used through extracts alone, each is a value of its own, which comes
 * into being with the tuple; otherwise a use of an extract is a use of its tuple.
 */
final class Values {
    private final Function function;
    /** By node id: the uses by extracts. */
    private final int[] extracts;
    /** By value id: the blocks that need it at their start, as indices, or at their end, as complements of those. */
    private final IntLists needs;

    private final Node[] crossing;
    private int crossingCount;
    private final long[] liveIn;
    private final IntLists liveOut;
    private boolean accumulators;

    Values(Function function) {
        this.function = function;
        List<Block> blocks = function.blocks();
        extracts = new int[function.nodeCount()];
        needs = new IntLists(function.nodeCount());
        crossing = new Node[function.nodeCount()];
        liveIn = new long[blocks.size()];
        liveOut = new IntLists(blocks.size());
        for (Block block : blocks) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (node.is(Op.EXTRACT)) {
                    extracts[node.arg(0).id()]++;
                }
                accumulators |= node.bank() == Bank.ACCUMULATOR;
            }
        }
        if (blocks.size() > 1) {
            blocks.forEach(this::collectNeeds);
            propagate();
        }
    }

    boolean usesAccumulators() {
        return accumulators;
    }

    /** The value that a use of this placed node keeps alive. */
    Node valueOf(Node node) {
        Node value = node;
        while (value.is(Op.EXTRACT) && value.arg(0).isPlaced() && !fallsApart(value.arg(0))) {
            value = value.arg(0);
        }
        return value;
    }

    private boolean fallsApart(Node tuple) {
        return extracts[tuple.id()] == tuple.uses() && !tuple.is(Op.EXTRACT);
    }

    /** The node whose execution brings a value into being. */
    static Node origin(Node value) {
        Node origin = value;
        while (origin.is(Op.EXTRACT) && origin.arg(0).isPlaced()) {
            origin = origin.arg(0);
        }
        return origin;
    }

    long weight(Node value) {
        return switch (value.bank()) {
            case VECTOR, ACCUMULATOR -> Pressure.of(function.width(value), 0);
            case SCALAR -> Pressure.of(0, function.width(value));
            case NONE, SCC -> 0;
        };
    }

    long liveIn(Block block) {
        return liveIn[block.index()];
    }

    /** By block index, the values that are live at its end, as arguments for {@link #crossing}. */
    IntLists liveOut() {
        return liveOut;
    }

    Node crossing(int number) {
        return crossing[number];
    }

    private void collectNeeds(Block block) {
        for (Node node = block.first(); node != null; node = node.next()) {
            if (node.is(Op.EXTRACT) || node.is(Op.RESULT)) {
                continue;
            }
            for (int i = 0; i < node.argCount(); i++) {
                Node argument = node.arg(i);
                if (!argument.isPlaced()) {
                    continue;
                }
                if (node.is(Op.PHI)) {
                    need(valueOf(argument), ~block.predecessor(i).index());
                } else if (origin(argument).block() != block) {
                    need(valueOf(argument), block.index());
                }
            }
        }
    }

    private void need(Node value, int place) {
        int newest = needs.first(value.id());
        if (newest == 0) {
            crossing[crossingCount++] = value;
        }
        if (newest == 0 || needs.item(newest) != place) {
            needs.add(value.id(), place);
        }
    }

    /** Walks back from each use to the definition, as in Brandner et al., "Computing Liveness Sets for SSA-Form Programs". */
    private void propagate() {
        List<Block> blocks = function.blocks();
        // For each block, one more than the number of the last value found live at its start and at its end.
        int[] seenIn = new int[blocks.size()];
        int[] seenOut = new int[blocks.size()];
        Ints work = new Ints(16);
        for (int number = 0; number < crossingCount; number++) {
            Node value = crossing[number];
            int home = origin(value).block().index();
            long weight = weight(value);
            for (int cursor = needs.first(value.id()); cursor != 0; cursor = needs.next(cursor)) {
                work.add(needs.item(cursor));
            }
            while (!work.isEmpty()) {
                int place = work.pop();
                int index = place < 0 ? ~place : place;
                if (place < 0 && seenOut[index] <= number) {
                    seenOut[index] = number + 1;
                    liveOut.add(index, number);
                }
                if (index != home && seenIn[index] <= number) {
                    seenIn[index] = number + 1;
                    liveIn[index] += weight;
                    List<Block> predecessors = blocks.get(index).predecessors();
                    for (int i = 0; i < predecessors.size(); i++) {
                        work.add(~predecessors.get(i).index());
                    }
                }
            }
        }
    }
}
