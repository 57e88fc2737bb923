package wavesmith.compiler.legalize.operations;

import static wavesmith.isa.Opcodes.*;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Feature;

/** Quotients, remainders and square roots: correctly rounded, unless the operation allows less. */
public final class FloatDivision {
    /** How many bits of a quotient the hardware's reciprocal gives to within one half. */
    private static final int BITS_PER_STEP = 19;

    private final SizedBuilder code;
    private final Floats half;
    private final Floats single;

    FloatDivision(SizedBuilder code, Floats.Formats formats) {
        this.code = code;
        this.half = formats.half();
        this.single = formats.single();
    }

    private static boolean allows(int flags, int mask) {
        return (flags & mask) != 0;
    }

    Node divide(Floats floats, Node a, Node b, int flags) {
        Node inverse = constantInverse(floats, b, flags);
        if (inverse != null) {
            return floats.multiply(a, inverse, flags & ~Flags.CONTRACT);
        }
        double numerator = floats.valueOf(a);
        boolean isApproximate = allows(flags, Flags.APPROXIMATE);
        if (floats.bits() == 64) {
            return isApproximate ? approximateDouble(floats, a, b) : rounded(floats, a, b);
        }
        boolean isDirect = isApproximate || floats == half;
        if (Math.abs(numerator) == 1 && (isDirect || allows(flags, Flags.ULP_1))) {
            Node divisor = numerator < 0 ? floats.negate(b) : b;
            return isDirect ? floats.reciprocal(divisor) : reciprocal(divisor);
        }
        if (isApproximate || (floats == half && allows(flags, Flags.ALLOW_RECIPROCAL))) {
            return floats.multiply(a, floats.reciprocal(b), flags);
        }
        if (floats == half) {
            return halves(a, b);
        }
        if (allows(flags, Flags.ALLOW_RECIPROCAL) && allows(flags, Flags.ULP_1)) {
            return single.multiply(a, reciprocal(b), flags);
        }
        if (allows(flags, Flags.ULP_2_5)) {
            return code.floatMode().flushes32() ? withoutDenormals(a, b) : byMantissa(a, b);
        }
        return code.floatMode().flushes32() ? unscaled(a, b) : rounded(single, a, b);
    }

    /** The factor that may stand for a constant divisor. Its rounding and the product's stay within 1.5 ulp. */
    private @Nullable Node constantInverse(Floats floats, Node b, int flags) {
        double divisor = floats.valueOf(b);
        int range = floats.pick(13, 125, 1021);
        if (Double.isNaN(divisor) || Math.abs(Math.getExponent(divisor)) > range) {
            return null;
        }
        boolean isExact = Math.abs(divisor) == Math.scalb(1.0, Math.getExponent(divisor));
        return isExact || allows(flags, Flags.ALLOW_RECIPROCAL | Flags.APPROXIMATE | Flags.ULP_2)
                ? floats.constant(1 / divisor)
                : null;
    }

    /** Within one ulp, denormals included. */
    private Node reciprocal(Node b) {
        if (code.floatMode().flushes32()) {
            return single.reciprocal(b);
        }
        return single.scale(single.reciprocal(single.mantissa(b)), code.negate(single.exponent(b)));
    }

    /** Within 2.5 ulp. The scaled dividend lies between half the quotient and all of it, so it is in range if that is. */
    private Node byMantissa(Node a, Node b) {
        return single.multiply(single.scale(a, code.negate(single.exponent(b))), single.reciprocal(single.mantissa(b)));
    }

    /** Within 2.5 ulp. A huge divisor is scaled down, since its reciprocal would be flushed. */
    public Node withoutDenormals(Node a, Node b) {
        Node factor = single.select(single.compare(Predicate.F_OGT, single.absolute(b), 0x1p96), 0x1p-32, 1);
        return single.multiply(factor, single.multiply(a, single.reciprocal(single.multiply(b, factor))));
    }

    private static Node refine(Floats floats, Node inverse, Node b) {
        return floats.fma(floats.residual(b, inverse, floats.constant(1)), inverse, inverse);
    }

    private static Node improve(Floats floats, Node quotient, Node a, Node b, Node inverse) {
        return floats.fma(floats.residual(b, quotient, a), inverse, quotient);
    }

