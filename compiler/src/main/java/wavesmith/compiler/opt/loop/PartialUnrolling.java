package wavesmith.compiler.opt.loop;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.analysis.Loops;
import wavesmith.compiler.analysis.Sizes;
import wavesmith.compiler.analysis.TripCount;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Edges;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.opt.flow.Duplication;

/**
 * Does several iterations of a short loop in one, so that its loads wait together and neighbouring ones can merge. The
 * iterations that are left over follow: as straight code if their number is known, and else as a loop.
 */
public final class PartialUnrolling {
    /** What the loads of an unrolled iteration may fill. More would cost waves. */
    private static final int MAX_LOADED_BYTES = 128;

    private static final int MAX_FACTOR = 64;
    private static final int BUDGET = 320;

    /** A count that is only known at run time may be small, and needs the loop a second time. */
    private static final int MAX_RUN_TIME_FACTOR = 4;

    private static final int RUN_TIME_BUDGET = 48;

    /** A grid-stride loop has no neighbouring accesses, so more of its size is addresses. */
    private static final int STRIDED_BUDGET = 80;

    /** For a loop whose source asks for unrolling and names no factor. */
    private static final int INVITED_FACTOR = 8;

    private static final int MIN_FACTOR_TO_SPLIT = 8;

    private final Loop loop;
    private final Aliasing aliasing;
    private final UnrollRequest request;
    private List<Reduction> reductions = List.of();
    private int size;
    private boolean isSeparable = true;
    private boolean isPlain = true;
    private final List<Node> loads = new ArrayList<>();
    private final List<Node> stores = new ArrayList<>();

    private PartialUnrolling(Loop loop, Aliasing aliasing) {
        this.aliasing = aliasing;
        this.loop = loop;
        request = UnrollRequest.of(loop);
    }

    /** Gives whether a loop was unrolled. Control flow must be in normal form, with loops rotated. */
    public static boolean run(Function function) {
        KnownBits known = new KnownBits(function);
        Aliasing aliasing = new Aliasing(function);
        return LoopCopier.rebuild(function, loop -> new PartialUnrolling(loop, aliasing).plan(known));
    }

    private LoopCopier.@Nullable Recipe plan(KnownBits known) {
        if (request.forbids() || !(isStraight() || request.factor() > 0)) {
            return null;
        }
        boolean leavesAtBottom = survey();
        TripCount count = leavesAtBottom ? TripCount.of(loop, Loops.latchOf(loop)) : null;
        StridedCount strided =
                leavesAtBottom && count == null && request.factor() <= 0 && isSeparable ? StridedCount.of(loop) : null;
        if (strided != null) {
            int copies = Integer.highestOneBit(Math.min(MAX_RUN_TIME_FACTOR, limit(STRIDED_BUDGET)));
            return copies > 1 && hasFarLoad() ? copier -> unrollStrided(copier, strided, copies) : null;
        }
        long passes = count == null ? TripCount.UNKNOWN : count.most(known);
        boolean isConstant = count != null && passes != TripCount.UNKNOWN && passes == count.least(known);
        int factor = request.factor() > 0
                ? Math.min(request.factor(), UnrollRequest.BUDGET / Math.max(1, size))
                : isConstant ? factorFor(passes) : runTimeFactor(passes);
        if (factor < 2) {
            return null;
        }
        reductions = Reduction.of(loop);
        if (count != null
                && isConstant
                && passes >= factor
                && count.tested().type().isInteger()) {
            return copier -> unrollConstant(copier, count, factor, passes);
        }
        // Lanes with different counts would reach a remainder apart, so a wave operation allows none.
        if (count != null && Iterations.canCount(count) && isSeparable && Integer.bitCount(factor) == 1) {
            return copier -> unrollAtRunTime(copier, count, factor);
        }
        return request.factor() > 0 ? copier -> unrollWithTests(copier, factor) : null;
    }

    /** Whether the body is one block, or will be once a branch that only chooses values has become selects. */
    private boolean isStraight() {
        List<Block> blocks = Loops.blocksOf(loop);
        return blocks.size() == 1
                || (blocks.size() == 3
                        && blocks.get(1).loop() == loop
                        && blocks.get(1).first() == blocks.get(1).last());
    }

