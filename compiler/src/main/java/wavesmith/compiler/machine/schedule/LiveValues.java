package wavesmith.compiler.machine.schedule;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.analysis.IntLists;
import wavesmith.compiler.analysis.LiveBlocks;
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
final class LiveValues {
    private final Function function;
    /** By node id: the uses by extracts. */
    private final int[] extracts;

    /** By the id of a tuple and then by dword, the last extract that starts there. It stands for all others of its width. */
    private final Node[][] parts;

    /** By value id: the points of {@link LiveBlocks} at which it is needed. */
    private final IntLists needs;

    private final List<Node> crossing = new ArrayList<>();
    private final long[] liveIn;
    private final IntLists deaths;
    private boolean accumulators;

    LiveValues(Function function) {
        this.function = function;
        List<Block> blocks = function.blocks();
        extracts = new int[function.nodeCount()];
        parts = new Node[function.nodeCount()][];
        needs = new IntLists(function.nodeCount());

        liveIn = new long[blocks.size() + 1];
        deaths = new IntLists(blocks.size());
        for (Block block : blocks) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (node.is(Op.EXTRACT)) {
                    extracts[node.arg(0).id()]++;
                    namePart(node);
                }
                accumulators |= node.bank() == Bank.ACCUMULATOR;
            }
        }
    }

    boolean usesAccumulators() {
        return accumulators;
    }

    /** The value that a use of this placed node keeps alive. */
    Node valueOf(Node node) {
        return node.is(Op.EXTRACT) ? valueOfPart(node) : node;
    }

    private Node valueOfPart(Node extract) {
        Node value = extract;
        while (value.is(Op.EXTRACT) && value.arg(0).isPlaced() && !fallsApart(value.arg(0))) {
            value = value.arg(0);
        }
        Node[] named = value.is(Op.EXTRACT) ? parts[value.arg(0).id()] : null;
        Node part = named == null ? null : named[(int) value.immediate()];
        return part != null && part.type().dwords() == value.type().dwords() ? part : value;
    }

    private void namePart(Node extract) {
        Node tuple = extract.arg(0);
        if (parts[tuple.id()] == null) {
            parts[tuple.id()] = new Node[Math.max(2, tuple.type().dwords())];
        }
        parts[tuple.id()][(int) extract.immediate()] = extract;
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
            case WHOLE_WAVE, VECTOR, ACCUMULATOR -> Pressure.of(function.width(value), 0);
            case SCALAR -> Pressure.of(0, function.width(value));
            case NONE, SCC -> 0;
        };
    }

    long liveIn(Block block) {
        return liveIn[block.index()];
    }

    /** The values that are live at the end of their own block. */
    List<Node> crossing() {
        return crossing;
    }

    boolean isCrossing(int value) {
        return needs.first(value) != 0;
    }

    /** By block index, the ids of the values that are live at its start and not at its end. */
    IntLists deaths() {
        return deaths;
    }

    /** Takes note that a value is needed at a point of {@link LiveBlocks} beyond its own block. */
    void need(Node value, int point) {
        int newest = needs.first(value.id());
        if (newest == 0) {
            crossing.add(value);
        }
        if (newest == 0 || needs.item(newest) != point) {
            needs.add(value.id(), point);
        }
    }

    /** Must come once, after the last {@link #need} and before any question about blocks. */
    void propagate() {
        if (crossing.isEmpty()) {
            return;
        }
        LiveBlocks live = new LiveBlocks(function);
        for (Node value : crossing) {
            for (int cursor = needs.first(value.id()); cursor != 0; cursor = needs.next(cursor)) {
                live.need(needs.item(cursor));
            }
            Block home = origin(value).block();
            long weight = weight(value);
            while (live.nextRun(home)) {
                liveIn[LiveBlocks.blockIndex(live.low() + 1)] += weight;
                liveIn[LiveBlocks.blockIndex(live.high()) + 1] -= weight;
                if (!LiveBlocks.isEnd(live.high())) {
                    deaths.add(LiveBlocks.blockIndex(live.high()), value.id());
                }
            }
        }
        for (int index = 1; index < liveIn.length; index++) {
            liveIn[index] += liveIn[index - 1];
        }
    }
}
