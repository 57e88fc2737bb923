package wavesmith.compiler.ir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Variables that can be read and written anywhere in a function, and are then turned into SSA values as in Cytron et
 * al., "Efficiently Computing Static Single Assignment Form and the Control Dependence Graph", with phis only
 * where a variable is live.
 */
public final class Variables {
    /** One variable. Until {@link #resolve}, it is the detail of the nodes that read, write and merge it. */
    public static final class Cell implements Detail {
        private final Type type;
        private final List<Block> writers = new ArrayList<>();
        /** The blocks that read it before they write it. */
        private final List<Block> readers = new ArrayList<>();

        private Node value;

        /** Whether a read may see another write than the latest in a preorder of the dominator tree. */
        private boolean isMerged;

        private Cell(Node undefined) {
            this.type = undefined.type();
            this.value = undefined;
        }

        private void assign(Node newValue, Block block, List<Overwritten> history) {
            if (isMerged) {
                history.add(new Overwritten(block, this, value));
            }
            value = newValue;
        }

        /** Most variables are written before they are read in each block, or in one block that comes before all others. */
        private boolean needsMerging() {
            for (int i = 0; i < readers.size(); i++) {
                Block reader = readers.get(i);
                if (writers.size() != 1
                        || writers.getFirst() == reader
                        || !writers.getFirst().dominates(reader)) {
                    return true;
                }
            }
            return false;
        }
    }

    private record Overwritten(Block block, Cell cell, Node value) {}

    private final Function function;
    private final Builder builder;
    private final List<Cell> cells = new ArrayList<>();

    /** The reads and writes. {@link #resolve} puts them in the order of the blocks, so that renaming need not walk past other nodes. */
    private final List<Node> accesses = new ArrayList<>();

    public Variables(Builder builder) {
        this.function = builder.function();
        this.builder = builder;
    }

    public Cell add(Type type) {
        cells.add(new Cell(function.undef(type)));
        return cells.getLast();
    }

    public Node read(Cell cell) {
        accesses.add(builder.withDetail(Op.LOAD, cell.type, cell));
        return accesses.getLast();
    }

    public void write(Cell cell, Node value) {
        accesses.add(builder.withDetail(Op.STORE, Type.VOID, cell, value));
    }

    /** Makes a load or store one of the variable. */
    public void redirect(Node access, Cell cell) {
        access.become(access.op(), access.is(Op.LOAD) ? Node.NO_ARGUMENTS : new Node[] {access.arg(1)});
        access.setDetail(cell);
        accesses.add(access);
    }

    /** Must be told of each copy of a node that may be a read or a write. */
    public void adopt(Node copy) {
        if (cellOf(copy) != null) {
            accesses.add(copy);
        }
    }

    private static @Nullable Cell cellOf(Node node) {
        return (node.is(Op.LOAD) || node.is(Op.STORE)) && node.detail() instanceof Cell cell ? cell : null;
    }

    public void resolve() {
        ControlFlow.analyse(function);
        int[] starts = sortAccesses();
        for (Cell cell : cells) {
            cell.isMerged = cell.needsMerging();
        }
        cells.removeIf(cell -> !cell.isMerged);
        List<Node> phis = cells.isEmpty() ? List.of() : placePhis();
        List<Overwritten> history = new ArrayList<>();
        for (Block block : dominatorPreorder()) {
            while (!history.isEmpty() && !history.getLast().block().dominates(block)) {
                Overwritten undone = history.removeLast();
                undone.cell().value = undone.value();
            }
            rename(block, starts[block.index()], starts[block.index() + 1], history);
        }
        for (Node phi : phis) {
            phi.setDetail(null);
        }
        for (Block block : function.blocks()) {
            Edges.dropTrivialPhis(block);
        }
    }

