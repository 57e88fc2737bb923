package wavesmith.compiler.opt.loop;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Induction;
import wavesmith.compiler.analysis.Loops;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/**
 * The test at the bottom of a loop whose counter rises by a step that is only known at run time, as in a grid-stride loop.
 * Counting the iterations would take a division, but one comparison tells whether several more are to come.
 *
 * @param predicate the strict order in which the counter lies below the limit
 */
record StridedCount(Block latch, Induction counter, int predicate) {
    /** Null unless the loop goes on while its counter's next value is below a limit that does not change. */
    static @Nullable StridedCount of(Loop loop) {
        Block latch = Loops.latchOf(loop);
        Node branch = latch.terminator();
        if (!branch.is(Op.BRANCH) || !branch.arg(0).is(Op.ICMP) || !Loops.isExiting(latch, loop)) {
            return null;
        }
        Node test = branch.arg(0);
        int side = loop.defines(test.arg(0)) ? 0 : 1;
        Node next = test.arg(side);
        if (!next.is(Op.ADD)
                || loop.defines(test.arg(1 - side))
                || !(next.type().equals(Type.I32) || next.type().equals(Type.I64))) {
            return null;
        }
        Induction counter = Induction.of(next.arg(loop.defines(next.arg(0)) ? 0 : 1), loop);
        int predicate = side == 0 ? (int) test.immediate() : Predicate.swapped(test.immediate());
        predicate = loop.contains(latch.successor(0)) ? predicate : Predicate.inverse(predicate);
        boolean rises = (predicate & (Predicate.LESS | Predicate.GREATER)) == Predicate.LESS;
        return rises
                        && counter != null
                        && counter.next() == next
                        && !counter.step().isConstant()
                ? new StridedCount(latch, counter, predicate & ~Predicate.EQUAL)
                : null;
    }

    /** Builds a bound such that a counter below it passes the test after each of so many steps, and does not wrap around. */
    Node boundFor(Builder builder, int steps) {
        // Both are read afresh, since a value that an earlier loop computes may have been given a stand-in.
        Node next = counter.next();
        Node test = latch.terminator().arg(0);
        Node limit = test.arg(test.arg(0) == next ? 1 : 0);
        Node step = next.arg(next.arg(0) == counter.phi() ? 1 : 0);
        Type type = next.type();
        Function function = builder.function();
        long signBit = 1L << (type.bits() - 1);
        Node lowered = builder.add(Op.SUB, type, 0, limit, Iterations.apply(builder, Op.MUL, step, steps));
        Node isSmall = builder.compare(Op.ICMP, Predicate.ULT, step, function.constant(type, (signBit - 1) / steps));
        Node isExact = builder.add(Op.AND, Type.I1, 0, isSmall, isBelow(builder, lowered, limit));
        return builder.add(
                Op.SELECT,
                type,
                0,
                isExact,
                lowered,
                function.constant(type, Predicate.isSigned(predicate) ? signBit : 0));
    }

    Node isBelow(Builder builder, Node value, Node bound) {
        return builder.compare(Op.ICMP, predicate, value, bound);
    }
}
