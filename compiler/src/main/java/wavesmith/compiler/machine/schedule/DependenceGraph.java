package wavesmith.compiler.machine.schedule;

import java.util.List;
import wavesmith.compiler.analysis.IntLists;
import wavesmith.compiler.analysis.Ints;
import wavesmith.compiler.analysis.LiveBlocks;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * The units of scheduling in a function, with the order that they must keep and the registers that they take and free.
 *
 * <p>A unit is a node with whatever is glued to it: its results and extracts, and the readers of its SCC. The units of a
 * block have consecutive numbers in their input order. The first, which holds the phis, and the last, which holds the
 * terminator, stay where they are.
 */
final class DependenceGraph {
    private final LiveValues values;

    private static final int KINDS = UnitKind.values().length;

    private final int[] firstUnits;
    /** For each block, how many units it has of each kind. */
    private final int[] counts;

    /** By block. */
    private final boolean[] hasGroups;

    private final BarrierOrder barriers = new BarrierOrder(this);

    private int units;
    private final UnitKind[] kinds;
    /** What is live after a unit and was not before it, leaving aside what it frees. */
    private final long[] births;
    /** By block: the births of all its units. */
    private final long[] blockBirths;
    // A unit's nodes, as a list linked through node ids.
    private final Node[] firstNodes;
    private final Node[] lastNodes;
    private final Node[] followers;
    private final int[] unitOf;

    // Each unit's predecessors and the values that it may free lie from its start to the next unit's.
    private final int[] edgeStarts;
    private final Ints edges;
    private final int[] useStarts;
    private final Ints uses;

    // By value id.
    private final long[] weights;

    private final int[] makers;
    private final int[] lastUser;
    /** For a value that crosses an edge: one more than the index of the latest block in which it dies. */
    private final int[] diesIn;

    DependenceGraph(Function function, LiveValues values) {
        this.values = values;
        List<Block> blocks = function.blocks();
        int nodes = function.nodeCount();
        int most = nodes + blocks.size() + 1;
        firstUnits = new int[blocks.size() + 1];
        counts = new int[blocks.size() * KINDS];
        hasGroups = new boolean[blocks.size()];
        kinds = new UnitKind[most];
        births = new long[most];
        blockBirths = new long[blocks.size()];
        firstNodes = new Node[most];
        lastNodes = new Node[most];
        edgeStarts = new int[most];
        useStarts = new int[most];
        followers = new Node[nodes];
        unitOf = new int[nodes];
        edges = new Ints(nodes + nodes / 2);
        uses = new Ints(nodes + nodes / 2);
        weights = new long[nodes];

        makers = new int[nodes];
        lastUser = new int[nodes];
        diesIn = new int[nodes];
        EffectOrder effects = new EffectOrder(this);
        for (Block block : blocks) {
            add(block, effects);
        }
        values.propagate();
        for (Node value : values.crossing()) {
            bear(value);
        }
        int kept = 0;
        for (Block block : blocks) {
            kept = keepDyingUses(block, kept);
        }
        useStarts[units] = kept;
    }

    int units() {
        return units;
    }

    int valueIds() {
        return weights.length;
    }

    /** The unit of a block's phis, whose births include all that is live at the block's start. */
    int head(Block block) {
        return firstUnits[block.index()];
    }

    int tail(Block block) {
        return firstUnits[block.index() + 1] - 1;
    }

    int count(Block block, UnitKind kind) {
        return counts[block.index() * KINDS + kind.ordinal()];
    }

    boolean hasProducts() {
        for (int index = UnitKind.MATRIX.ordinal(); index < counts.length; index += KINDS) {
            if (counts[index] > 0) {
                return true;
            }
        }
        return false;
    }

    boolean hasGroups(Block block) {
        return hasGroups[block.index()];
    }

    /** The unit at whose place a node comes into being. */
    int unitOf(Node node) {
        return unitOf[node.id()];
    }

    /** Whether the last block in which a value dies is the one from {@code head} to {@code tail}. */
    boolean dies(Node value, int head, int tail) {
        return lastUser[value.id()] > head && lastUser[value.id()] <= tail;
    }

    UnitKind kind(int unit) {
        return kinds[unit];
    }

    Node node(int unit) {
        return firstNodes[unit];
    }

    long births(int unit) {
        return births[unit];
    }

    /** Whether a block stays within a limit in any order, even if nothing dies in it. */
    boolean alwaysFits(Block block, long limit) {
        return Pressure.excess(blockBirths[block.index()], limit) == 0;
    }

    int firstEdge(int unit) {
        return edgeStarts[unit];
    }

    int endEdge(int unit) {
        return edgeStarts[unit + 1];
    }

    int predecessor(int edge) {
        return edges.get(edge) >> 2;
    }

    /** The bank of the value that passes along an edge; {@link Bank#NONE} for one that only orders. */
    Bank carried(int edge) {
        int bits = edges.get(edge) & 3;
        return bits == 0 ? Bank.NONE : bits == 1 ? Bank.SCALAR : Bank.VECTOR;
    }

    int firstUse(int unit) {
        return useStarts[unit];
    }

    int endUse(int unit) {
        return useStarts[unit + 1];
    }

    /** The id of a value that dies in the block of its use. */
    int usedValue(int use) {
        return uses.get(use);
    }

    long weight(int value) {
        return weights[value];
    }

