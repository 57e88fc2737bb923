package wavesmith.compiler.legalize.operations;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;

/** Divides by constants as in Granlund and Montgomery, "Division by Invariant Integers using Multiplication" (1994). */
final class ConstantDivision {
    /** The hardware multiplies numbers of this size at full speed. */
    private static final int FAST_PRODUCT_BITS = 24;

    private final SizedBuilder code;
    private final Integers integers;

    ConstantDivision(SizedBuilder code, Integers integers) {
        this.code = code;
        this.integers = integers;
    }

    /** The value of a sized divisor, if it is a constant other than zero. */
    static @Nullable BigInteger valueOf(Node divisor, boolean isSigned) {
        if (!divisor.isConstant() && !divisor.is(Op.TUPLE)) {
            return null;
        }
        BigInteger value = BigInteger.ZERO;
        for (int i = Math.max(1, divisor.argCount()) - 1; i >= 0; i--) {
            Node part = divisor.isConstant() ? divisor : divisor.arg(i);
            if (!part.isConstant()) {
                return null;
            }
            int bits = part.type().bits();
            value = value.shiftLeft(bits)
                    .or(BigInteger.valueOf(part.immediate()).mod(power(bits)));
        }
        int width = divisor.type().bits();
        return value.signum() == 0 ? null : isSigned && value.testBit(width - 1) ? value.subtract(power(width)) : value;
    }

    private static BigInteger power(int exponent) {
        return BigInteger.ONE.shiftLeft(exponent);
    }

    /** Multiplying by the factor and shifting right divides every number of the size that it was found for. */
    private record Inverse(BigInteger factor, int shift) {
        static Inverse of(BigInteger divisor, int dividendBits, int leastShift) {
            for (int shift = Math.max(leastShift, dividendBits); ; shift++) {
                BigInteger factor = power(shift).divide(divisor).add(BigInteger.ONE);
                BigInteger excess = factor.multiply(divisor).subtract(power(shift));
                if (excess.bitLength() <= shift - dividendBits) {
                    return new Inverse(factor, shift);
                }
            }
        }
    }

    private Node like(Node a, BigInteger value) {
        return code.constant(value, a.type().dwords());
    }

    /** The quotient of a dividend below {@code 2^bits}. */
    Node unsigned(Node a, BigInteger divisor, int bits) {
        int width = a.type().bits();
        int zeros = divisor.getLowestSetBit();
        if (divisor.bitCount() == 1) {
            return integers.shift(Op.LSHR, a, zeros);
        }
        if (divisor.bitLength() >= bits) {
            return integers.extend(integers.compare(Predicate.UGE, a, like(a, divisor)), 1, width / 32, false);
        }
        Inverse small = Inverse.of(divisor, bits, 0);
        if (fitsLowProduct(small, bits, width)) {
            return integers.shift(Op.LSHR, integers.multiply(a, like(a, small.factor)), small.shift);
        }
        Inverse inverse = Inverse.of(divisor, bits, width);
        if (inverse.factor.bitLength() > width && zeros > 0) {
            return unsigned(integers.shift(Op.LSHR, a, zeros), divisor.shiftRight(zeros), bits - zeros);
        }
        Node high = integers.multiplyHigh(a, like(a, inverse.factor), false);
        if (inverse.factor.bitLength() <= width) {
            return integers.shift(Op.LSHR, high, inverse.shift - width);
        }
        // The factor has one bit too many, which stands for adding the dividend; halving first keeps the sum in range.
        Node mean = integers.add(integers.shift(Op.LSHR, integers.subtract(a, high), 1), high);
        return integers.shift(Op.LSHR, mean, inverse.shift - width - 1);
    }

    private static boolean fitsLowProduct(Inverse inverse, int bits, int width) {
        int factorBits = inverse.factor.bitLength();
        return bits + factorBits <= width && inverse.shift < width && (width > 32 || factorBits < FAST_PRODUCT_BITS);
    }

    /** The quotient of a dividend no further from zero than {@code 2^bits}. */
    Node signed(Node a, BigInteger divisor, int bits) {
        Node quotient = byPositive(a, divisor.abs(), bits);
        return divisor.signum() < 0 ? integers.negate(quotient) : quotient;
    }

    private Node byPositive(Node a, BigInteger divisor, int bits) {
        int width = a.type().bits();
        if (divisor.bitCount() == 1) {
            int zeros = divisor.getLowestSetBit();
            if (zeros == 0) {
                return a;
            }
            Node bias = integers.shift(Op.LSHR, zeros == 1 ? a : integers.signs(a), width - zeros);
            return integers.shift(Op.ASHR, integers.add(a, bias), zeros);
        }
        Inverse small = Inverse.of(divisor, bits, 0);
        Node floor;
        if (fitsLowProduct(small, bits + 1, width)) {
            floor = integers.shift(Op.ASHR, integers.multiply(a, like(a, small.factor)), small.shift);
        } else {
            Inverse inverse = Inverse.of(divisor, bits, width);
            Node high = integers.multiplyHigh(a, like(a, inverse.factor), true);
            high = inverse.factor.bitLength() == width ? integers.add(high, a) : high;
            floor = integers.shift(Op.ASHR, high, inverse.shift - width);
        }
        return integers.subtract(floor, integers.signs(a));
    }

    /** Where nothing remains, the odd part of the divisor has an inverse modulo the width. */
    Node exact(Node a, BigInteger divisor, boolean isSigned) {
        int zeros = divisor.getLowestSetBit();
        Node shifted = integers.shift(isSigned ? Op.ASHR : Op.LSHR, a, zeros);
        BigInteger inverse = divisor.shiftRight(zeros).modInverse(power(a.type().bits()));
        return inverse.equals(BigInteger.ONE) ? shifted : integers.multiply(shifted, like(a, inverse));
    }
}
