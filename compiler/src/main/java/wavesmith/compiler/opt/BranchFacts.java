package wavesmith.compiler.opt;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Evaluator;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/** What the branches on the way to a block say about bools and integers. Blocks are entered in their order. */
final class BranchFacts {
    private static final int MAX_DEPTH = 3;

    /** How many of the latest facts about a value are looked at. */
    private static final int MAX_FACTS = 6;

    private static final long OUTCOMES = Predicate.LESS | Predicate.EQUAL | Predicate.GREATER;

    /** In the blocks that one dominates, a value compares with another by this predicate. */
    private record Fact(
            Block where,
            long predicate,
            Node other,
            @Nullable Fact earlier) {}

    private final Function function;
    private final KnownBits known;

    /** The inactive lanes of whole-wave code have taken no branch. */
    private final boolean holdsForAllLanes;

    /** The latest about each value, by its id. */
    private @Nullable Fact[] facts = {};

    BranchFacts(Function function, KnownBits known) {
        this.function = function;
        this.known = known;
        this.holdsForAllLanes = !function.callsWholeWave();
    }

    void clear() {
        facts = new Fact[0];
    }

    void enter(Block block) {
        if (holdsForAllLanes
                && block.predecessors().size() == 1
                && block.predecessor(0).terminator().is(Op.BRANCH)) {
            Block fork = block.predecessor(0);
            note(fork.terminator().arg(0), fork.successor(0) == block, block, MAX_DEPTH);
        }
    }

    private void note(Node bool, boolean holds, Block block, int depth) {
        note(bool, Predicate.EQ, function.constant(Type.I1, holds ? 1 : 0), block);
        if (depth > 0 && bool.is(holds ? Op.AND : Op.OR)) {
            note(bool.arg(0), holds, block, depth - 1);
            note(bool.arg(1), holds, block, depth - 1);
        } else if (bool.is(Op.ICMP)
                && bool.arg(0).type().isInteger()
                && bool.arg(0).type().bits() <= Long.SIZE) {
            long predicate = holds ? bool.immediate() : Predicate.inverse(bool.immediate());
            note(bool.arg(0), predicate, bool.arg(1), block);
            note(bool.arg(1), Predicate.swapped(predicate), bool.arg(0), block);
        }
    }

    private void note(Node value, long predicate, Node other, Block block) {
        if (value.id() >= facts.length) {
            facts = Arrays.copyOf(facts, function.nodeCount() * 5 / 4 + 16);
        }
        if (value.isPlaced()) {
            facts[value.id()] = new Fact(block, predicate, other, facts[value.id()]);
        }
    }

    private @Nullable Fact latest(Node value) {
        return value.id() < facts.length ? facts[value.id()] : null;
    }

    boolean concern(Node value) {
        return latest(value) != null;
    }

    /** The constant that a value is in a block, or the value itself. */
    Node valueOf(Node value, Block block) {
        int left = MAX_FACTS;
        for (Fact fact = latest(value); fact != null && left-- > 0; fact = fact.earlier) {
            if (fact.predicate == Predicate.EQ && fact.other.isConstant() && fact.where.dominates(block)) {
                return fact.other;
            }
        }
        return value;
    }

    /** The outcome of a comparison in a block; null if it is open. */
    @Nullable
    Node outcome(long predicate, Node value, Node other, Block block) {
        long possible = OUTCOMES;
        int left = MAX_FACTS;
        for (Fact fact = latest(value); fact != null && left-- > 0; fact = fact.earlier) {
            if (fact.where.dominates(block)) {
                long allowed = outcomes(fact, predicate, other);
                // Facts in different orders agree only on what is equal.
                possible &= Predicate.isEquality(predicate) && allowed != Predicate.EQUAL
                        ? allowed | (Predicate.NE & OUTCOMES)
                        : allowed;
            }
        }
        boolean isOpen = (possible & predicate) != 0 && (possible & ~predicate) != 0;
        return isOpen ? null : function.constant(Type.I1, (possible & predicate) != 0 ? 1 : 0);
    }

    /** How a value of which a fact holds may compare with another, in the order that a predicate means. */
    private static long outcomes(Fact fact, long predicate, Node other) {
        long order = Predicate.isEquality(predicate) ? fact.predicate : predicate;
        if (!Predicate.isEquality(fact.predicate) && Predicate.isSigned(fact.predicate) != Predicate.isSigned(order)) {
            return OUTCOMES;
        }
        if (fact.other == other || !fact.other.isConstant() || !other.isConstant()) {
            return fact.other == other ? fact.predicate & OUTCOMES : OUTCOMES;
        }
        long bound = fact.other.signedValue();
        boolean isAbove = Evaluator.compares((order & ~OUTCOMES) | Predicate.GREATER, bound, other.signedValue());
        long near = isAbove ? Predicate.LESS : Predicate.GREATER;
        long far = isAbove ? Predicate.GREATER : Predicate.LESS;
        if ((fact.predicate & near) == 0) {
            return far;
        }
        boolean isNeighbour = bound - other.signedValue() == (isAbove ? 1 : -1);
        return (fact.predicate & OUTCOMES) == near && isNeighbour ? near | Predicate.EQUAL : OUTCOMES;
    }

    boolean isNonNegative(Node value, Block block) {
        int left = MAX_FACTS;
        for (Fact fact = latest(value); fact != null && left-- > 0; fact = fact.earlier) {
            boolean isBounded =
                    (fact.predicate & (Predicate.isSigned(fact.predicate) ? Predicate.LESS : Predicate.GREATER)) == 0;
            if (isBounded
                    && fact.where.dominates(block)
                    && (known.isNonNegative(fact.other.current())
                            || (fact.predicate == Predicate.SGT && fact.other.isConstant(-1)))) {
                return true;
            }
        }
        return false;
    }

    /** The phi that a select chooses, if a branch on the same condition has already made the same choice; else null. */
    @Nullable
    Node asPhi(Node condition, Node ifTrue, Node ifFalse) {
        if (!holdsForAllLanes) {
            return null;
        }
        return takes(ifTrue, condition, false, ifFalse)
                ? ifTrue
                : takes(ifFalse, condition, true, ifTrue) ? ifFalse : null;
    }

    private static boolean takes(Node phi, Node condition, boolean holds, Node value) {
        int edge = phi.is(Op.PHI) ? edgeIfTrue(condition, phi.block()) : -1;
        return edge >= 0 && phi.arg(holds ? edge : 1 - edge) == value;
    }

    /** Which of the two edges into a block is taken if a bool holds; -1 unless it decides between them. */
    private static int edgeIfTrue(Node bool, Block join) {
        Block fork = join.dominator();
        if (fork == null
                || join.predecessors().size() != 2
                || join.isLoopHeader()
                || !fork.terminator().is(Op.BRANCH)
                || fork.terminator().arg(0) != bool) {
            return -1;
        }
        for (int edge = 0; edge < 2; edge++) {
            if (follows(fork, 0, join, edge) && follows(fork, 1, join, 1 - edge)) {
                return edge;
            }
        }
        return -1;
    }

    private static boolean follows(Block fork, int side, Block join, int edge) {
        Block arm = fork.successor(side);
        return arm == join
                ? join.predecessor(edge) == fork
                : arm.predecessors().size() == 1 && arm.dominates(join.predecessor(edge));
    }
}