    private static Node approximateDouble(Floats floats, Node a, Node b) {
        Node inverse = refine(floats, refine(floats, floats.reciprocal(b), b), b);
        return improve(floats, floats.multiply(a, inverse), a, b, inverse);
    }

    /**
     * Right in any mode. A tiny dividend leaves residuals that are denormal, so where those may be flushed both operands
     * grow first. If the divisor overflows, the quotient is zero anyway.
     */
    private Node rounded(Floats floats, Node a, Node b) {
        if (code.floatMode().keepsDenormals(floats.bits())) {
            return scaled(floats, a, b);
        }
        Node isTiny = floats.compare(Predicate.F_OLT, floats.absolute(a), floats == single ? 0x1p-90 : 0x1p-900);
        Node growth = code.i32(floats == single ? 64 : 256);
        return scaled(
                floats,
                code.select(isTiny, floats.scale(a, growth), a),
                code.select(isTiny, floats.scale(b, growth), b));
    }

    /** Newton's method between the instructions that keep its steps in range and that deal with special values. */
    private Node scaled(Floats floats, Node a, Node b) {
        boolean isDouble = floats.bits() == 64;
        int scale = isDouble ? V_DIV_SCALE_F64 : V_DIV_SCALE_F32;
        Node divisor = code.machine(scale, b, b, a);
        Node inverse = refine(floats, floats.reciprocal(divisor), divisor);
        inverse = isDouble ? refine(floats, inverse, divisor) : inverse;
        Node dividend = code.machine(scale, a, b, a);
        Node quotient = floats.multiply(dividend, inverse);
        quotient = isDouble ? quotient : improve(floats, quotient, dividend, divisor, inverse);
        Node rest = floats.residual(divisor, quotient, dividend);
        Node wasScaled = isDouble && code.target().has(Feature.DIV_SCALE_MASK_BUG)
                ? code.op(
                        Op.XORB,
                        code.test(Predicate.EQ, code.high(dividend), code.high(a)),
                        code.test(Predicate.EQ, code.high(divisor), code.high(b)))
                : code.result(dividend, 1, Type.I1);
        Node rounded = code.machine(isDouble ? V_DIV_FMAS_F64 : V_DIV_FMAS_F32, rest, inverse, quotient, wasScaled);
        return code.machine(isDouble ? V_DIV_FIXUP_F64 : V_DIV_FIXUP_F32, rounded, b, a);
    }

    /** Where denormals are flushed, the steps of {@link #scaled} would lose bits; those between mantissas cannot. */
    private Node unscaled(Node a, Node b) {
        Node dividend = single.mantissaOfFinite(a);
        Node divisor = single.mantissaOfFinite(b);
        Node inverse = refine(single, single.reciprocal(divisor), divisor);
        Node quotient = improve(single, single.multiply(dividend, inverse), dividend, divisor, inverse);
        quotient = improve(single, quotient, dividend, divisor, inverse);
        return code.machine(
                V_DIV_FIXUP_F32,
                single.scale(quotient, code.minus(single.exponentOfFinite(a), single.exponentOfFinite(b))),
                b,
                a);
    }

    /**
     * One step makes the quotient exact where single precision can hold it, as it can every tie. Any other quotient of
     * two halves is more than an ulp of single precision away from a tie.
     */
    private Node halves(Node a, Node b) {
        Node dividend = code.op(Op.F16_TO_F32, a);
        Node divisor = code.op(Op.F16_TO_F32, b);
        Node inverse = single.reciprocal(divisor);
        Node quotient = improve(single, single.multiply(dividend, inverse), dividend, divisor, inverse);
        return code.machine(V_DIV_FIXUP_F16, code.op(Op.F32_TO_F16, quotient), b, a);
    }

