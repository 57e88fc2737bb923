package wavesmith.compiler.opt.memory;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.analysis.Footprint;
import wavesmith.compiler.analysis.Writes;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.opt.flow.HeadMerging;

/**
 * Replaces a load with the value that was last stored or loaded there, in one walk over the blocks. A join knows what all its
 * predecessors know, and a loop what was known before it, less what it writes. {@link DeadStores} then walks back.
 */
public final class Forwarding {
    private static final int MAX_KNOWN = 64;
    private static final int MAX_EDGES = 8;
    private static final int MAX_LOOP_BLOCKS = 128;

    private final Function function;
    private final Builder builder;
    private final Aliasing aliasing;
    private final Writes writes;
    private final DeadStores deadStores;

    /** By the index of a block. A list is never changed once its block is done, so blocks may share it. */
    private final List<List<Contents>> knownAfter = new ArrayList<>();

    private boolean hasChanged;

    private Forwarding(Function function) {
        this.function = function;
        builder = new Builder(function);
        aliasing = new Aliasing(function);
        writes = new Writes(function, aliasing);
        deadStores = new DeadStores(function);
    }

    /** Tells whether an access has gone. Control flow must be in normal form. */
    public static boolean run(Function function) {
        ControlFlow.analyse(function);
        boolean hasJoined = JoinedLoads.run(new Builder(function));
        HeadMerging.run(function);
        Forwarding pass = new Forwarding(function);
        function.blocks().forEach(pass::sweep);
        return pass.deadStores.remove() || pass.hasChanged || hasJoined;
    }

    private void sweep(Block block) {
        List<Contents> before = knownBefore(block);
        List<Contents> known = before;
        for (Node node = block.first(); node != null; node = node.next()) {
            if (node.has(Flags.READS | Flags.WRITES)) {
                known = isSameList(known, before) ? new ArrayList<>(before) : known;
                visit(node, known);
            }
        }
        knownAfter.add(known);
        deadStores.endBlock(block);
    }

    @SuppressWarnings("ReferenceEquality") // Whether they are shared is the question.
    private static boolean isSameList(List<Contents> a, List<Contents> b) {
        return a == b;
    }

    private void visit(Node node, List<Contents> known) {
        if (!Aliasing.isPlain(node)) {
            forget(known, aliasing.writtenBy(node));
            deadStores.addRead(aliasing.readBy(node));
        } else if (node.is(Op.LOAD)) {
            load(aliasing.footprintOf(node), known);
        } else {
            store(aliasing.footprintOf(node), known);
        }
    }

    private List<Contents> knownBefore(Block block) {
        Block dominator = block.dominator();
        if (dominator == null) {
            return List.of();
        }
        Loop loop = block.loop();
        if (loop != null && loop.header() == block) {
            return unchangedBy(loop, knownAfter.get(loop.preheader().index()));
        }
        return block.predecessors().size() > MAX_EDGES ? List.of() : knownOnAllEdges(block);
    }

    private List<Contents> unchangedBy(Loop loop, List<Contents> before) {
        if (before.isEmpty() || loop.end() - loop.header().index() > MAX_LOOP_BLOCKS) {
            return List.of();
        }
        List<Footprint> written =
                writes.in(function.blocks().subList(loop.header().index(), loop.end()));
        List<Contents> known = new ArrayList<>(written == null ? List.of() : before);
        for (int i = 0; written != null && i < written.size(); i++) {
            forget(known, written.get(i));
        }
        return known;
    }

    private List<Contents> knownOnAllEdges(Block join) {
        List<Contents> first = knownOnEdge(join, 0);
        boolean areSame = true;
        for (int edge = 1; edge < join.predecessors().size(); edge++) {
            areSame &= isSameList(first, knownOnEdge(join, edge));
        }
        if (areSame) {
            return first;
        }
        List<Contents> known = new ArrayList<>();
        for (Contents contents : first) {
            Contents merged = isOnAllEdges(contents, join) ? contents : merge(contents, join);
            if (merged != null) {
                known.add(merged);
            }
        }
        return known;
    }

    private List<Contents> knownOnEdge(Block join, int edge) {
        return knownAfter.get(join.predecessor(edge).index());
    }

    private boolean isOnAllEdges(Contents contents, Block join) {
        for (int edge = 1; edge < join.predecessors().size(); edge++) {
            if (!knownOnEdge(join, edge).contains(contents)) {
                return false;
            }
        }
        return true;
    }

    private @Nullable Contents merge(Contents first, Block join) {
        List<Contents> incoming = new ArrayList<>(2);
        incoming.add(first);
        for (int edge = 1; edge < join.predecessors().size(); edge++) {
            for (Contents other : knownOnEdge(join, edge)) {
                if (first.canMergeWith(other)) {
                    incoming.add(other);
                    break;
                }
            }
            if (incoming.size() == edge) {
                return null;
            }
        }
        return Contents.at(join, incoming);
    }

    private void load(Footprint load, List<Contents> known) {
        for (int i = known.size() - 1; i >= 0; i--) {
            Node value = known.get(i).valueFor(load, builder);
            if (value != null) {
                load.node().replaceWith(value);
                hasChanged = true;
                return;
            }
        }
        deadStores.addRead(load);
        remember(known, load);
    }

    private void store(Footprint store, List<Contents> known) {
        for (int i = 0; i < known.size(); i++) {
            if (known.get(i).isWrittenAgainBy(store)) {
                store.node().remove();
                hasChanged = true;
                return;
            }
        }
        forget(known, store);
        deadStores.addStore(store);
        remember(known, store);
    }

    private static void forget(List<Contents> known, @Nullable Footprint write) {
        if (write == null) {
            return;
        }
        int kept = 0;
        for (int i = 0; i < known.size(); i++) {
            if (known.get(i).survives(write)) {
                known.set(kept++, known.get(i));
            }
        }
        while (known.size() > kept) {
            known.removeLast();
        }
    }

    private static void remember(List<Contents> known, Footprint access) {
        if (known.size() == MAX_KNOWN) {
            known.removeFirst();
        }
        known.add(new Contents(access));
    }
}
