package wavesmith.compiler.opt.loop;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.DeadCode;
import wavesmith.compiler.analysis.Evaluator;
import wavesmith.compiler.analysis.Induction;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.analysis.Loops;
import wavesmith.compiler.analysis.Place;
import wavesmith.compiler.analysis.Sizes;
import wavesmith.compiler.analysis.TripCount;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Edges;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Variable;
import wavesmith.compiler.opt.address.IndexedAddress;
import wavesmith.compiler.opt.flow.Assumption;

/** Replaces a loop by its iterations, if their number has a small bound. */
public final class Unrolling {
    /** The size that an unrolled loop may have. */
    private static final int BUDGET = 250;

    /** The same for a loop that indexes a stack slot, which can then be kept in registers. */
    private static final int SLOT_BUDGET = 2000;

    /** The same for a loop that indexes LDS or a table, whose offsets or entries then become constants. */
    private static final int TABLE_BUDGET = 1000;

    private static final int MAX_ITERATIONS = 4096;
    private static final int MAX_SLOT_BYTES = 1024;

    /** Where a test stays in each copy, unrolling gains little. */
    private static final int MAX_UNCERTAIN_PASSES = 5;

    /** No function grows further by unrolling once it has this many nodes. */
    private static final int MAX_NODES = 100_000;

    /**
     * @param passes how many copies are made
     * @param count the test that is sure to end the loop in the last of them, if there is one
     * @param sure how many times that test is sure to let the loop go on
     */
    private record Plan(Loop loop, int passes, @Nullable TripCount count, long sure) {}

    private final KnownBits known;
    private final Builder builder;

    /** By a node's id: whether it is a constant in each iteration. */
    private final BitSet folds = new BitSet();

    /** The steps by a variable in the loop that is being planned. */
    private final List<Node> steps = new ArrayList<>();

    private long nodes;

    private Unrolling(Function function) {
        known = new KnownBits(function);
        builder = new Builder(function);
        nodes = function.nodeCount();
    }

    /** Takes the innermost of the loops that suit, and gives whether there were any. Control flow must be in normal form. */
    public static boolean run(Function function) {
        Unrolling unrolling = new Unrolling(function);
        return LoopCopier.rebuild(function, unrolling::plan);
    }

    private LoopCopier.@Nullable Recipe plan(Loop loop) {
        UnrollRequest request = UnrollRequest.of(loop);
        if (request.forbids() || nodes > MAX_NODES) {
            return null;
        }
        List<Block> blocks = Loops.blocksOf(loop);
        TripCount count = null;
        long passes = Long.MAX_VALUE;
        for (Block block : blocks) {
            TripCount test = TripCount.of(loop, block);
            long bound = test == null ? TripCount.UNKNOWN : test.most(known);
            if (bound != TripCount.UNKNOWN && bound < passes) {
                count = test;
                passes = bound;
            }
        }
        if (count == null && !(startsWithConstant(loop) && decidesFirstTest(loop, blocks))) {
            return null;
        }
        int most = request.asks() || request.factor() > 0 ? UnrollRequest.BUDGET : SLOT_BUDGET;
        int size = Math.max(1, sizeOfCopy(loop, blocks, most));
        int limit = request.factor() > 0
                ? Math.min(request.factor(), UnrollRequest.BUDGET / size)
                : (request.asks() || size > most ? most : budget(loop)) / size;
        limit = Math.min(limit, MAX_ITERATIONS) + (Loops.isExiting(Loops.latchOf(loop), loop) ? 0 : 1);
        long least = count == null ? 0 : count.least(known);
        if (count == null) {
            passes = passes(loop, blocks, limit);
        } else if (least < passes && !request.asks()) {
            limit = Math.min(limit, MAX_UNCERTAIN_PASSES);
        }
        if (passes == 0 || passes > Math.max(1, limit)) {
            return null;
        }
        nodes += passes * size;
        separateOffsets(loop);
        Plan plan = new Plan(loop, (int) passes, count, least - 1);
        return copier -> unroll(plan, copier);
    }

    private static void unroll(Plan plan, LoopCopier copier) {
        TripCount count = plan.count();
        for (int pass = 0; pass < plan.passes() && copier.canContinue(); pass++) {
            boolean isLast = pass == plan.passes() - 1;
            copier.iterate(
                    count != null && (isLast || pass < plan.sure())
                            ? LoopCopier.Outcomes.ofTest(count.exiting(), plan.loop(), isLast)
                            : LoopCopier.Outcomes.NONE);
        }
        // Without a count, it is for the sweep to show that this is never reached.
        if (copier.canContinue()) {
            copier.copyLoop(LoopCopier.Outcomes.NONE, UnrollRequest.NEVER);
        }
    }

    /** A test that is no counter's may still be decided by running the loop's constants. */
    private static boolean startsWithConstant(Loop loop) {
        for (Node start : Edges.incoming(loop.header(), loop.preheader())) {
            if (start.isConstant() || start.type().isPointer()) {
                return true;
            }
        }
        return false;
    }