    /** Long division of the mantissas, in which every remainder is exact. */
    Node remainder(Floats floats, Node a, Node b) {
        if (floats == half) {
            return code.op(Op.F32_TO_F16, remainder(single, code.op(Op.F16_TO_F32, a), code.op(Op.F16_TO_F32, b)));
        }
        Node dividend = floats.mantissa(floats.absolute(a));
        Node divisor = floats.mantissa(floats.absolute(b));
        Node inverse = floats.reciprocal(divisor);
        Node exponent = floats.exponent(b);
        Node distance = code.minus(floats.exponent(a), exponent);

        SizedBuilder.Repetition loop = code.repeat();
        Node rest = loop.carry(dividend);
        Node pending = loop.carry(distance);
        Node step = code.op(Op.SMIN32, pending, code.i32(BITS_PER_STEP));
        Node shifted = floats.scale(rest, step);
        Node reduced = floats.residual(floats.roundToEven(floats.multiply(shifted, inverse)), divisor, shifted);
        Node left = code.minus(pending, step);
        rest.addArg(reduced);
        pending.addArg(left);
        int exponents = floats == single ? 127 + 149 : 1023 + 1074;
        loop.again(code.test(Predicate.SGT, left, 0), Math.ceilDiv(exponents, BITS_PER_STEP));

        Node positive =
                code.select(floats.compare(Predicate.F_OLT, reduced, 0), floats.add(reduced, divisor, 0), reduced);
        Node isSmaller = floats.compare(Predicate.F_OLT, floats.absolute(a), floats.absolute(b), 0);
        return code.select(isSmaller, a, floats.copySign(floats.scale(positive, exponent), a));
    }

    Node squareRoot(Floats floats, Node a, int flags) {
        if (floats == half) {
            return code.machine(V_SQRT_F16, a);
        }
        boolean isEstimate = floats == single && allows(flags, Flags.APPROXIMATE | Flags.ULP_1);
        if (isEstimate && (allows(flags, Flags.APPROXIMATE) || !single.mayBeDenormal(a))) {
            return code.machine(V_SQRT_F32, a);
        }
        int exponent = floats != single ? 256 : code.floatMode().keepsDenormals(32) ? 32 : 64;
        Node isTiny = floats.compare(Predicate.F_OLT, a, isEstimate ? 0x1p-126 : floats == single ? 0x1p-96 : 0x1p-767);
        Node scaled = floats.scale(a, code.select(isTiny, exponent, 0));
        Node root;
        if (isEstimate) {
            root = code.machine(V_SQRT_F32, scaled);
        } else if (floats == single && code.floatMode().keepsDenormals(32)) {
            root = nearestRoot(scaled);
        } else {
            root = code.select(
                    floats.isClass(scaled, Floats.ZEROS | Floats.POSITIVE_INFINITY),
                    scaled,
                    iteratedRoot(floats, scaled));
        }
        return floats.scale(root, code.select(isTiny, -exponent / 2, 0));
    }

    /** Chooses among the estimate and its neighbours. For zeros and infinity, no test passes. */
    private Node nearestRoot(Node a) {
        Node estimate = code.machine(V_SQRT_F32, a);
        Node below = code.plus(estimate, -1);
        Node above = code.plus(estimate, 1);
        Node isHigh = single.compare(Predicate.F_OLE, single.residual(below, estimate, a), 0);
        Node isLow = single.compare(Predicate.F_OGT, single.residual(above, estimate, a), 0);
        return code.select(isLow, above, code.select(isHigh, below, estimate));
    }

    /** Goldschmidt's iteration, as in Markstein, "Software Division and Square Root Using Goldschmidt's Algorithms". */
    private static Node iteratedRoot(Floats floats, Node a) {
        Node estimate = floats.reciprocalRoot(a);
        Node root = floats.multiply(a, estimate);
        Node halfInverse = floats.multiply(estimate, 0.5);
        Node error = floats.residual(halfInverse, root, floats.constant(0.5));
        root = floats.fma(root, error, root);
        halfInverse = floats.fma(halfInverse, error, halfInverse);
        root = improve(floats, root, a, root, halfInverse);
        return floats.bits() == 64 ? improve(floats, root, a, root, halfInverse) : root;
    }

    /** {@code 1 / sqrt(a)} within one ulp, in half or single precision. */
    Node reciprocalRoot(Floats floats, Node a, int flags) {
        if (allows(flags, Flags.APPROXIMATE) || !floats.mayBeDenormal(a)) {
            return floats.reciprocalRoot(a);
        }
        Node isTiny = single.compare(Predicate.F_OLT, a, 0x1p-126);
        Node root = single.reciprocalRoot(single.scale(a, code.select(isTiny, 24, 0)));
        return single.scale(root, code.select(isTiny, 12, 0));
    }
}
