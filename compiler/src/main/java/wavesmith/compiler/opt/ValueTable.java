package wavesmith.compiler.opt;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Symbol;

/** Finds an earlier node that gives the same value as another, for nodes that come in the order of the blocks. */
public final class ValueTable {
    private static final int SPREAD = 92821;

    private @Nullable Node[] nodes;
    private int[] hashes;
    private int size;
    private @Nullable PartialRedundancy redundancy;

    public ValueTable(int expected) {
        nodes = new Node[Integer.highestOneBit(expected + expected / 2 + 16) * 2];
        hashes = new int[nodes.length];
    }

    void clear() {
        if (size > 0) {
            Arrays.fill(nodes, null);
            size = 0;
        }
    }

    /** From now on an equal node that does not dominate may be moved so that it does. */
    void hoistWith(PartialRedundancy policy) {
        redundancy = policy;
    }

    /**
     * An equal node that dominates this one; failing that the node itself, which is then remembered.
     *
     * @param context must be equal too; it stands for whatever the value depends on apart from the arguments, and is 0 only if
     *     that is nothing
     */
    public Node intern(Node node, int context) {
        int hash = hash(node) + context;
        int slot = home(hash);
        for (Node other = nodes[slot]; other != null; other = nodes[slot]) {
            if (hashes[slot] == hash && other.isPlaced() && isEqual(node, other)) {
                if (other.block().dominates(node.block())
                        || (context == 0 && redundancy != null && redundancy.hoists(other, node))) {
                    other.clearFlags(Flags.PROMISES & ~node.flags());
                    return other;
                }
                nodes[slot] = node;
                return node;
            }
            slot = (slot + 1) & (nodes.length - 1);
        }
        nodes[slot] = node;
        hashes[slot] = hash;
        if (++size * 3 > nodes.length * 2) {
            grow();
        }
        return node;
    }

    /** A remembered node of two arguments and no payload that is available in a block. */
    @Nullable
    Node find(Op op, Node first, Node second, Block block) {
        int hash = (start(op, 0) + mix(first) + mix(second)) * SPREAD;
        for (int slot = home(hash); ; slot = (slot + 1) & (nodes.length - 1)) {
            Node node = nodes[slot];
            if (node == null
                    || (node.is(op)
                            && node.isPlaced()
                            && node.arg(0) == first
                            && node.arg(1) == second
                            && node.block().dominates(block))) {
                return node;
            }
        }
    }

    private int home(int hash) {
        return (hash * 0x9e3779b9) >>> (Integer.numberOfLeadingZeros(nodes.length) + 1);
    }

    /** The first two arguments count alike, since they may commute. */
    private static int hash(Node node) {
        int hash = start(node.op(), node.immediate());
        if (node.detail() instanceof Symbol symbol) {
            hash += symbol.name().hashCode();
        }
        for (int i = 0; i < node.argCount(); i++) {
            hash += mix(node.arg(i)) * (i | 1);
        }
        return hash * SPREAD;
    }

    private static int start(Op op, long immediate) {
        return op.ordinal() * 8191 + Long.hashCode(immediate);
    }

    private static int mix(Node argument) {
        int mixed = (argument.id() + 1) * 0x2c1b3c6d;
        return mixed ^ mixed >>> 15;
    }

    private static boolean isEqual(Node a, Node b) {
        if (a.argCount() != b.argCount() || !a.samePayload(b)) {
            return false;
        }
        int swap = a.op().commutes() && a.arg(0) != b.arg(0) ? 1 : 0;
        for (int i = 0; i < a.argCount(); i++) {
            if (a.arg(i) != b.arg(i < 2 ? i ^ swap : i)) {
                return false;
            }
        }
        return true;
    }

    private void grow() {
        @Nullable Node[] oldNodes = nodes;
        int[] oldHashes = hashes;
        nodes = new Node[oldNodes.length * 2];
        hashes = new int[nodes.length];
        for (int i = 0; i < oldNodes.length; i++) {
            if (oldNodes[i] != null) {
                int slot = home(oldHashes[i]);
                while (nodes[slot] != null) {
                    slot = (slot + 1) & (nodes.length - 1);
                }
                nodes[slot] = oldNodes[i];
                hashes[slot] = oldHashes[i];
            }
        }
    }
}
