package wavesmith.compiler.opt;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Symbol;

/**
 * Finds an earlier node that gives the same value as another, for nodes that come in the order of the blocks.
 *
 * <p>Most nodes are the first to use their newest argument, so they can equal no earlier one. Such a node is filed under that
 * argument's id, which needs no hash and touches memory in order. Only the others go into the hash table.
 */
final class ValueTable {
    private static final int SPREAD = 92821;

    private final KnownBits known;
    private @Nullable Node[] firstUsers;
    private int[] firstContexts;
    private @Nullable Node[] nodes;
    private int[] hashes;
    private int size;
    private boolean isEmpty = true;
    private @Nullable PartialRedundancy redundancy;

    ValueTable(int expected, KnownBits known) {
        this.known = known;
        firstUsers = new Node[expected + expected / 8];
        firstContexts = new int[firstUsers.length];
        nodes = new Node[Integer.highestOneBit(expected / 2 + 8) * 2];
        hashes = new int[nodes.length];
    }

    void clear() {
        if (!isEmpty) {
            Arrays.fill(firstUsers, null);
            Arrays.fill(nodes, null);
            size = 0;
            isEmpty = true;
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
    Node intern(Node node, int context) {
        isEmpty = false;
        int key = newestArgument(node);
        if (key < 0) {
            return internByHash(node, context);
        }
        if (key >= firstUsers.length) {
            firstUsers = Arrays.copyOf(firstUsers, key + key / 2 + 1);
            firstContexts = Arrays.copyOf(firstContexts, firstUsers.length);
        }
        Node first = firstUsers[key];
        if (first != null && !(firstContexts[key] == context && isEqual(first, node))) {
            return internByHash(node, context);
        }
        Node value = first != null && reuses(first, node, context) ? first : node;
        firstUsers[key] = value;
        firstContexts[key] = context;
        return value;
    }

    /** The greatest id among the arguments that are in blocks; -1 if there are none. */
    private static int newestArgument(Node node) {
        int newest = -1;
        for (int i = 0; i < node.argCount(); i++) {
            Node argument = node.arg(i);
            newest = argument.isPlaced() ? Math.max(newest, argument.id()) : newest;
        }
        return newest;
    }

    private Node internByHash(Node node, int context) {
        int hash = hash(node) + context;
        int slot = home(hash);
        for (Node other = nodes[slot]; other != null; other = nodes[slot]) {
            if (hashes[slot] == hash && isEqual(other, node)) {
                Node value = reuses(other, node, context) ? other : node;
                nodes[slot] = value;
                return value;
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

    /** Makes an equal earlier node stand for a later one too, if it can. */
    private boolean reuses(Node earlier, Node later, int context) {
        boolean isAvailable = earlier.block().dominates(later.block())
                || (context == 0 && redundancy != null && redundancy.hoists(earlier, later));
        if (isAvailable) {
            earlier.clearFlags(Flags.PROMISES & ~later.flags());
        }
        return isAvailable;
    }

    /** A remembered node of two arguments and no payload that is available in a block. */
    @Nullable
    Node find(Op op, Node first, Node second, Block block) {
        int key = Math.max(first.isPlaced() ? first.id() : 0, second.isPlaced() ? second.id() : 0);
        Node node = key < firstUsers.length ? firstUsers[key] : null;
        int slot = home((start(op, 0) + mix(first) + mix(second)) * SPREAD);
        while (node != null
                && !(node.is(op)
                        && node.isPlaced()
                        && node.arg(0) == first
                        && node.arg(1) == second
                        && node.block().dominates(block))) {
            node = nodes[slot];
            slot = (slot + 1) & (nodes.length - 1);
        }
        return node;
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

    private boolean isEqual(Node earlier, Node node) {
        if (!earlier.samePayload(node) || earlier.argCount() != node.argCount() || !earlier.isPlaced()) {
            return false;
        }
        int swap = node.op().commutes() && earlier.arg(0) != node.arg(0) ? 1 : 0;
        for (int i = 0; i < node.argCount(); i++) {
            if (node.arg(i) != earlier.arg(i < 2 ? i ^ swap : i)) {
                return false;
            }
        }
        // What was concluded from a promise cannot be taken back for a user that was made none.
        return earlier.has(Flags.NO_SIGNED_WRAP) == node.has(Flags.NO_SIGNED_WRAP)
                || !(known.restsOnPromise(earlier) || known.restsOnPromise(node));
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
