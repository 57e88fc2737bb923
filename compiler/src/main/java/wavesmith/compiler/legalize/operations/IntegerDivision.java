package wavesmith.compiler.legalize.operations;

import static wavesmith.isa.Opcodes.*;

import java.math.BigInteger;
import java.util.function.Supplier;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/**
 * Quotients and remainders of any width, for hardware that cannot divide. A floating-point reciprocal gives an estimate,
 * which is refined as in Rodeheffer, "Software Integer Division" (Microsoft Research, 2008).
 */
final class IntegerDivision {
    /** Up to this size, one biased product in single precision truncates to the exact quotient. */
    private static final int ESTIMATE_BITS = 20;

    private static final int SINGLE_PRECISION = 24;

    private final SizedBuilder code;
    private final Integers integers;
    private final ConstantDivision byConstant;

    IntegerDivision(SizedBuilder code, Integers integers) {
        this.code = code;
        this.integers = integers;
        this.byConstant = new ConstantDivision(code, integers);
    }

    /** Divides scalars of a source width. */
    Node divide(Node dividend, Node divisor, int bits, boolean isSigned, boolean wantsRemainder) {
        Node a = integers.extend(dividend, bits, isSigned);
        Node b = integers.extend(divisor, bits, isSigned);
        int width = a.type().bits();
        if (isSigned && (code.known().unsignedBits(a) == width || code.known().unsignedBits(b) == width)) {
            return signed(a, b, wantsRemainder);
        }
        return unsigned(a, b, code.known().unsignedBits(a), code.known().unsignedBits(b), wantsRemainder);
    }

    /** Divides where nothing remains. */
    Node divideExactly(Node dividend, Node divisor, int bits, boolean isSigned) {
        Node b = integers.extend(divisor, bits, isSigned);
        BigInteger constant = ConstantDivision.valueOf(b, isSigned);
        return constant == null
                ? divide(dividend, divisor, bits, isSigned, false)
                : byConstant.exact(integers.extend(dividend, bits, isSigned), constant, isSigned);
    }

    private Node finish(Node a, Node b, Node quotient, boolean wantsRemainder) {
        return wantsRemainder ? integers.subtract(a, integers.multiply(quotient, b)) : quotient;
    }

    private Node signed(Node a, Node b, boolean wantsRemainder) {
        int dwords = a.type().dwords();
        int dividendBits = code.known().magnitudeBits(a);
        int divisorBits = code.known().magnitudeBits(b);
        int bits = Math.max(dividendBits, divisorBits);
        BigInteger constant = ConstantDivision.valueOf(b, true);
        // The least dword divided by -1 fits only the wider type.
        if (dwords > 1 && bits < 32 && (dividendBits < 31 || (constant != null && constant.bitLength() > 0))) {
            return integers.extend(signed(code.low(a), code.low(b), wantsRemainder), 32, dwords, true);
        }
        if (constant != null) {
            return finish(a, b, byConstant.signed(a, constant, dividendBits), wantsRemainder);
        }
        if (bits <= ESTIMATE_BITS) {
            return finish(a, b, estimate(a, b, true), wantsRemainder);
        }
        int neededBits = Math.min(dividendBits + 1, code.known().unsignedBits(a));
        if (dwords == 2 && neededBits > 32) {
            // The short way is for numbers that are not negative, so it needs no signs.
            return unlessShort(
                    a,
                    b,
                    wantsRemainder,
                    () -> withSign(
                            a, b, pair(integers.absolute(a), integers.absolute(b), wantsRemainder), wantsRemainder));
        }
        Node magnitude = unsigned(
                integers.absolute(a),
                integers.absolute(b),
                neededBits,
                Math.min(divisorBits + 1, code.known().unsignedBits(b)),
                wantsRemainder);
        return withSign(a, b, magnitude, wantsRemainder);
    }

    private Node withSign(Node a, Node b, Node magnitude, boolean wantsRemainder) {
        return integers.applySigns(magnitude, integers.signs(wantsRemainder ? a : integers.bitwise(Op.XOR, a, b)));
    }

