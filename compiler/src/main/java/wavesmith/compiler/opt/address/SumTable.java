package wavesmith.compiler.opt.address;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Node;

/** The sums that have been computed, by their terms. They must be entered and asked for in the order of the code. */
final class SumTable {
    /**
     * A node that is worth a sum, wherever a block has been passed. It may not be earlier: only the access that uses an address
     * shows that its arithmetic has kept its promises. Entries are numbered from zero.
     */
    record Entry(Node node, LinearSum terms, long constant, Block block, int number) {
        @Override
        public Node node() {
            return node.current();
        }
    }

    /** A later sum takes the place of an earlier one where there is no room near its hash. */
    private static final int MAX_PROBES = 4;

    private final @Nullable Entry[] entries;
    private int count;

    SumTable(int expected) {
        entries = new Entry[Integer.highestOneBit(expected + 16) * 2];
    }

    @Nullable
    Entry find(LinearSum sum, Block user) {
        Entry entry = entries[slotOf(sum)];
        boolean serves = entry != null
                && entry.terms.hasTermsOf(sum)
                && entry.block.dominates(user)
                && (entry.node().isPlaced() || entry.node().isConstant());
        return serves ? entry : null;
    }

    Entry enter(Node node, LinearSum terms, long constant, Block block) {
        Entry entry = new Entry(node, terms, constant, block, count++);
        entries[slotOf(terms)] = entry;
        return entry;
    }

    private int slotOf(LinearSum sum) {
        int slot = sum.hashOfTerms() & (entries.length - 1);
        for (int probes = 1; probes < MAX_PROBES; probes++) {
            Entry entry = entries[slot];
            if (entry == null || entry.terms.hasTermsOf(sum)) {
                break;
            }
            slot = (slot + 1) & (entries.length - 1);
        }
        return slot;
    }
}