    /** Gives the position at which each block's accesses start. */
    private int[] sortAccesses() {
        int[] starts = new int[function.blocks().size() + 1];
        for (int i = 0; i < accesses.size(); i++) {
            if (accesses.get(i).isPlaced()) {
                starts[accesses.get(i).block().index() + 1]++;
            }
        }
        accesses.clear();
        for (int index = 0; index < starts.length - 1; index++) {
            Block block = function.blocks().get(index);
            starts[index + 1] += starts[index];
            for (Node node = block.first(); node != null && accesses.size() < starts[index + 1]; node = node.next()) {
                Cell cell = cellOf(node);
                if (cell != null) {
                    accesses.add(node);
                    if (cell.writers.isEmpty() || cell.writers.getLast() != block) {
                        (node.is(Op.STORE) ? cell.writers : cell.readers).add(block);
                    }
                }
            }
        }
        return starts;
    }

    /** Puts the cell at the index of each block at whose start it is live. */
    private static void markLive(Cell cell, @Nullable Cell[] live, Cell[] written) {
        for (Block writer : cell.writers) {
            written[writer.index()] = cell;
        }
        while (!cell.readers.isEmpty()) {
            Block block = cell.readers.removeLast();
            if (live[block.index()] != cell) {
                live[block.index()] = cell;
                for (int edge = 0; edge < block.predecessors().size(); edge++) {
                    Block predecessor = block.predecessor(edge);
                    if (written[predecessor.index()] != cell && live[predecessor.index()] != cell) {
                        cell.readers.add(predecessor);
                    }
                }
            }
        }
    }

    private List<List<Block>> dominanceFrontiers() {
        List<List<Block>> frontiers =
                new ArrayList<>(Collections.nCopies(function.blocks().size(), List.of()));
        for (Block join : function.blocks()) {
            for (Block predecessor : join.predecessors()) {
                for (Block up = predecessor; up != null && up != join.dominator(); up = up.dominator()) {
                    List<Block> frontier = frontiers.get(up.index());
                    if (frontier.isEmpty()) {
                        frontier = new ArrayList<>(2);
                        frontiers.set(up.index(), frontier);
                    } else if (frontier.getLast() == join) {
                        break;
                    }
                    frontier.add(join);
                }
            }
        }
        return frontiers;
    }

    private List<Node> placePhis() {
        List<List<Block>> frontiers = dominanceFrontiers();
        @Nullable Cell[] live = new Cell[frontiers.size()];
        Cell[] written = new Cell[frontiers.size()];
        List<Node> phis = new ArrayList<>();
        for (Cell cell : cells) {
            markLive(cell, live, written);
            while (!cell.writers.isEmpty()) {
                for (Block join : frontiers.get(cell.writers.removeLast().index())) {
                    if (live[join.index()] == cell) {
                        live[join.index()] = null;
                        Node[] undefined = new Node[join.predecessors().size()];
                        Arrays.fill(undefined, cell.value);
                        phis.add(builder.phi(join, cell.type, undefined));
                        phis.getLast().setDetail(cell);
                        cell.writers.add(join);
                    }
                }
            }
        }
        return phis;
    }

    private Block[] dominatorPreorder() {
        Block[] order = new Block[function.blocks().size()];
        for (Block block : function.blocks()) {
            order[block.dominanceNumber()] = block;
        }
        return order;
    }

    private void rename(Block block, int start, int end, List<Overwritten> history) {
        for (Node phi = block.first();
                phi != null && phi.is(Op.PHI) && phi.detail() instanceof Cell cell;
                phi = phi.next()) {
            cell.assign(phi, block, history);
        }
        for (int i = start; i < end; i++) {
            Node access = accesses.get(i);
            Cell cell = access.detail(Cell.class);
            if (access.is(Op.LOAD)) {
                access.replaceWith(cell.value);
            } else {
                cell.assign(access.arg(0), block, history);
                access.remove();
            }
        }
        for (int edge = 0; edge < block.successors().size(); edge++) {
            Block successor = block.successor(edge);
            for (Node phi = successor.first();
                    phi != null && phi.detail() instanceof Cell cell && phi.is(Op.PHI);
                    phi = phi.next()) {
                phi.setArg(successor.edgeFrom(block), cell.value);
            }
        }
    }
}
