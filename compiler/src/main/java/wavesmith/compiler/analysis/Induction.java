package wavesmith.compiler.analysis;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;

/**
 * A phi of a loop's header that each iteration steps by a value which the loop does not change. It is {@code start} in the
 * first iteration and {@code next} afterwards. Source and sized code have them alike, for integers and pointers.
 */
public record Induction(Node phi, Node start, Node next, Node step) {
    /** Null unless the node is such a phi. Control flow must be analysed. */
    public static @Nullable Induction of(Node phi) {
        if (!phi.is(Op.PHI)
                || !phi.isPlaced()
                || phi.argCount() != 2
                || !phi.block().isLoopHeader()) {
            return null;
        }
        Loop loop = Objects.requireNonNull(phi.block().loop());
        int back = loop.contains(phi.block().predecessor(0)) ? 0 : 1;
        Node next = phi.arg(back);
        if (!(next.does(Op.ADD) || next.is(Op.PTRADD)) || (next.arg(0) != phi && next.arg(1) != phi)) {
            return null;
        }
        Node step = next.arg(next.arg(0) == phi ? 1 : 0);
        return loop.defines(step) ? null : new Induction(phi, phi.arg(1 - back), next, step);
    }

    /** The same, for a phi of this loop alone. */
    public static @Nullable Induction of(Node phi, Loop loop) {
        return phi.isPlaced() && phi.block() == loop.header() ? of(phi) : null;
    }

    /** The most that a counter reaches if it climbs by a constant from one constant to another, at which its latch leaves; else -1. */
    long greatestByTest() {
        Block header = phi().block();
        Node branch = header.predecessor(phi().arg(0) == next() ? 0 : 1).last();
        if (branch == null || !branch.is(Op.BRANCH) || !start().isConstant() || !step().isConstant()) {
            return -1;
        }
        Node test = branch.arg(0);
        if (!test.does(Op.ICMP) || test.arg(0) != next() || !test.arg(1).isConstant()) {
            return -1;
        }
        long goesOn = branch.block().successor(0) == header ? test.immediate() : Predicate.inverse(test.immediate());
        long first = start().signedValue();
        long stride = step().signedValue();
        long limit = test.arg(1).signedValue();
        boolean meetsLimit = first >= 0 && stride > 0 && limit > first && (limit - first) % stride == 0;
        boolean stopsThere = (goesOn & Predicate.EQUAL) == 0;
        return meetsLimit
                        && stopsThere
                        && branch.block().successor(0) != branch.block().successor(1)
                ? limit - stride
                : -1;
    }
}