    /** Gives whether the test at the bottom is the only way out. */
    private boolean survey() {
        Block latch = Loops.latchOf(loop);
        boolean hasOtherExit = false;
        for (Block block : Loops.blocksOf(loop)) {
            hasOtherExit |= block != latch && Loops.isExiting(block, loop);
            isSeparable &= Duplication.isSeparable(block);
            for (Node node = block.first(); node != null && node != block.last(); node = node.next()) {
                size += Sizes.ofCopy(node, loop);
                if (node.is(Op.LOAD) || node.is(Op.STORE)) {
                    (node.is(Op.LOAD) ? loads : stores).add(node);
                }
                isPlain &= !node.has(Flags.PINNED) && !node.is(Op.ATOMIC) && !node.is(Op.CMPXCHG);
            }
        }
        return !hasOtherExit;
    }

    private boolean isNear(Node load) {
        return aliasing.footprintOf(load).access().space() == AddressSpace.LDS;
    }

    private boolean hasFarLoad() {
        for (Node load : loads) {
            if (!isNear(load)) {
                return true;
            }
        }
        return false;
    }

    /** The greatest factor that is of use and fits. */
    private int limit(int budget) {
        if (!isPlain || 2 * size > budget || !(request.asks() || canBatchLoads())) {
            return 1;
        }
        int bytes = 0;
        for (Node load : loads) {
            // What comes from LDS comes soon, so less of it is in flight.
            bytes += Math.max(Short.BYTES, load.access().bytes() / (isNear(load) ? 4 : 1));
        }
        return Math.min(budget / Math.max(1, size), MAX_LOADED_BYTES / Math.max(1, bytes));
    }

    /** Whether some load need not wait for the stores of the iteration before. */
    private boolean canBatchLoads() {
        if (loads.isEmpty() || stores.isEmpty()) {
            return !loads.isEmpty();
        }
        for (Node load : loads) {
            Access read = aliasing.footprintOf(load).access();
            boolean isFree = true;
            for (Node store : stores) {
                isFree &= !Aliasing.mayAlias(read, aliasing.footprintOf(store).access());
            }
            if (isFree) {
                return true;
            }
        }
        return false;
    }

    /** One that leaves no remainder, unless that is less than half of what fits. */
    private int factorFor(long passes) {
        int limit = (int) Math.min(Math.min(MAX_FACTOR, passes), limit(BUDGET));
        for (int factor = limit; 2 * factor > limit; factor--) {
            if (passes % factor == 0 && (factor % 4 == 0 || limit < 8 || factor == passes)) {
                return factor;
            }
        }
        return passes >= 4L * limit ? Integer.highestOneBit(limit) : 1;
    }

    private int runTimeFactor(long most) {
        int limit = request.asks()
                ? Math.min(INVITED_FACTOR, limit(BUDGET))
                : Math.min(MAX_RUN_TIME_FACTOR, limit(RUN_TIME_BUDGET));
        return most != TripCount.UNKNOWN && most < 2L * limit ? 1 : Integer.highestOneBit(limit);
    }

    private void unrollConstant(LoopCopier copier, TripCount count, int factor, long passes) {
        int left = (int) (passes % factor);
        Builder builder = copier.builder();
        Node last = Iterations.apply(
                builder,
                Op.ADD,
                copier.startOf(count.counter().phi()),
                count.offset() + (passes - left - 1) * count.step());
        repeatUntil(copier, count, factor, last);
        copier.copyLatchBranch(outcome(count, left == 0));
        for (int i = 1; i <= left; i++) {
            copier.iterate(outcome(count, i == left));
        }
    }

    private void unrollAtRunTime(LoopCopier copier, TripCount count, int factor) {
        Builder builder = copier.builder();
        Node first = Iterations.first(copier, count);
        Node repeats = Iterations.repeats(builder, count, first);
        Node bulk = Iterations.apply(builder, Op.AND, Iterations.apply(builder, Op.ADD, repeats, 1), -factor);
        Node hasBulk =
                builder.compare(Op.ICMP, Predicate.NE, bulk, builder.function().constant(bulk.type(), 0));
        withRemainder(copier, hasBulk, () -> {
            Node span = Iterations.apply(
                    copier.builder(), Op.MUL, Iterations.apply(builder, Op.ADD, bulk, -1), count.step());
            repeatUntil(copier, count, factor, builder.add(Op.ADD, first.type(), 0, first, span));
        });
    }

