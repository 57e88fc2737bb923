package wavesmith.compiler.opt.flow;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.analysis.StrongComponents;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Edges;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/**
 * Gives each cycle with several entries a single one, without copying code.
 *
 * <p>Let each block stand for all that it dominates. A graph is then irreducible exactly where siblings in the dominator
 * tree form a cycle. Each strong component of siblings gets one new header, which takes over the edges that enter the
 * component or lead back in it, and branches on by a number that tells where the edge led. No edge is moved twice, and
 * natural loops stay as they are. Siblings see none of each other's values, so every definition still dominates its uses.
 */
final class SingleEntry {
    private final Function function;
    private final Builder builder;
    private final Block header;

    /** The blocks that the header leads to. */
    private final List<Block> entries;

    /** For each entry, the first of the header's edges that led to it; then the number of all. */
    private final int[] firstEdges;

    private SingleEntry(Function function, List<Block> entries) {
        this.function = function;
        this.builder = new Builder(function);
        this.header = function.newBlock();
        this.entries = entries;
        this.firstEdges = new int[entries.size() + 1];
        builder.setLocation(entries.getFirst().terminator().location());
    }

    /** The function must be analysed. */
    static void run(Function function) {
        List<Block> blocks = List.copyOf(function.blocks());
        int[][] sources = siblingSources(blocks);
        boolean[] isMember = new boolean[blocks.size()];
        for (int[] component : StrongComponents.of(sources)) {
            if (component.length == 1) {
                continue;
            }
            Arrays.sort(component);
            List<Block> entries = new ArrayList<>();
            // Only earlier members are marked, so an edge that leads back looks like one from outside.
            for (int member : component) {
                isMember[member] = true;
                boolean isEntry = false;
                for (int source : sources[member]) {
                    isEntry |= !isMember[source];
                }
                if (isEntry) {
                    entries.add(blocks.get(member));
                }
            }
            for (int member : component) {
                isMember[member] = false;
            }
            new SingleEntry(function, entries).build();
        }
    }

    /** For each edge into each block: the block's dominator if it starts there, or else that one's child above its start. */
    private static int[][] siblingSources(List<Block> blocks) {
        int[][] sources = new int[blocks.size()][];
        int[] depths = new int[blocks.size()];
        int[] firstChildren = new int[blocks.size()];
        int[] nextSiblings = new int[blocks.size()];
        for (Block block : blocks) {
            sources[block.index()] = new int[block.predecessors().size()];
            Block parent = block.dominator();
            if (parent != null) {
                depths[block.index()] = depths[parent.index()] + 1;
                nextSiblings[block.index()] = firstChildren[parent.index()];
                firstChildren[parent.index()] = block.index();
            }
        }
        int[] path = new int[blocks.size()];
        List<Block> work = new ArrayList<>(List.of(blocks.getFirst()));
        while (!work.isEmpty()) {
            Block block = work.removeLast();
            int depth = depths[block.index()];
            path[depth] = block.index();
            for (Block target : block.successors()) {
                sources[target.index()][target.edgeFrom(block)] = path[Math.min(depth, depths[target.index()])];
            }
            for (int child = firstChildren[block.index()]; child != 0; child = nextSiblings[child]) {
                work.add(blocks.get(child));
            }
        }
        return sources;
    }

    private void build() {
        List<boolean[]> moved = new ArrayList<>();
        for (int i = 0; i < entries.size(); i++) {
            moved.add(divert(entries.get(i)));
            firstEdges[i + 1] = header.predecessors().size();
        }
        Node[] numbers = new Node[header.predecessors().size()];
        for (int i = 0; i < entries.size(); i++) {
            Arrays.fill(numbers, firstEdges[i], firstEdges[i + 1], builder.i32(i));
        }
        dispatch(header, builder.phi(header, Type.I32, numbers), 0, entries.size());
        Map<Type, List<Node>> carriers = new HashMap<>();
        for (int i = 0; i < entries.size(); i++) {
            carryPhis(i, moved.get(i), carriers);
        }
    }

    /** Moves an entry's edges to the header, in their order, apart from those of its own loop. Tells which it moved. */
    private boolean[] divert(Block entry) {
        boolean[] isMoved = new boolean[entry.predecessors().size()];
        List<Block> kept = new ArrayList<>();
        for (int i = 0; i < isMoved.length; i++) {
            Block source = entry.predecessor(i);
            isMoved[i] = !entry.dominates(source);
            if (!isMoved[i]) {
                kept.add(source);
                continue;
            }
            if (source.successors().contains(header)) {
                source = source.splitEdge(source.successors().indexOf(entry));
            }
            source.successors().set(source.successors().indexOf(entry), header);
            header.predecessors().add(source);
        }
        entry.predecessors().clear();
        entry.predecessors().addAll(kept);
        return isMoved;
    }

    /** Ends an open block with a search among two or more entries. */
    private void dispatch(Block block, Node number, int from, int to) {
        int middle = (from + to) / 2;
        Block below = middle - from == 1 ? entries.get(from) : function.newBlock();
        Block above = to - middle == 1 ? entries.get(middle) : function.newBlock();
        builder.atEnd(block);
        builder.branch(builder.compare(Op.ICMP, Predicate.ULT, number, builder.i32(middle)), below, above);
        if (middle - from > 1) {
            dispatch(below, number, from, middle);
        }
        if (to - middle > 1) {
            dispatch(above, number, middle, to);
        }
    }

    /** A lane is bound for one entry only, so all entries share the header's phis, which are listed by type. */
    private void carryPhis(int position, boolean[] isMoved, Map<Type, List<Node>> carriers) {
        Block entry = entries.get(position);
        Map<Type, Integer> used = new HashMap<>();
        for (Node phi : Edges.phis(entry)) {
            List<Node> alike = carriers.computeIfAbsent(phi.type(), _ -> new ArrayList<>());
            int slot = used.merge(phi.type(), 1, Integer::sum) - 1;
            if (slot == alike.size()) {
                Node[] unknown = new Node[header.predecessors().size()];
                Arrays.fill(unknown, function.undef(phi.type()));
                alike.add(builder.phi(header, phi.type(), unknown));
            }
            List<Node> kept = new ArrayList<>();
            for (int i = 0, edge = firstEdges[position]; i < isMoved.length; i++) {
                if (isMoved[i]) {
                    alike.get(slot).setArg(edge++, phi.arg(i));
                } else {
                    kept.add(phi.arg(i));
                }
            }
            kept.add(alike.get(slot));
            phi.setArgs(kept.toArray(new Node[0]));
        }
        Edges.dropTrivialPhis(entry);
    }
}
