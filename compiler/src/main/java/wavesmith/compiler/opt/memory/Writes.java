package wavesmith.compiler.opt.memory;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Place;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** What each block of an analysed function may write. */
final class Writes {
    /** Looking at more stores than this costs more than a load saved is worth. */
    private static final int MAX_STORES = 128;

    /** A plain load or store. */
    record Touch(Node node, Place place) {
        static Touch of(Node node) {
            return new Touch(node, Place.of(node.arg(0)));
        }

        /** What is loaded or stored. */
        Node value() {
            return node.is(Op.LOAD) ? node : node.arg(1);
        }

        boolean isSamePlace(Touch other) {
            return place.hasSameBase(other.place)
                    && place.offset() == other.place.offset()
                    && node.access().bytes() == other.node.access().bytes();
        }

        boolean mayOverlap(Touch other) {
            return place.mayOverlap(node.access(), other.place, other.node.access());
        }
    }

    /** By the index of a block; null if it may write anything. */
    private final List<@Nullable List<Touch>> stores = new ArrayList<>();

    Writes(Function function) {
        for (Block block : function.blocks()) {
            List<Touch> found = new ArrayList<>(0);
            for (Node node = block.first(); found != null && node != null; node = node.next()) {
                if (isBarrier(node) || found.size() > MAX_STORES) {
                    found = null;
                } else if (node.is(Op.STORE)) {
                    found.add(Touch.of(node));
                }
            }
            stores.add(found);
        }
    }

    /**
     * Whether a node may read or change any memory, or let other threads do so. A lifetime marker does not count: all that
     * it does is to make a slot's contents undefined, for which the old ones are as good as any.
     */
    static boolean isBarrier(Node node) {
        if (node.is(Op.LOAD) || node.is(Op.STORE)) {
            return !node.access().isSimple() || node.access().bytes() == 0;
        }
        return node.has(Flags.READS | Flags.WRITES) && !node.marksLifetime();
    }

    /** The stores of some blocks; null if they may write anything. */
    @Nullable
    List<Touch> in(List<Block> blocks) {
        List<Touch> all = new ArrayList<>();
        for (Block block : blocks) {
            List<Touch> own = stores.get(block.index());
            if (own == null || all.size() + own.size() > MAX_STORES) {
                return null;
            }
            all.addAll(own);
        }
        return all;
    }

    static boolean mayChange(List<Touch> stores, Touch access) {
        for (Touch store : stores) {
            if (store.mayOverlap(access)) {
                return true;
            }
        }
        return false;
    }
}