    /** The unit that makes a value, which may be in another block. */
    int maker(int value) {
        return makers[value];
    }

    /** Makes the newest unit follow another. */
    void order(int predecessor) {
        if (predecessor != units - 1) {
            edges.add(predecessor << 2);
        }
    }

    /** Relinks the nodes of a block, with the units between its head and its tail in this order. */
    void apply(Block block, int[] order) {
        Node position = block.first();
        for (int index = head(block), tail = tail(block); index <= tail; index++) {
            for (Node node = firstNodes[order[index]]; node != null; node = followers[node.id()]) {
                if (node == position) {
                    position = node.next();
                } else {
                    block.insertBefore(position, node);
                }
            }
        }
    }

    private void add(Block block, EffectOrder effects) {
        int head = open(UnitKind.FIXED);
        effects.startBlock(head);
        barriers.startBlock(head);
        Node body = block.afterPhis();
        Node node = block.first();
        for (; node != null && node != body; node = node.next()) {
            attach(node, head);
            if (node.is(Op.PHI)) {
                needOnEdges(node, block);
            }
        }
        for (int sccReaders = 0; node != null; node = node.next()) {
            if (node.is(Op.RESULT)) {
                attach(node, unitOf[node.arg(0).id()]);
            } else if (node.is(Op.EXTRACT)) {
                Node tuple = node.arg(0);
                attach(node, tuple.isPlaced() && tuple.block() == block ? unitOf[tuple.id()] : head);
            } else {
                int unit = sccReaders > 0 ? units - 1 : open(UnitKind.of(node));
                counts[block.index() * KINDS + kinds[unit].ordinal()]++;
                attach(node, unit);
                sccReaders -= readArguments(node, unit, block, head);
                if (!Directives.isDirective(node)) {
                    effects.add(node, unit);
                    barriers.addInstruction(unit);
                } else if (Directives.isGroup(node)) {
                    hasGroups[block.index()] = true;
                } else {
                    barriers.addBarrier(unit, Directives.mask(node));
                }
            }
            sccReaders += node.bank() == Bank.SCC ? node.uses() : 0;
        }
        kinds[units - 1] = UnitKind.FIXED;
        firstUnits[block.index() + 1] = units;
        edgeStarts[units] = edges.size();
        useStarts[units] = uses.size();
    }

    private int open(UnitKind kind) {
        kinds[units] = kind;
        edgeStarts[units] = edges.size();
        useStarts[units] = uses.size();
        return units++;
    }

    private void attach(Node node, int unit) {
        unitOf[node.id()] = unit;
        if (firstNodes[unit] == null) {
            firstNodes[unit] = node;
        } else {
            followers[lastNodes[unit].id()] = node;
        }
        lastNodes[unit] = node;
    }

    /** Returns how many of the arguments are SCC. */
    private int readArguments(Node node, int unit, Block block, int head) {
        int scc = 0;
        for (int i = 0; i < node.argCount(); i++) {
            Node argument = node.arg(i);
            if (!argument.isPlaced()) {
                continue;
            }
            if (argument.bank() == Bank.SCC) {
                scc++;
                continue;
            }
            int source = argument.block() == block ? unitOf[argument.id()] : head;
            if (source == unit) {
                continue;
            }
            Node value = values.valueOf(argument);
            if (source != head) {
                edges.add(source << 2 | (argument.bank() == Bank.SCALAR ? 1 : 2));
            } else if (LiveValues.origin(argument).block() != block) {
                values.need(value, LiveBlocks.start(block));
            }
            bear(value);
            uses.add(value.id());
        }
        return scc;
    }

    private void needOnEdges(Node phi, Block block) {
        for (int i = 0; i < phi.argCount(); i++) {
            if (phi.arg(i).isPlaced()) {
                values.need(values.valueOf(phi.arg(i)), LiveBlocks.end(block.predecessor(i)));
            }
        }
    }

    /** Enters what is live into a block, and drops the uses of what is live out of it. Counts on from {@code keptBefore}. */
    private int keepDyingUses(Block block, int keptBefore) {
        int mark = block.index() + 1;
        births[head(block)] += values.liveIn(block);
        blockBirths[block.index()] += values.liveIn(block);
        IntLists deaths = values.deaths();
        for (int cursor = deaths.first(block.index()); cursor != 0; cursor = deaths.next(cursor)) {
            diesIn[deaths.item(cursor)] = mark;
        }
        int kept = keptBefore;
        for (int unit = head(block), tail = tail(block); unit <= tail; unit++) {
            int use = useStarts[unit];
            useStarts[unit] = kept;
            for (; use < useStarts[unit + 1]; use++) {
                int value = uses.get(use);
                if (lastUser[value] != unit && (!values.isCrossing(value) || diesIn[value] == mark)) {
                    lastUser[value] = unit;
                    uses.set(kept++, value);
                }
            }
        }
        return kept;
    }

    /** Charges a value to the unit that makes it. Values that no other unit needs are never charged. */
    private void bear(Node value) {
        if (weights[value.id()] == 0) {
            weights[value.id()] = values.weight(value);
            Node origin = LiveValues.origin(value);
            makers[value.id()] = unitOf[origin.id()];
            births[makers[value.id()]] += weights[value.id()];
            blockBirths[origin.block().index()] += weights[value.id()];
        }
    }
}