    private Node unsigned(Node a, Node b, int dividendBits, int divisorBits, boolean wantsRemainder) {
        int dwords = a.type().dwords();
        int bits = Math.max(dividendBits, divisorBits);
        int needed = Math.max(1, Math.ceilDiv(bits, 32));
        if (needed < dwords) {
            Node narrow = unsigned(
                    code.extract(a, 0, needed), code.extract(b, 0, needed), dividendBits, divisorBits, wantsRemainder);
            return integers.extend(narrow, 32 * needed, dwords, false);
        }
        BigInteger constant = ConstantDivision.valueOf(b, false);
        if (constant != null && !(wantsRemainder && constant.bitCount() == 1)) {
            return finish(a, b, byConstant.unsigned(a, constant, dividendBits), wantsRemainder);
        }
        boolean isShiftedOne = (b.is(Op.SHL32) || b.is(Op.SHL64)) && b.arg(0).isConstant(1);
        if (constant != null || isShiftedOne) {
            return wantsRemainder
                    ? integers.bitwise(Op.AND, a, integers.add(b, integers.constantLike(b, -1)))
                    : integers.shift(Op.LSHR, a, b.arg(1));
        }
        if (dwords == 2 && dividendBits <= 32) {
            // A divisor with a high dword is greater than the dividend.
            Node narrow = unsigned(code.low(a), code.low(b), dividendBits, 32, wantsRemainder);
            Node fits = code.test(Predicate.EQ, code.high(b), 0);
            return code.tuple(code.select(fits, narrow, wantsRemainder ? code.low(a) : code.i32(0)), code.i32(0));
        }
        if (dwords == 1) {
            if (dividendBits <= ESTIMATE_BITS) {
                return finish(a, b, estimate(a, b, false), wantsRemainder);
            }
            return bits <= SINGLE_PRECISION
                    ? finish(a, b, correctedEstimate(a, b), wantsRemainder)
                    : dword(a, b, wantsRemainder);
        }
        return dwords == 2
                ? unlessShort(a, b, wantsRemainder, () -> pair(a, b, wantsRemainder))
                : bitByBit(a, b, wantsRemainder);
    }

    private Node reciprocal(Node value) {
        return code.machine(V_RCP_IFLAG_F32, value);
    }

    private Node scale(Node value, float factor) {
        return code.op(Op.FMUL32, value, code.f32(factor));
    }

    /**
     * The reciprocal and two products are off by at most 2^-22 together. With the bias the result is thus never too
     * small, and too large by less than 2^-20 of itself, which cannot reach the next integer.
     */
    private Node estimate(Node a, Node b, boolean isSigned) {
        Op toFloat = isSigned ? Op.S32_TO_F32 : Op.U32_TO_F32;
        Node inverse = scale(reciprocal(code.op(toFloat, b)), 1 + 0x1p-21f);
        return code.op(isSigned ? Op.F32_TO_S32 : Op.F32_TO_U32, code.op(Op.FMUL32, code.op(toFloat, a), inverse));
    }

    /** For operands that single precision holds exactly, the estimate is off by at most one in either direction. */
    private Node correctedEstimate(Node a, Node b) {
        Node product = code.op(Op.FMUL32, code.op(Op.U32_TO_F32, a), reciprocal(code.op(Op.U32_TO_F32, b)));
        Node quotient = code.op(Op.F32_TO_U32, product);
        Node remainder = code.minus(a, code.machine(V_MUL_U32_U24, quotient, b));
        return code.op(Op.ADDC32, quotient, code.ashr(remainder, 31), code.test(Predicate.SGE, remainder, b));
    }

    private Node dword(Node a, Node b, boolean wantsRemainder) {
        // The factor is just below 2^32, so that the inverse is never too large.
        Node inverse = code.op(Op.F32_TO_U32, scale(reciprocal(code.op(Op.U32_TO_F32, b)), 0x1.fffffcp31f));
        return correct(a, b, integers.multiplyHigh(a, refine(inverse, code.negate(b)), false), wantsRemainder);
    }

    /** One step of Newton's method on a fixed-point inverse. */
    private Node refine(Node inverse, Node negatedDivisor) {
        return integers.add(inverse, integers.multiplyHigh(inverse, integers.multiply(negatedDivisor, inverse), false));
    }

    /** Finishes a quotient that is too small by at most two. */
    private Node correct(Node a, Node b, Node estimate, boolean wantsRemainder) {
        Node first = finish(a, b, estimate, true);
        Node second = reduce(first, b);
        if (wantsRemainder) {
            return reduce(second, b);
        }
        Node once = integers.compare(Predicate.UGE, first, b);
        Node twice = integers.compare(Predicate.UGE, second, b);
        if (a.type().dwords() == 1) {
            return integers.increment(integers.increment(estimate, once), twice);
        }
        return addWithCarry(estimate, code.select(once, 1, 0), twice);
    }

    private Node addWithCarry(Node pair, Node dword, Node carry) {
        Node low = code.op(Op.ADDC32, code.low(pair), dword, carry);
        return code.tuple(low, integers.increment(code.high(pair), code.result(low, 1, Type.I1)));
    }

