package wavesmith.compiler.opt.loop;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.analysis.LikelyDivergence;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.opt.address.StrengthReduction;

/**
 * Tidies the variables that a loop steps by a constant. One that only decides when the loop ends hands that job to
 * another with the same step, and the test reads the stepped value, so that the old one need not be copied to outlive it.
 */
public final class Counters {
    private static final int MAX_COUNTERS = 16;

    /** {@code phi} is {@code start} in the first iteration and {@code next} afterwards. */
    private record Counter(Node phi, Node start, Node next) {
        Node step() {
            return next.arg(1);
        }
    }

    private final Builder builder;
    private final LikelyDivergence divergence;
    private final Loop loop;
    private final List<Counter> counters = new ArrayList<>();

    private Counters(Function function, LikelyDivergence divergence, Loop loop) {
        this.divergence = divergence;
        builder = new Builder(function);
        this.loop = loop;
    }

    public static void run(Function function, KnownBits known, LikelyDivergence divergence) {
        for (Block block : function.blocks()) {
            Loop loop = block.loop();
            if (loop != null && loop.header() == block && block.predecessors().size() == 2) {
                new StrengthReduction(function, known, divergence, loop).run();
                new Counters(function, divergence, loop).tidy(block);
            }
        }
    }

    private void tidy(Block header) {
        int entry = header.predecessors().indexOf(loop.preheader());
        for (Node phi = header.first(); phi != null && phi.is(Op.PHI); phi = phi.next()) {
            Node next = phi.arg(1 - entry);
            boolean steps = (next.is(Op.ADD32) || next.is(Op.ADD64))
                    && next.arg(0) == phi
                    && next.arg(1).isConstant();
            if (steps && counters.size() < MAX_COUNTERS) {
                add(new Counter(phi, phi.arg(entry), next));
            }
        }
        Node branch = header.predecessor(1 - entry).terminator();
        if (branch.is(Op.BRANCH)) {
            rewriteTest(branch, branch.arg(0));
        }
    }

    private void add(Counter counter) {
        for (Counter other : counters) {
            if (other.start() == counter.start() && other.step() == counter.step()) {
                other.next().clearFlags(Flags.PROMISES & ~counter.next().flags());
                counter.phi().replaceWith(other.phi());
                return;
            }
        }
        counters.add(counter);
    }

    private void rewriteTest(Node branch, Node test) {
        if (!test.is(Op.ICMP32) || !Predicate.isEquality(test.immediate()) || test.uses() > 1) {
            return;
        }
        for (int side = 0; side < 2; side++) {
            Node limit = test.arg(1 - side);
            Counter tested = counterOf(test.arg(side));
            if (tested == null || (limit.isPlaced() && loop.contains(limit.block()))) {
                continue;
            }
            Counter kept = standIn(tested);
            if (kept.phi() == tested.phi() && test.arg(side) == tested.next()) {
                return;
            }
            builder.before(loop.preheader().terminator());
            if (test.arg(side) == tested.phi()) {
                limit = builder.op(Op.ADD32, limit, tested.step());
            }
            if (kept.phi() != tested.phi()) {
                limit = builder.op(Op.ADD32, limit, builder.op(Op.SUB32, kept.start(), tested.start()));
            }
            // The last step is now looked at, and it may overflow.
            kept.next().clearFlags(Flags.PROMISES);
            builder.before(branch);
            branch.setArg(0, builder.compare(Op.ICMP32, test.immediate(), kept.next(), limit));
            return;
        }
    }

    private @Nullable Counter counterOf(Node value) {
        for (Counter counter : counters) {
            if (counter.phi() == value || counter.next() == value) {
                return counter;
            }
        }
        return null;
    }

    /** Another counter that can end the loop, if this one has no other use; else this one. */
    private Counter standIn(Counter tested) {
        if (tested.phi().uses() + tested.next().uses() == 3) {
            for (Counter other : counters) {
                if (other.phi() != tested.phi() && other.step() == tested.step() && !divergence.holds(other.start())) {
                    return other;
                }
            }
        }
        return tested;
    }
}
