package wavesmith.compiler.analysis;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;

/**
 * How long a loop runs, by a test that every iteration makes: it goes on while {@code tested}, which lies a constant
 * {@code offset} from a counter with a constant step, stands in a relation to a limit that does not change. Another exit may
 * end it sooner.
 */
public record TripCount(Block exiting, Induction counter, Node tested, long offset, int predicate, Node limit) {
    public static final long UNKNOWN = -1;

    /** Null unless a block of the loop ends in such a test. Control flow must be in normal form. */
    public static @Nullable TripCount of(Loop loop, Block exiting) {
        Node branch = exiting.terminator();
        if (!branch.is(Op.BRANCH)
                || !branch.arg(0).does(Op.ICMP)
                || exiting.loop() != loop
                || !Loops.isExiting(exiting, loop)
                || !exiting.dominates(Loops.latchOf(loop))) {
            return null;
        }
        Node test = branch.arg(0);
        int side = loop.defines(test.arg(0)) ? 0 : 1;
        Node tested = test.arg(side);
        Induction counter = Induction.of(baseOf(tested), loop);
        if (counter == null
                || !counter.step().isConstant()
                || counter.step().isConstant(0)
                || loop.defines(test.arg(1 - side))) {
            return null;
        }
        int predicate = side == 0 ? (int) test.immediate() : Predicate.swapped(test.immediate());
        predicate = loop.contains(exiting.successor(0)) ? predicate : Predicate.inverse(predicate);
        return new TripCount(exiting, counter, tested, offsetOf(tested), predicate, test.arg(1 - side));
    }

    /** By the test at the loop's bottom, or else by that at its top. */
    public static @Nullable TripCount of(Loop loop) {
        TripCount count = of(loop, Loops.latchOf(loop));
        return count != null ? count : of(loop, loop.header());
    }

    private static boolean addsConstant(Node value) {
        boolean adds = value.does(Op.ADD) || value.is(Op.PTRADD) || (value.does(Op.OR) && value.has(Flags.DISJOINT));
        return adds && value.arg(1).isConstant();
    }

    private static Node baseOf(Node value) {
        return addsConstant(value) ? value.arg(0) : value;
    }

    private static long offsetOf(Node value) {
        return addsConstant(value) ? value.arg(1).signedValue() : 0;
    }

    public long step() {
        return counter.step().signedValue();
    }

    /** Whether the counter moves towards the limit. */
    public boolean approachesLimit() {
        return predicate == Predicate.NE
                || (predicate & (Predicate.LESS | Predicate.GREATER))
                        == (step() > 0 ? Predicate.LESS : Predicate.GREATER);
    }

    /** The fewest times that the test is made, the one that ends the loop included; or {@link #UNKNOWN}. */
    public long least(KnownBits known) {
        return passes(known, false);
    }

    public long most(KnownBits known) {
        return passes(known, true);
    }

    private long passes(KnownBits known, boolean wantsMost) {
        if (!approachesLimit() || step() == Long.MIN_VALUE || (!limit.type().isPointer() && bits() > Long.SIZE)) {
            return UNKNOWN;
        }
        if (predicate == Predicate.NE) {
            return passesToLimit();
        }
        return limit.type().isInteger() ? passesWithin(known, wantsMost) : UNKNOWN;
    }

    private int bits() {
        return counter.step().type().bits();
    }

    private long passesToLimit() {
        Node start = counter.start();
        long distance;
        if (start.isConstant() && limit.isConstant()) {
            distance = limit.immediate() - start.immediate();
        } else if (baseOf(start) == baseOf(limit)) {
            distance = offsetOf(limit) - offsetOf(start);
        } else {
            return UNKNOWN;
        }
        distance = (distance - offset) << -bits() >> -bits();
        return distance % step() == 0 ? counted(distance / step()) : UNKNOWN;
    }

    /** Flipping bits turns every order into that of unsigned numbers, and every counter into one that rises. */
    private long passesWithin(KnownBits known, boolean wantsMost) {
        long mask = -1L >>> -bits();
        long flip = (Predicate.isSigned(predicate) ? 1L << (bits() - 1) : 0) ^ (step() < 0 ? mask : 0);
        long stride = Math.abs(step());
        long lead = step() < 0 ? -offset : offset;
        long beyond = (predicate & Predicate.EQUAL) != 0 ? 1 : 0;
        if (lead < 0
                || Long.compareUnsigned(extreme(known, counter.start(), flip, true), mask - lead) > 0
                || Long.compareUnsigned(extreme(known, limit, flip, true), mask - stride + 1 - beyond) > 0) {
            return UNKNOWN; // The counter might wrap around before it is stopped.
        }
        long first = extreme(known, counter.start(), flip, !wantsMost) + lead;
        long end = extreme(known, limit, flip, wantsMost) + beyond;
        return Long.compareUnsigned(first, end) >= 0 ? 1 : counted(Long.divideUnsigned(end - first - 1, stride) + 1);
    }

    private static long extreme(KnownBits known, Node value, long flip, boolean isGreatest) {
        long varying = known.possible(value) & ~known.ones(value);
        return ((known.ones(value) ^ flip) & ~varying) | (isGreatest ? varying : 0);
    }

    private static long counted(long repeats) {
        return repeats >= 0 && repeats < Integer.MAX_VALUE ? repeats + 1 : UNKNOWN;
    }
}