    /** Takes the divisor away if it fits. Where it does not, the difference wraps around to a greater number. */
    private Node reduce(Node remainder, Node b) {
        if (b.type().dwords() == 1) {
            return code.op(Op.UMIN32, remainder, code.minus(remainder, b));
        }
        Integers.Checked difference = integers.ripple(Op.SUBB32, remainder, b);
        return code.select(difference.overflow(), remainder, difference.value());
    }

    private Node pair(Node a, Node b, boolean wantsRemainder) {
        // The processors that can accumulate doubles in place also work on them at full speed.
        return code.has(V_FMAC_F64) ? pairByDoubles(a, b, wantsRemainder) : pairByIntegers(a, b, wantsRemainder);
    }

    /** Most 64-bit operands are sizes and indices, for which the short way is worth a branch. */
    private Node unlessShort(Node a, Node b, boolean wantsRemainder, Supplier<Node> longWay) {
        if (code.mayRunInWholeWave()) {
            return longWay.get();
        }
        return code.choose(
                code.test(Predicate.EQ, code.or(code.high(a), code.high(b)), 0),
                () -> code.tuple(dword(code.low(a), code.low(b), wantsRemainder), code.i32(0)),
                longWay);
    }

    private Node pairByIntegers(Node a, Node b, boolean wantsRemainder) {
        Node divisor = code.op(
                Op.FMA32, code.op(Op.U32_TO_F32, code.high(b)), code.f32(0x1p32f), code.op(Op.U32_TO_F32, code.low(b)));
        Node scaled = scale(reciprocal(divisor), 0x1.fffff8p63f);
        Node high = code.machine(V_TRUNC_F32, scale(scaled, 0x1p-32f));
        Node low = code.op(Op.FMA32, high, code.f32(-0x1p32f), scaled);
        Node inverse = code.tuple(code.op(Op.F32_TO_U32, low), code.op(Op.F32_TO_U32, high));
        Node negated = integers.negate(b);
        inverse = refine(refine(inverse, negated), negated);
        return correct(a, b, integers.multiplyHigh(a, inverse, false), wantsRemainder);
    }

    /**
     * Long division with two digits. The inverse is too small by between 2^-41 and 2^-39 of itself, so the first digit
     * leaves a quotient below 2^26, and the second one a quotient of at most one.
     */
    private Node pairByDoubles(Node a, Node b, boolean wantsRemainder) {
        Node divisor = Conversions.pairToDouble(code, b, false);
        Node rough = code.machine(V_RCP_F64, divisor);
        Node error = code.op(Op.FMA64, code.op(Op.FNEG64, divisor), rough, code.f64(1 - 0x1p-40));
        Node inverse = code.op(Op.FMA64, error, rough, rough);
        Node product = code.op(Op.FMUL64, Conversions.pairToDouble(code, a, false), inverse);
        Node first = Conversions.doubleToPair(code, product, false);
        Node rest = finish(a, b, first, true);
        Node second =
                code.machine(V_CVT_U32_F64, code.op(Op.FMUL64, Conversions.pairToDouble(code, rest, false), inverse));
        rest = finish(rest, b, code.tuple(second, code.i32(0)), true);
        return wantsRemainder ? reduce(rest, b) : addWithCarry(first, second, integers.compare(Predicate.UGE, rest, b));
    }

    /** Restoring division: the dividend moves out into the remainder as the quotient moves in. */
    private Node bitByBit(Node a, Node b, boolean wantsRemainder) {
        int dwords = a.type().dwords();
        Node[] state = code.words(integers.extend(a, 32 * dwords, 2 * dwords, false));
        SizedBuilder.Repetition loop = code.repeat();
        Node steps = loop.carry(code.i32(32L * dwords));
        for (int i = 0; i < state.length; i++) {
            state[i] = loop.carry(state[i]);
        }
        Node[] next = code.words(integers.shift(Op.SHL, code.join(state), 1));
        Node remainder = code.join(next, dwords, dwords);
        Integers.Checked difference = integers.ripple(Op.SUBB32, remainder, b);
        next[0] = code.or(next[0], code.select(difference.overflow(), 0, 1));
        remainder = code.select(difference.overflow(), remainder, difference.value());
        System.arraycopy(code.words(remainder), 0, next, dwords, dwords);
        for (int i = 0; i < state.length; i++) {
            state[i].addArg(next[i]);
        }
        Node remaining = code.plus(steps, -1);
        steps.addArg(remaining);
        loop.again(code.test(Predicate.NE, remaining, 0));
        return code.join(next, wantsRemainder ? dwords : 0, dwords);
    }
}
