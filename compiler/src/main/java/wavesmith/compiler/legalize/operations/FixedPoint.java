package wavesmith.compiler.legalize.operations;

import java.math.BigInteger;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;

/** Products and quotients of fixed-point numbers of any width. They round toward negative infinity. */
final class FixedPoint {
    private final SizedBuilder code;
    private final Integers integers;
    private final IntegerDivision division;

    FixedPoint(SizedBuilder code, Integers integers, IntegerDivision division) {
        this.code = code;
        this.integers = integers;
        this.division = division;
    }

    /** The name is one such as {@code sdiv.fix.sat}, and {@code scale} counts the bits after the point. */
    Node apply(String name, Node a, Node b, int bits, long scale) {
        if (scale > bits) {
            throw code.refusal("llvm." + name + " has a scale of " + scale + ", but only " + bits + " bits");
        }
        boolean isSigned = name.charAt(0) == 's';
        boolean divides = name.startsWith("div", 1);
        int dwords = Math.ceilDiv(divides ? bits + (int) scale + (isSigned ? 1 : 0) : 2 * bits, 32);
        Node left = integers.extend(a, bits, dwords, isSigned);
        Node right = integers.extend(b, bits, dwords, isSigned);
        Node exact = divides
                ? quotient(integers.shift(Op.SHL, left, (int) scale), right, isSigned)
                : integers.shift(isSigned ? Op.ASHR : Op.LSHR, integers.multiply(left, right), (int) scale);
        return code.extract(
                name.endsWith(".sat") ? clamp(exact, bits, isSigned) : exact,
                0,
                a.type().dwords());
    }

    private Node quotient(Node a, Node b, boolean isSigned) {
        Node truncated = division.divide(a, b, a.type().bits(), isSigned, false);
        if (!isSigned) {
            return truncated;
        }
        Node isInexact = integers.compare(Predicate.NE, integers.multiply(truncated, b), a);
        Node wentUp = code.op(Op.ANDB, isInexact, integers.isNegative(integers.bitwise(Op.XOR, a, b)));
        return code.select(wentUp, integers.add(truncated, integers.constantLike(a, -1)), truncated);
    }

    private Node clamp(Node value, int bits, boolean isSigned) {
        int dwords = value.type().dwords();
        BigInteger limit = BigInteger.ONE.shiftLeft(isSigned ? bits - 1 : bits);
        Node greatest = code.constant(limit.subtract(BigInteger.ONE), dwords);
        Node capped = integers.extremum(isSigned ? Predicate.SLT : Predicate.ULT, value, greatest);
        return isSigned ? integers.extremum(Predicate.SGT, capped, code.constant(limit.negate(), dwords)) : capped;
    }
}
