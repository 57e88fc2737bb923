package wavesmith.compiler.fuzz;

import java.math.BigInteger;

/** Integers of any width, held as their unsigned value. */
final class Integers {
    private Integers() {}

    static BigInteger ones(int bits) {
        return BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
    }

    static BigInteger wrap(BigInteger value, int bits) {
        return value.signum() >= 0 && value.bitLength() <= bits ? value : value.and(ones(bits));
    }

    static BigInteger signed(BigInteger value, int bits) {
        return value.testBit(bits - 1) ? value.subtract(BigInteger.ONE.shiftLeft(bits)) : value;
    }

    static BigInteger saturate(BigInteger value, int bits, boolean isSigned) {
        return isSigned
                ? value.min(ones(bits - 1)).max(ones(bits - 1).not())
                : value.min(ones(bits)).max(BigInteger.ZERO);
    }

    /** Reverses the order of groups of bits. */
    static BigInteger reverse(BigInteger value, int bits, int group) {
        BigInteger reversed = BigInteger.ZERO;
        for (int at = 0; at < bits; at += group) {
            reversed = reversed.shiftLeft(group).or(wrap(value.shiftRight(at), group));
        }
        return reversed;
    }

    static BigInteger of(boolean value) {
        return value ? BigInteger.ONE : BigInteger.ZERO;
    }
}
