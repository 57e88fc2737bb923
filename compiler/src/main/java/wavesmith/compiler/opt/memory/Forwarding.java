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
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/**
 * Replaces a load with the value that was last stored or loaded there, and drops a store that is overwritten before
 * anything can read it. What is known at the end of a block holds in those that it dominates, less what is written between.
 */
public final class Forwarding {
    private static final int MAX_KNOWN = 64;
    private static final int MAX_BLOCKS_BETWEEN = 64;

    private final Builder builder;
    private final Aliasing aliasing;
    private final Writes writes;
    private final List<List<Footprint>> knownAfter = new ArrayList<>();

    /** By the index of a block, one more than that of the last join whose search has passed it. */
    private final int[] passed;

    /** The stores of this block that nothing may have read. */
    private final List<Footprint> unread = new ArrayList<>();

    private boolean hasChanged;

    private Forwarding(Function function) {
        builder = new Builder(function);
        aliasing = new Aliasing(function);
        writes = new Writes(function, aliasing);
        passed = new int[function.blocks().size()];
    }

    /** Tells whether an access has gone. */
    public static boolean run(Function function) {
        ControlFlow.analyse(function);
        Forwarding pass = new Forwarding(function);
        function.blocks().forEach(pass::sweep);
        return pass.hasChanged;
    }

    private void sweep(Block block) {
        List<Footprint> known = knownBefore(block);
        unread.clear();
        for (Node node = block.first(); node != null; node = node.next()) {
            if (!node.has(Flags.READS | Flags.WRITES)) {
                continue;
            }
            if (!Aliasing.isPlain(node)) {
                forget(known, aliasing.writtenBy(node));
                forget(unread, aliasing.readBy(node));
            } else if (node.is(Op.LOAD)) {
                load(aliasing.footprintOf(node), known);
            } else if (node.is(Op.STORE)) {
                store(aliasing.footprintOf(node), known);
            }
        }
        knownAfter.add(known);
    }

    private List<Footprint> knownBefore(Block block) {
        Block dominator = block.dominator();
        List<Footprint> known = new ArrayList<>(dominator == null ? List.of() : knownAfter.get(dominator.index()));
        if (known.isEmpty() || block.predecessors().size() == 1) {
            return known;
        }
        List<Block> between = blocksBetween(block);
        List<Footprint> stores = between.size() > MAX_BLOCKS_BETWEEN ? null : writes.in(between);
        known.removeIf(access -> stores == null || Writes.mayChange(stores, access));
        return known;
    }

    /** The blocks on the paths to a join from its dominator, or too many. */
    private List<Block> blocksBetween(Block join) {
        List<Block> between = new ArrayList<>();
        for (int next = -1; next < between.size() && between.size() <= MAX_BLOCKS_BETWEEN; next++) {
            for (Block predecessor : (next < 0 ? join : between.get(next)).predecessors()) {
                if (predecessor != join.dominator() && passed[predecessor.index()] <= join.index()) {
                    passed[predecessor.index()] = join.index() + 1;
                    between.add(predecessor);
                }
            }
        }
        return between;
    }

    private void load(Footprint load, List<Footprint> known) {
        Node node = load.node();
        for (Footprint earlier : known) {
            Node value = earlier.isSame(load) && earlier.hasTypeOf(load) ? converted(earlier.value(), node) : null;
            if (value != null) {
                node.replaceWith(value);
                hasChanged = true;
                return;
            }
        }
        forget(unread, load);
        remember(known, load);
    }

    private void store(Footprint store, List<Footprint> known) {
        forget(known, store);
        for (int i = 0; i < unread.size(); i++) {
            if (unread.get(i).isSame(store)) {
                Node overwritten = unread.remove(i).node();
                known.removeIf(access -> access.node() == overwritten);
                overwritten.remove();
                hasChanged = true;
                break;
            }
        }
        remember(known, store);
        remember(unread, store);
    }

    private static void forget(List<Footprint> list, @Nullable Footprint touched) {
        if (touched != null && !list.isEmpty()) {
            list.removeIf(access -> Aliasing.mayOverlap(access, touched));
        }
    }

    private static void remember(List<Footprint> list, Footprint access) {
        if (list.size() == MAX_KNOWN) {
            list.removeFirst();
        }
        list.add(access);
    }

    /** The value as the type of a load, or null. */
    private @Nullable Node converted(Node value, Node load) {
        if (value.type().equals(load.type())) {
            return value;
        }
        if (!isBits(value.type()) || !isBits(load.type())) {
            return null;
        }
        builder.before(load);
        return builder.add(Op.BITCAST, load.type(), 0, value);
    }

    private static boolean isBits(Type type) {
        return !type.isAggregate()
                && !type.scalar().isPointer()
                && type.scalar().bits() % 8 == 0;
    }
}
