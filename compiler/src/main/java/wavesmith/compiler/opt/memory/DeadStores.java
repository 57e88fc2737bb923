package wavesmith.compiler.opt.memory;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.analysis.Footprint;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;

/** Drops the stores that are overwritten on every path before anything can read them. It is told of all accesses in their order. */
final class DeadStores {
    private static final int MAX_PENDING = 32;

    private final Function function;
    private final List<Footprint> accesses = new ArrayList<>();
    private final BitSet stores = new BitSet();

    /** By the index of a block, how many accesses come before it. */
    private final int[] starts;

    DeadStores(Function function) {
        this.function = function;
        this.starts = new int[function.blocks().size() + 1];
    }

    void addRead(@Nullable Footprint read) {
        if (read != null && !read.access().is(Access.INVARIANT)) {
            accesses.add(read);
        }
    }

    void addStore(Footprint store) {
        stores.set(accesses.size());
        accesses.add(store);
    }

    void endBlock(Block block) {
        starts[block.index() + 1] = accesses.size();
    }

    /** Tells whether any has gone. */
    boolean remove() {
        if (stores.cardinality() < 2) {
            return false;
        }
        boolean hasRemoved = false;
        // What is sure to be written from the start of each block on. Nothing is, along an edge back.
        List<List<Footprint>> pendingAt = new ArrayList<>(Collections.nCopies(starts.length, List.of()));
        for (Block block : function.blocks().reversed()) {
            List<Footprint> pending = pendingAfter(block, pendingAt);
            for (int i = starts[block.index() + 1] - 1; i >= starts[block.index()]; i--) {
                Footprint access = accesses.get(i);
                if (!stores.get(i)) {
                    pending.removeIf(store -> Aliasing.mayOverlap(store, access));
                } else if (isCovered(access, pending)) {
                    access.node().remove();
                    hasRemoved = true;
                } else if (!access.value().type().isAggregate()) { // That would leave its padding as it was.
                    if (pending.size() == MAX_PENDING) {
                        pending.removeFirst();
                    }
                    pending.add(access);
                }
            }
            pendingAt.set(block.index(), pending);
        }
        return hasRemoved;
    }

    private static List<Footprint> pendingAfter(Block block, List<List<Footprint>> pendingAt) {
        List<Footprint> pending = new ArrayList<>(
                block.successors().isEmpty()
                        ? List.of()
                        : pendingAt.get(block.successor(0).index()));
        for (int i = 1; i < block.successors().size() && !pending.isEmpty(); i++) {
            List<Footprint> other = pendingAt.get(block.successor(i).index());
            pending.removeIf(store -> !other.contains(store) && !isCoveredAlike(store, other));
        }
        return pending;
    }

    private static boolean isCovered(Footprint store, List<Footprint> pending) {
        for (int i = 0; i < pending.size(); i++) {
            if (pending.get(i).covers(store) && pending.get(i).hasTypeOf(store)) {
                return true;
            }
        }
        return false;
    }

    /** One path's store can stand for another's only if it makes the same promises. */
    private static boolean isCoveredAlike(Footprint store, List<Footprint> pending) {
        for (Footprint other : pending) {
            if (other.covers(store)
                    && other.access().tags().equals(store.access().tags())) {
                return true;
            }
        }
        return false;
    }
}
