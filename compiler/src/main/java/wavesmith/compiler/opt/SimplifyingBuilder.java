package wavesmith.compiler.opt;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Evaluator;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.analysis.LikelyDivergence;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/**
 * A builder whose nodes come out folded, rewritten and shared with equal ones. Its position must only move forward in
 * the order of the blocks between two calls of {@link #startSweep}.
 */
abstract class SimplifyingBuilder extends Builder {
    /** How deeply the results of rules are rewritten again. */
    private static final int MAX_DEPTH = 10;

    private final LikelyDivergence divergence;
    private final List<Node> perhapsDead = new ArrayList<>();
    private final KnownBits known;
    private final ValueTable values;
    private int fastMath;
    private int depth;

    SimplifyingBuilder(Function function) {
        super(function);
        divergence = new LikelyDivergence(function);
        known = new KnownBits(function);
        values = new ValueTable(function.nodeCount(), known);
    }

    /** What the first rule that applies gives, or null. */
    abstract @Nullable Node rewrite(Node node);

    /** The same for the source operations that no pattern can name. */
    abstract @Nullable Node rewriteOther(Node node);

    /** Forgets all values and their bits. */
    final void startSweep() {
        known.forget();
        values.clear();
    }

    public final KnownBits known() {
        return known;
    }

    final LikelyDivergence divergence() {
        return divergence;
    }

    final ValueTable values() {
        return values;
    }

    @Override
    public final Node add(Op op, Type type, long immediate, Node... arguments) {
        Node node = place(op, type, immediate, arguments);
        // An operation with a detail gets that only afterwards.
        return isSimplified(op) && !op.isBetween(Op.SHUFFLEVECTOR, Op.INSERTVALUE) ? settle(node) : node;
    }

    /** An operation that makes these promises. They are dropped if an equal node exists that does not make them. */
    final Node promising(int promises, Op op, Node... arguments) {
        Node node = place(op, op.hasSignature() ? op.resultType() : arguments[0].type(), 0, arguments);
        node.addFlags(promises);
        return settle(node);
    }

    /** The same, without the fast-math flags of the node that is being replaced. */
    final Node exactlyPromising(int promises, Op op, Node... arguments) {
        int outerFastMath = fastMath;
        fastMath = 0;
        Node node = promising(promises, op, arguments);
        fastMath = outerFastMath;
        return node;
    }

    private Node place(Op op, Type type, long immediate, Node... arguments) {
        Node node = super.add(op, type, immediate, arguments);
        node.addFlags(fastMath);
        if (op != Op.LOAD && !op.isSourceOnly()) {
            divergence.visit(node);
        }
        perhapsDead.add(node);
        return node;
    }

    /** Simplifies a node that was just placed. */
    final Node settle(Node node) {
        Node value = simplify(node);
        if (value != node) {
            discard(node);
        }
        return value;
    }

    /** Whether {@link #simplify} takes the operation. */
    static boolean isSimplified(Op op) {
        return op.hasSignature()
                || op.isBetween(Op.ADD, Op.INSERTVALUE)
                || op == Op.TUPLE
                || op == Op.EXTRACT
                || op == Op.FRAME;
    }

    /** The best node for the value of one that stands directly before or at the builder's position. */
    final Node simplify(Node node) {
        reduceAmounts(node);
        Node better = null;
        if (depth < MAX_DEPTH) {
            int outerFastMath = fastMath;
            fastMath = node.flags() & Flags.FAST_MATH;
            depth++;
            better = improve(node);
            depth--;
            fastMath = outerFastMath;
        }
        return better != null ? better : share(node);
    }

    /** Cuts the constant amounts of a shift or a bit field to the bits that count. */
    private void reduceAmounts(Node node) {
        int first = switch (node.op()) {
            case SHL32, LSHR32, ASHR32, SHL64, LSHR64, ASHR64, UBFE32, SBFE32 -> 1;
            case FSHR32 -> 2;
            default -> node.argCount();
        };
        for (int i = first; i < node.argCount(); i++) {
            if (node.arg(i).isConstant()
                    && node.arg(i).immediate() >= node.type().bits()) {
                node.setArg(i, i32(node.arg(i).immediate() % node.type().bits()));
            }
        }
    }

