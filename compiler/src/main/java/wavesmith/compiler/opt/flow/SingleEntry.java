package wavesmith.compiler.opt.flow;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Edges;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Type;

/**
 * Gives each cycle with several entries a single one, without copying code: every edge to an entry goes to a new header
 * instead, which branches on by flags that tell where the edge led. Cycles are found from the outside in, as in
 * Steensgaard, "Sequentializing Program Dependence Graphs for Irreducible Programs". Every definition still dominates
 * its uses afterwards, since each entry could be reached from outside the cycle already.
 */
final class SingleEntry {
    private final Function function;
    private final Deque<List<Block>> regions = new ArrayDeque<>();

    private SingleEntry(Function function) {
        this.function = function;
    }

    static void run(Function function) {
        SingleEntry pass = new SingleEntry(function);
        pass.regions.add(List.copyOf(function.blocks()));
        while (!pass.regions.isEmpty()) {
            for (List<Block> cycle : cycles(pass.regions.remove())) {
                pass.open(cycle);
            }
        }
    }

    private static BitSet setOf(List<Block> blocks) {
        BitSet set = new BitSet();
        for (Block block : blocks) {
            set.set(block.id());
        }
        return set;
    }

    /** The strongly connected components of more than one block, by Kosaraju's two searches. */
    private static List<List<Block>> cycles(List<Block> region) {
        BitSet unassigned = setOf(region);
        List<List<Block>> cycles = new ArrayList<>();
        for (Block root : postorder(region).reversed()) {
            if (!unassigned.get(root.id())) {
                continue;
            }
            unassigned.clear(root.id());
            List<Block> component = new ArrayList<>(List.of(root));
            for (int i = 0; i < component.size(); i++) {
                for (Block predecessor : component.get(i).predecessors()) {
                    if (unassigned.get(predecessor.id())) {
                        unassigned.clear(predecessor.id());
                        component.add(predecessor);
                    }
                }
            }
            if (component.size() > 1) {
                cycles.add(component);
            }
        }
        return cycles;
    }

    private static List<Block> postorder(List<Block> region) {
        BitSet unvisited = setOf(region);
        List<Block> order = new ArrayList<>();
        List<Block> path = new ArrayList<>();
        for (Block root : region) {
            if (unvisited.get(root.id())) {
                unvisited.clear(root.id());
                path.add(root);
            }
            while (!path.isEmpty()) {
                int depth = path.size();
                for (Block successor : path.getLast().successors()) {
                    if (path.size() == depth && unvisited.get(successor.id())) {
                        unvisited.clear(successor.id());
                        path.add(successor);
                    }
                }
                if (path.size() == depth) {
                    order.add(path.removeLast());
                }
            }
        }
        return order;
    }

    /** Makes a cycle a natural loop, and queues what is left of it without its entries. */
    private void open(List<Block> cycle) {
        BitSet members = setOf(cycle);
        List<Block> entries = new ArrayList<>();
        List<Block> inner = new ArrayList<>();
        for (Block block : cycle) {
            boolean isEntry = false;
            for (Block predecessor : block.predecessors()) {
                isEntry |= !members.get(predecessor.id());
            }
            (isEntry ? entries : inner).add(block);
        }
        if (entries.size() > 1) {
            dispatch(entries);
        }
        regions.add(inner);
    }

    private void dispatch(List<Block> entries) {
        Block header = function.newBlock();
        int[] firstEdges = new int[entries.size() + 1];
        for (int i = 0; i < entries.size(); i++) {
            divert(entries.get(i), header);
            firstEdges[i + 1] = header.predecessors().size();
        }
        Builder builder = new Builder(function);
        builder.setLocation(entries.getFirst().terminator().location());
        Block test = header;
        for (int i = 0; i < entries.size(); i++) {
            for (Node phi : Edges.phis(entries.get(i))) {
                Node[] values = filled(header, function.undef(phi.type()));
                System.arraycopy(phi.args(), 0, values, firstEdges[i], phi.argCount());
                phi.setArgs(values);
                header.prepend(phi);
            }
            if (i + 1 < entries.size()) {
                Node[] flags = filled(header, builder.bool(false));
                Arrays.fill(flags, firstEdges[i], firstEdges[i + 1], builder.bool(true));
                Block otherwise = i + 2 < entries.size() ? function.newBlock() : entries.getLast();
                builder.atEnd(test);
                builder.branch(builder.phi(header, Type.I1, flags), entries.get(i), otherwise);
                test = otherwise;
            }
        }
    }

    /** Moves an entry's incoming edges to the header, in their order. */
    private static void divert(Block entry, Block header) {
        for (int i = 0; i < entry.predecessors().size(); i++) {
            Block source = entry.predecessor(i);
            if (source.successors().contains(header)) {
                source = source.splitEdge(source.successors().indexOf(entry));
            }
            source.successors().set(source.successors().indexOf(entry), header);
            header.predecessors().add(source);
        }
        entry.predecessors().clear();
    }

    private static Node[] filled(Block header, Node value) {
        Node[] values = new Node[header.predecessors().size()];
        Arrays.fill(values, value);
        return values;
    }
}
