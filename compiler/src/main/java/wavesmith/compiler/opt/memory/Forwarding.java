package wavesmith.compiler.opt.memory;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.ControlFlow;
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
    private final Writes writes;
    private final List<List<Writes.Touch>> knownAfter = new ArrayList<>();

    /** By the index of a block, one more than that of the last join whose search has passed it. */
    private final int[] passed;

    /** The stores of this block that nothing may have read. */
    private final List<Writes.Touch> unread = new ArrayList<>();

    private boolean hasChanged;

    private Forwarding(Function function) {
        builder = new Builder(function);
        writes = new Writes(function);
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
        List<Writes.Touch> known = knownBefore(block);
        unread.clear();
        for (Node node = block.first(); node != null; node = node.next()) {
            if (Writes.isBarrier(node)) {
                known.clear();
                unread.clear();
            } else if (node.is(Op.LOAD)) {
                load(Writes.Touch.of(node), known);
            } else if (node.is(Op.STORE)) {
                store(Writes.Touch.of(node), known);
            }
        }
        knownAfter.add(known);
    }

    private List<Writes.Touch> knownBefore(Block block) {
        Block dominator = block.dominator();
        List<Writes.Touch> known = new ArrayList<>(dominator == null ? List.of() : knownAfter.get(dominator.index()));
        if (known.isEmpty() || block.predecessors().size() == 1) {
            return known;
        }
        List<Block> between = blocksBetween(block);
        List<Writes.Touch> stores = between.size() > MAX_BLOCKS_BETWEEN ? null : writes.in(between);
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

    private void load(Writes.Touch load, List<Writes.Touch> known) {
        Node node = load.node();
        for (Writes.Touch earlier : known) {
            Node value = earlier.isSamePlace(load) ? converted(earlier.value(), node) : null;
            if (value != null) {
                node.replaceWith(value);
                hasChanged = true;
                return;
            }
        }
        unread.removeIf(load::mayOverlap);
        remember(known, load);
    }

    private void store(Writes.Touch store, List<Writes.Touch> known) {
        known.removeIf(store::mayOverlap);
        for (int i = 0; i < unread.size(); i++) {
            if (unread.get(i).isSamePlace(store)) {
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

    private static void remember(List<Writes.Touch> list, Writes.Touch access) {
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
