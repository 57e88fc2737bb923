package wavesmith.compiler.opt.loop;

import wavesmith.compiler.analysis.TripCount;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/** Builds the code that counts a loop's iterations before it starts. */
final class Iterations {
    private Iterations() {}

    static boolean canCount(TripCount count) {
        Type type = count.tested().type();
        return type.isInteger()
                && type.bits() >= Short.SIZE
                && type.bits() <= Long.SIZE
                && count.approachesLimit()
                && Math.abs(count.step()) < 1 << (Short.SIZE - 2)
                && Long.bitCount(Math.abs(count.step())) == 1;
    }

    /** Whether the test is sure to fail once it has held for {@link #repeats} times, and not to let the counter wrap around. */
    static boolean isExact(TripCount count) {
        boolean isSigned = Predicate.isSigned(count.predicate());
        if (count.predicate() != Predicate.NE
                && count.tested() == count.counter().next()
                && count.tested().has(isSigned ? Flags.NO_SIGNED_WRAP : Flags.NO_UNSIGNED_WRAP)) {
            return isSigned || count.step() > 0;
        }
        return Math.abs(count.step()) == 1 && (count.predicate() & Predicate.EQUAL) == 0;
    }

    /** What the test looks at in the first iteration. */
    static Node first(LoopCopier copier, TripCount count) {
        return apply(copier.builder(), Op.ADD, copier.startOf(count.counter().phi()), count.offset());
    }

    /** How often the test is sure to hold. */
    static Node repeats(Builder builder, TripCount count, Node first) {
        // The limit is read afresh, since one that an earlier loop computes may have been given a stand-in.
        Node test = count.exiting().terminator().arg(0);
        Node limit = test.arg(test.arg(0) == count.tested() ? 1 : 0);
        Type type = first.type();
        Node distance = count.step() > 0
                ? builder.add(Op.SUB, type, 0, limit, first)
                : builder.add(Op.SUB, type, 0, first, limit);
        int shift = Long.numberOfTrailingZeros(count.step());
        if (count.predicate() == Predicate.NE) {
            return apply(builder, Op.LSHR, distance, shift);
        }
        distance = apply(builder, Op.ADD, distance, (count.predicate() & Predicate.EQUAL) != 0 ? 0 : -1);
        Node repeats = apply(builder, Op.ADD, apply(builder, Op.LSHR, distance, shift), 1);
        Node holds = builder.compare(Op.ICMP, count.predicate(), first, limit);
        return builder.add(
                Op.SELECT, type, 0, holds, repeats, builder.function().constant(type, 0));
    }

    static Node apply(Builder builder, Op op, Node value, long constant) {
        return builder.add(op, value.type(), 0, value, builder.function().constant(value.type(), constant));
    }

    static Node resized(Builder builder, Node count, Type type) {
        int bits = count.type().bits();
        return bits == type.bits() ? count : builder.add(bits < type.bits() ? Op.ZEXT : Op.TRUNC, type, 0, count);
    }
}