    /** The size of an iteration without what its counters turn into constants. Counting stops above a limit. */
    private int sizeOfCopy(Loop loop, List<Block> blocks, int limit) {
        int size = 0;
        steps.clear();
        for (Block block : blocks) {
            for (Node node = block.first(); node != null && size <= limit; node = node.next()) {
                boolean isFolded = node.is(Op.PHI) ? isConstantCounter(node, loop) : hasFoldedArguments(node, loop);
                folds.set(node.id(), isFolded);
                size += isFolded ? 0 : Sizes.ofCopy(node, loop);
                if (node.is(Op.PTRADD) && node.arg(1).isPlaced()) {
                    steps.add(node);
                }
            }
        }
        return size;
    }

    private static boolean isConstantCounter(Node phi, Loop loop) {
        Induction counter = Induction.of(phi, loop);
        return counter != null && counter.start().isConstant() && counter.step().isConstant();
    }

    private boolean hasFoldedArguments(Node node, Loop loop) {
        boolean isFolded = node.is(Op.BRANCH) || Evaluator.covers(node);
        for (int i = 0; isFolded && i < node.argCount(); i++) {
            isFolded = isFolded(node.arg(i), loop);
        }
        return isFolded;
    }

    private boolean isFolded(Node value, Loop loop) {
        return value.isConstant() || (folds.get(value.id()) && loop.defines(value));
    }

    /** Gives what the counters add to an address a step of its own, so that the copies share the rest from the start. */
    private void separateOffsets(Loop loop) {
        for (Node address : steps) {
            IndexedAddress indexed = address.isPlaced() ? IndexedAddress.of(address) : null;
            if (indexed != null
                    && isFolded(indexed.sum().arg(0), loop)
                            != isFolded(indexed.sum().arg(1), loop)) {
                builder.before(address);
                address.replaceWith(indexed.separate(isFolded(indexed.sum().arg(0), loop) ? 0 : 1, builder));
                DeadCode.removeIfUnused(indexed.step());
            }
        }
    }

    /** The blocks that each iteration passes and that may end the loop. */
    private static List<Block> testsOf(Loop loop, List<Block> blocks) {
        Block latch = Loops.latchOf(loop);
        List<Block> tests = new ArrayList<>(blocks);
        tests.removeIf(block -> block.loop() != loop || !block.dominates(latch) || !Loops.isExiting(block, loop));
        return tests;
    }

    /** This spares most loops without a count from being measured. */
    private static boolean decidesFirstTest(Loop loop, List<Block> blocks) {
        Assumption assumption = new Assumption(loop.header().function());
        assumption.follow(loop.preheader(), loop.header());
        for (Block test : testsOf(loop, blocks)) {
            if (assumption.successorOf(test) != null) {
                return true;
            }
        }
        return false;
    }

    /** How often the header runs at most, found by running the loop's constants; 0 if that is above the limit. */
    private static int passes(Loop loop, List<Block> blocks, int limit) {
        Block latch = Loops.latchOf(loop);
        List<Block> tests = testsOf(loop, blocks);
        Assumption assumption = new Assumption(latch.function());
        assumption.follow(loop.preheader(), loop.header());
        for (int pass = 1; pass <= limit && !tests.isEmpty(); pass++) {
            for (int i = tests.size() - 1; i >= 0; i--) {
                Block next = assumption.successorOf(tests.get(i));
                if (next == null) {
                    tests.remove(i);
                } else if (!loop.contains(next)) {
                    return pass;
                }
            }
            assumption.follow(latch, loop.header());
        }
        return 0;
    }

    private int budget(Loop loop) {
        int budget = BUDGET;
        for (Node start : Edges.incoming(loop.header(), loop.preheader())) {
            budget = Math.max(
                    budget, start.type().isPointer() ? budgetFor(Place.of(start).root()) : 0);
        }
        for (Node step : steps) {
            if (step.type().isPointer() && followsCounter(step.arg(1), loop, 5)) {
                budget = Math.max(budget, budgetFor(Place.of(step).root()));
            }
        }
        return budget;
    }

    private static int budgetFor(Node root) {
        if (root.isStaticAlloca() && root.arg(0).immediate() <= MAX_SLOT_BYTES) {
            return SLOT_BUDGET;
        }
        return root.is(Op.GLOBAL)
                        && root.detail() instanceof Variable variable
                        && (variable.isConstant() || variable.addressSpace() == AddressSpace.LDS)
                ? TABLE_BUDGET
                : BUDGET;
    }

    private static boolean followsCounter(Node value, Loop loop, int depth) {
        if (!loop.defines(value) || value.is(Op.PHI)) {
            return value.isPlaced() && value.block() == loop.header();
        }
        for (int i = 0; depth > 0 && Evaluator.covers(value) && i < value.argCount(); i++) {
            if (followsCounter(value.arg(i), loop, depth - 1)) {
                return true;
            }
        }
        return false;
    }
}
