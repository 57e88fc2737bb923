package wavesmith.compiler.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A basic block: phis, then other nodes, then one terminator.
 *
 * <p>Two edges never join the same pair of blocks, except out of a switch or a branch in the input as it was read.
 */
public final class Block {
    private static final int SHORT_SEARCH = 8;

    private final Function function;
    private final int id;
    private final List<Block> predecessors = new ArrayList<>(2);
    private final List<Block> successors = new ArrayList<>(2);
    private @Nullable Node first;
    private @Nullable Node last;

    // Where this block last stood among the predecessors of its first successor, and of any other. Both may be stale.
    private int firstEdgeHint;
    private int otherEdgeHint;

    private int index;
    private @Nullable Block dominator;
    private int dominanceStart;
    private int dominanceEnd;
    private @Nullable Loop loop;

    Block(Function function, int id) {
        this.function = function;
        this.id = id;
    }

    public Function function() {
        return function;
    }

    /** A small number that is unique in the function and never changes. */
    public int id() {
        return id;
    }

    // Nodes.

    public @Nullable Node first() {
        return first;
    }

    public @Nullable Node last() {
        return last;
    }

    public Node terminator() {
        return Objects.requireNonNull(last);
    }

    /** The first node that is neither a phi nor the function's entry with its results. */
    public Node afterPhis() {
        Node node = Objects.requireNonNull(first);
        while (node.is(Op.PHI) || node.is(Op.ENTRY) || node.is(Op.RESULT)) {
            node = Objects.requireNonNull(node.next);
        }
        return node;
    }

    /** Places a node before another of this block, or at the end for null. A node that was elsewhere is moved. */
    public void insertBefore(@Nullable Node position, Node node) {
        if (node.block != null) {
            node.block.unlink(node);
        }
        Node before = position == null ? last : position.previous;
        node.block = this;
        node.previous = before;
        node.next = position;
        if (before == null) {
            first = node;
        } else {
            before.next = node;
        }
        if (position == null) {
            last = node;
        } else {
            position.previous = node;
        }
    }

    public void append(Node node) {
        insertBefore(null, node);
    }

    public void prepend(Node node) {
        if (node != first) {
            insertBefore(first, node);
        }
    }

    void unlink(Node node) {
        if (node.previous == null) {
            first = node.next;
        } else {
            node.previous.next = node.next;
        }
        if (node.next == null) {
            last = node.previous;
        } else {
            node.next.previous = node.previous;
        }
        node.block = null;
    }

    // Edges.

    /** Whoever changes this list directly also keeps the phis and the other ends of the edges in step. */
    public List<Block> predecessors() {
        return predecessors;
    }

    public List<Block> successors() {
        return successors;
    }

    public Block predecessor(int position) {
        return predecessors.get(position);
    }

    public Block successor(int position) {
        return successors.get(position);
    }

    /** The position of a predecessor. Asking for each of a wide join's takes linear time in all. */
    public int edgeFrom(Block source) {
        if (predecessors.size() <= SHORT_SEARCH) {
            return predecessors.indexOf(source);
        }
        int hint = source.successors.getFirst() == this ? source.firstEdgeHint : source.otherEdgeHint;
        if (hint < predecessors.size() && predecessors.get(hint) == source) {
            return hint;
        }
        for (int position = predecessors.size() - 1; position >= 0; position--) {
            predecessors.get(position).noteEdge(this, position);
        }
        return predecessors.indexOf(source);
    }

    private void noteEdge(Block target, int position) {
        if (!successors.isEmpty() && successors.getFirst() == target) {
            firstEdgeHint = position;
        } else {
            otherEdgeHint = position;
        }
    }

    /** Takes over an edge that has just become one of this block's successors. */
    private void standAt(Block target, int position) {
        target.predecessors.set(position, this);
        noteEdge(target, position);
    }

    /** Adds an edge. The caller gives each phi of the target its new last argument. */
    public void addSuccessor(Block target) {
        successors.add(target);
        target.predecessors.add(this);
        function.controlFlowChanged();
    }

    /** Removes an edge, with its arguments of the target's phis. */
    public void removeSuccessor(int position) {
        successors.remove(position).removePredecessor(this);
    }

    /** Sends an edge elsewhere. The caller gives each phi of the new target its new last argument. */
    public void redirectSuccessor(int position, Block target) {
        successors.set(position, target).removePredecessor(this);
        target.predecessors.add(this);
    }

    private void removePredecessor(Block source) {
        int position = predecessors.lastIndexOf(source);
        predecessors.remove(position);
        for (Node phi = first; phi != null && phi.is(Op.PHI); phi = phi.next) {
            phi.removeArg(position);
        }
        function.controlFlowChanged();
    }

    /** Puts a new block, which only jumps, on an outgoing edge. */
    public Block splitEdge(int position) {
        Block middle = function.newBlock();
        Block target = successors.get(position);
        int edge = target.edgeFrom(this);
        successors.set(position, middle);
        middle.predecessors.add(this);
        middle.successors.add(target);
        middle.standAt(target, edge);
        middle.append(function.newNode(Op.JUMP, Type.VOID, terminator().location()));
        return middle;
    }

    /** Moves a node, all after it and the outgoing edges to a new block. This block is left without a terminator. */
    public Block splitBefore(Node start) {
        Block tail = function.newBlock();
        Node node = start;
        while (node != null) {
            Node following = node.next;
            tail.append(node);
            node = following;
        }
        tail.takeSuccessorsOf(this);
        return tail;
    }

    /** Makes another block's outgoing edges leave from this one, which has none. Phis are unaffected. */
    public void takeSuccessorsOf(Block other) {
        for (Block target : other.successors) {
            successors.add(target);
            standAt(target, target.edgeFrom(other));
        }
        other.successors.clear();
        function.controlFlowChanged();
    }

    // What control flow analysis found, while Function.isAnalysed() holds.

    /** The position in {@link Function#blocks()}. */
    public int index() {
        return index;
    }

    public void setIndex(int index) {
        this.index = index;
    }

    /** The immediate dominator; null for the entry. */
    public @Nullable Block dominator() {
        return dominator;
    }

    /** Records the dominator, and the range of preorder numbers of the blocks that this one dominates. */
    public void setDominance(@Nullable Block immediate, int start, int end) {
        dominator = immediate;
        dominanceStart = start;
        dominanceEnd = end;
    }

    /** The position in a preorder of the dominator tree. */
    int dominanceNumber() {
        return dominanceStart;
    }

    /** A block dominates itself. */
    public boolean dominates(Block other) {
        return dominanceStart <= other.dominanceStart && other.dominanceStart < dominanceEnd;
    }

    /** The nearest block that dominates both. */
    public Block commonDominator(Block other) {
        Block block = this;
        while (!block.dominates(other)) {
            block = Objects.requireNonNull(block.dominator);
        }
        return block;
    }

    /** The innermost loop around the block. */
    public @Nullable Loop loop() {
        return loop;
    }

    public void setLoop(@Nullable Loop loop) {
        this.loop = loop;
    }

    public int loopDepth() {
        return loop == null ? 0 : loop.depth();
    }

    public boolean isLoopHeader() {
        return loop != null && loop.header() == this;
    }

    @Override
    public String toString() {
        return "b" + id;
    }
}
