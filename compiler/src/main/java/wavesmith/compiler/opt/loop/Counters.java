package wavesmith.compiler.opt.loop;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.analysis.Induction;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.analysis.LikelyDivergence;
import wavesmith.compiler.analysis.Loops;
import wavesmith.compiler.analysis.TripCount;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/**
 * Tidies the variables that a loop steps. Twins become one. One that only decides when the loop ends hands that job to
 * another, and the test reads the stepped value, so that the old one need not be copied to outlive it. One that is only read
 * shifted, as an index that becomes a byte offset, counts in the larger unit.
 */
public final class Counters {
    private static final int MAX_COUNTERS = 16;

    private final Builder builder;
    private final KnownBits known;
    private final LikelyDivergence divergence;
    private final Loop loop;
    private final List<Induction> counters = new ArrayList<>();

    private Counters(Function function, KnownBits known, LikelyDivergence divergence, Loop loop) {
        builder = new Builder(function);
        this.known = known;
        this.divergence = divergence;
        this.loop = loop;
    }

    public static void run(Function function, KnownBits known, LikelyDivergence divergence) {
        for (Block block : function.blocks()) {
            Loop loop = block.loop();
            if (loop != null && loop.header() == block && block.predecessors().size() == 2) {
                new Counters(function, known, divergence, loop).tidy(block);
            }
        }
    }

    private void tidy(Block header) {
        for (Node phi = header.first(); phi != null && phi.is(Op.PHI); phi = phi.next()) {
            Induction counter = counters.size() < MAX_COUNTERS ? Induction.of(phi) : null;
            if (counter != null) {
                add(counter);
            }
        }
        TripCount count = TripCount.of(loop, Loops.latchOf(loop));
        if (count != null) {
            rewriteTest(count);
        }
        for (Node node = counters.isEmpty() ? null : header.first(); node != null; node = node.next()) {
            if (node.is(Op.SHL32) && node.arg(1).isConstant()) {
                absorb(node);
            }
        }
    }

    private void add(Induction counter) {
        for (Induction other : counters) {
            if (other.start() == counter.start() && other.step() == counter.step()) {
                other.next().clearFlags(Flags.PROMISES & ~counter.next().flags());
                counter.phi().replaceWith(other.phi());
                return;
            }
        }
        counters.add(counter);
    }

    /** Makes a counter of a shift that is the only reader of one. The old one may still be described by known bits, so it stays as it is. */
    private void absorb(Node shift) {
        Node value = shift.arg(0);
        for (Induction counter : counters) {
            if ((value == counter.phi() || value == counter.next()) && hasOneReader(counter)) {
                builder.before(loop.preheader().terminator());
                Node start = builder.op(Op.SHL32, counter.start(), shift.arg(1));
                Node step = builder.op(Op.SHL32, counter.step(), shift.arg(1));
                Node phi = builder.phi(loop.header(), Type.I32, start, start);
                builder.before(counter.next());
                Node next = builder.op(Op.ADD32, phi, step);
                phi.setArg(counter.phi().arg(0) == counter.next() ? 0 : 1, next);
                divergence.copy(counter.phi(), phi);
                shift.replaceWith(value == counter.phi() ? phi : next);
                return;
            }
        }
    }

    /** Whether one node reads the counter, besides its own phi and step. */
    private static boolean hasOneReader(Induction counter) {
        return counter.phi().uses() + counter.next().uses() <= 3;
    }

    private void rewriteTest(TripCount count) {
        Node branch = count.exiting().terminator();
        if (!branch.arg(0).is(Op.ICMP32) || branch.arg(0).uses() > 1) {
            return;
        }
        long passes = count.least(known) == count.most(known) ? count.most(known) : TripCount.UNKNOWN;
        if (passes == TripCount.UNKNOWN && count.predicate() != Predicate.NE) {
            return;
        }
        Induction kept = standIn(count, passes);
        if (kept.next() == count.tested()) {
            return;
        }
        builder.before(loop.preheader().terminator());
        Node distance = passes != TripCount.UNKNOWN
                ? builder.i32(passes * kept.step().signedValue())
                : builder.op(
                        Op.ADD32,
                        builder.op(Op.SUB32, count.limit(), count.counter().start()),
                        builder.i32(count.step() - count.offset()));
        Node limit = builder.op(Op.ADD32, builder.low(kept.start()), distance);
        // The last step is now looked at, and it may overflow.
        kept.next().clearFlags(Flags.PROMISES);
        builder.before(branch);
        int predicate = loop.contains(count.exiting().successor(0)) ? Predicate.NE : Predicate.EQ;
        branch.setArg(0, builder.compare(Op.ICMP32, predicate, builder.low(kept.next()), limit));
    }

    /** Another counter whose low dword can end the loop, if the tested one has no other use; else the tested one. */
    private Induction standIn(TripCount count, long passes) {
        Induction tested = count.counter();
        if (!hasOneReader(tested)) {
            return tested;
        }
        for (Induction other : counters) {
            long step = other.step().isConstant() ? other.step().signedValue() : 0;
            boolean keepsPace = passes == TripCount.UNKNOWN
                    ? step == count.step()
                    : step != 0 && step == (int) step && Math.abs(step) * passes < 1L << 32;
            if (keepsPace && other.phi() != tested.phi() && !divergence.holds(other.start())) {
                return other;
            }
        }
        return tested;
    }
}