    /** An equal earlier node, or this one. It must not read memory that changes. */
    final Node share(Node node) {
        return values.intern(node, node.has(Flags.CONVERGENT) ? node.block().id() + 1 : 0);
    }

    private @Nullable Node improve(Node node) {
        Op op = node.op();
        if (op == Op.TUPLE || op == Op.EXTRACT || op == Op.FRAME) {
            return op == Op.TUPLE ? foldTuple(node) : op == Op.EXTRACT ? foldExtract(node) : null;
        }
        if (op.commutes()
                && !node.arg(0).isPlaced()
                && (node.arg(0).isConstant() || node.arg(1).isPlaced())
                && !node.arg(0).is(Op.UNDEF)) {
            node.swapArgs(0, 1);
        }
        Node folded = hasConstantArguments(node) && Evaluator.covers(node)
                ? Evaluator.fold(function(), node, node.args())
                : null;
        if (folded != null) {
            return folded;
        }
        if (op.hasSignature()) {
            folded = Evaluator.covers(op) && !node.type().isBool() ? knownConstant(node) : null;
            return folded != null ? folded : rewrite(node);
        }
        if (op == Op.INTRINSIC || op.isBetween(Op.EXTRACTELEMENT, Op.INSERTVALUE)) {
            return rewriteOther(node);
        }
        // The rules count in longs.
        return node.type().scalar().bits() > Long.SIZE
                        || node.arg(0).type().scalar().bits() > Long.SIZE
                ? null
                : rewrite(node);
    }

    private static boolean hasConstantArguments(Node node) {
        for (int i = 0; i < node.argCount(); i++) {
            if (!node.arg(i).isConstant()) {
                return false;
            }
        }
        return true;
    }

    private @Nullable Node knownConstant(Node node) {
        long ones = known.ones(node);
        return known.possible(node) == ones ? function().constant(node.type(), ones) : null;
    }

    private @Nullable Node foldExtract(Node node) {
        Node whole = node.arg(0);
        int dwords = node.type().dwords();
        return switch (whole.op()) {
            case CONST, UNDEF, EXTRACT, TUPLE -> extract(whole, (int) node.immediate(), dwords);
            default -> dwords == whole.type().dwords() ? whole : dwords == 1 ? knownConstant(node) : null;
        };
    }

    private @Nullable Node foldTuple(Node node) {
        Node head = node.arg(0);
        boolean isUndefined = true;
        boolean isRun = head.is(Op.EXTRACT);
        long next = head.immediate();
        for (int i = 0; i < node.argCount() && (isRun || isUndefined); i++) {
            Node part = node.arg(i);
            isUndefined &= part.is(Op.UNDEF);
            isRun = isRun && part.is(Op.EXTRACT) && part.arg(0) == head.arg(0) && part.immediate() == next;
            next += part.type().dwords();
        }
        boolean isConstant = node.type().dwords() == 2 && hasConstantArguments(node);
        return isUndefined || isRun || isConstant || node.argCount() == 1 ? tuple(node.args()) : null;
    }

    /** Gives a node's users another value, and the users of its further results those of the other. */
    final void replace(Node node, Node value) {
        for (Node result = node.next(); result != null && result.is(Op.RESULT); result = result.next()) {
            Node other = result(value, (int) result.immediate(), result.type());
            divergence.visit(other);
            result.replaceWith(other);
        }
        noteArguments(node);
        node.replaceWith(value);
        perhapsDead.add(value);
    }

    final void setArgument(Node node, int index, Node value) {
        perhapsDead.add(node.arg(index));
        node.setArg(index, value);
    }

    final void discard(Node node) {
        noteArguments(node);
        node.remove();
    }

    private void noteArguments(Node node) {
        for (int i = 0; i < node.argCount(); i++) {
            Node argument = node.arg(i);
            if (argument.uses() <= node.argCount()) {
                perhapsDead.add(argument);
            }
        }
    }

    /** Removes what rewriting has left unused, so that use counts are true. No unused node may be held across this. */
    final void removeLeftovers() {
        while (!perhapsDead.isEmpty()) {
            Node node = perhapsDead.removeLast();
            if (node.isPlaced() && node.isDead()) {
                discard(node);
            }
        }
    }
}
