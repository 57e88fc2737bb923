package wavesmith.compiler.opt.loop;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Induction;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.analysis.TripCount;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Edges;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Draws conclusions from a loop's trip count: that its counters do not overflow, and what they end with. */
public final class CounterBounds {
    private CounterBounds() {}

    /** Gives whether a loop was removed. Control flow must be in normal form, with loops rotated. */
    public static boolean run(Function function) {
        KnownBits known = new KnownBits(function);
        return LoopCopier.rebuild(function, loop -> {
            TripCount count = TripCount.of(loop);
            if (count == null) {
                return null;
            }
            long most = count.most(known);
            for (Node phi : most == TripCount.UNKNOWN ? List.<Node>of() : Edges.phis(loop.header())) {
                promiseNoOverflow(Induction.of(phi), most, known);
            }
            return onlyCounts(loop)
                    ? lastIteration(loop, count, most == count.least(known) ? most : TripCount.UNKNOWN)
                    : null;
        });
    }

    /** Addresses can then be stepped in 64 bits, and their constants taken out from behind extensions. */
    private static void promiseNoOverflow(@Nullable Induction counter, long passes, KnownBits known) {
        if (counter == null || !counter.next().is(Op.ADD) || !counter.step().isConstant()) {
            return;
        }
        int bits = counter.phi().type().bits();
        long step = counter.step().signedValue();
        if (bits > 1 && bits <= Long.SIZE && step > 0 && known.isNonNegative(counter.start())) {
            long room = (-1L >>> (Long.SIZE - bits + 1)) - known.possible(counter.start());
            counter.next().addFlags(passes <= room / step ? Flags.NO_SIGNED_WRAP | Flags.NO_UNSIGNED_WRAP : 0);
        }
    }

    /** Whether no iteration leaves anything to the next but its counters. */
    private static boolean onlyCounts(Loop loop) {
        boolean isIdle = loop.end() == loop.header().index() + 1;
        for (Node node = loop.header().first();
                isIdle && node != null && !node.op().isTerminator();
                node = node.next()) {
            isIdle = node.is(Op.PHI)
                    ? node.type().isInteger() && Induction.of(node) != null
                    : !node.has(Flags.WRITES | Flags.PINNED | Flags.CONVERGENT);
        }
        return isIdle;
    }

    private static LoopCopier.@Nullable Recipe lastIteration(Loop loop, TripCount count, long passes) {
        if (passes == TripCount.UNKNOWN && !(Iterations.canCount(count) && Iterations.isExact(count))) {
            return null;
        }
        List<Induction> counters = new ArrayList<>();
        Edges.phis(loop.header()).forEach(phi -> counters.add(Objects.requireNonNull(Induction.of(phi))));
        return copier -> {
            Builder builder = copier.builder();
            Node repeats = passes != TripCount.UNKNOWN
                    ? builder.i64(passes - 1)
                    : Iterations.repeats(builder, count, Iterations.first(copier, count));
            List<Node> last = new ArrayList<>();
            for (Induction counter : counters) {
                Node next = counter.next();
                Node step = next.arg(next.arg(0) == counter.phi() ? 1 : 0);
                Node way = builder.add(Op.MUL, step.type(), 0, Iterations.resized(builder, repeats, step.type()), step);
                last.add(builder.add(Op.ADD, step.type(), 0, copier.startOf(counter.phi()), way));
            }
            copier.resume(builder.block(), last);
            copier.iterate(LoopCopier.Outcomes.ofTest(count.exiting(), loop, true));
        };
    }
}