    private void unrollStrided(LoopCopier copier, StridedCount count, int factor) {
        Node bound = count.boundFor(copier.builder(), factor - 1);
        Node hasBulk =
                count.isBelow(copier.builder(), copier.startOf(count.counter().phi()), bound);
        withRemainder(copier, hasBulk, () -> {
            Block header = copier.openLoop();
            for (int i = 1; i < factor; i++) {
                copier.iterate(LoopCopier.Outcomes.ofTest(count.latch(), loop, false));
            }
            copier.copyBody(LoopCopier.Outcomes.NONE);
            if (copier.canContinue()) {
                copier.repeatWhile(
                        count.isBelow(
                                copier.builder(), copier.twin(count.counter().next()), bound),
                        header);
            }
        });
    }

    /** Runs an unrolled loop if a condition holds, and then the original one for the iterations that are left. */
    private static void withRemainder(LoopCopier copier, Node hasBulk, Runnable unrolledLoop) {
        Builder builder = copier.builder();
        List<Node> entering = copier.state();
        Block unrolled = builder.function().newBlock();
        Block remainder = builder.function().newBlock();
        builder.branch(hasBulk, unrolled, remainder);
        builder.atEnd(remainder);
        List<Node> merged = new ArrayList<>();
        entering.forEach(value -> merged.add(builder.add(Op.PHI, value.type(), 0, value)));
        copier.resume(unrolled, entering);
        unrolledLoop.run();
        copier.copyLatchBranch(LoopCopier.Outcomes.NONE);
        if (copier.canContinue()) {
            copier.builder().jump(remainder);
            Edges.extendPhis(remainder, copier.state());
        }
        copier.resume(remainder, merged);
        copier.copyLoop(LoopCopier.Outcomes.NONE, UnrollRequest.NEVER);
    }

    private void unrollWithTests(LoopCopier copier, int factor) {
        Block header = copier.openLoop();
        for (int i = 0; i < factor; i++) {
            copier.iterate(LoopCopier.Outcomes.NONE);
        }
        copier.closeLoop(header, UnrollRequest.NEVER);
    }

    /** Makes the unrolled loop, which ends just before the test that looks at the value {@code last}. */
    private void repeatUntil(LoopCopier copier, TripCount count, int factor, Node last) {
        List<Reduction> split = factor % 2 == 0 && factor >= MIN_FACTOR_TO_SPLIT ? reductions : List.of();
        Block header = copier.openLoop();
        // The odd iterations have partial results of their own, which change places with the others after each.
        List<Node> spares = new ArrayList<>();
        for (Reduction reduction : split) {
            spares.add(copier.builder().add(Op.PHI, reduction.phi().type(), 0, reduction.identity(header.function())));
        }
        List<Node> waiting = new ArrayList<>(spares);
        for (int i = 1; i < factor; i++) {
            copier.iterate(outcome(count, false));
            for (int r = 0; r < split.size(); r++) {
                waiting.set(r, copier.exchange(split.get(r).phi(), waiting.get(r)));
            }
        }
        copier.copyBody(LoopCopier.Outcomes.NONE);
        if (!copier.canContinue()) {
            return;
        }
        List<Node> odd = new ArrayList<>();
        for (int r = 0; r < split.size(); r++) {
            odd.add(copier.twin(split.get(r).step()));
            spares.get(r).addArg(odd.get(r));
            copier.rebind(split.get(r).step(), waiting.get(r));
        }
        copier.repeatWhile(copier.builder().compare(Op.ICMP, Predicate.NE, copier.twin(count.tested()), last), header);
        for (int r = 0; r < split.size(); r++) {
            copier.rebind(split.get(r).step(), split.get(r).combine(copier.builder(), waiting.get(r), odd.get(r)));
        }
    }

    private LoopCopier.Outcomes outcome(TripCount count, boolean leaves) {
        return LoopCopier.Outcomes.ofTest(count.exiting(), loop, leaves);
    }
}
