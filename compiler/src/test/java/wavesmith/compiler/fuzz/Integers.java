package wavesmith.compiler.fuzz;

import java.math.BigInteger;

/** Integers of any width, held as their unsigned value. */
final class Integers {
    private Integers() {}

    static BigInteger ones(int bits) {
        return BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
    }

    static BigInteger wrap(BigInteger value, int bits) {
        if (value.signum() >= 0 && value.bitLength() <= bits) {
            return value;
        }
        return bits < Long.SIZE ? BigInteger.valueOf(value.longValue() & ~(-1L << bits)) : value.and(ones(bits));
    }

    /** The lowest bits of an integer, stored with its lowest byte first. */
    static BigInteger read(byte[] memory, int start, int bits) {
        byte[] bigEndian = new byte[Math.ceilDiv(bits, 8)];
        for (int i = 0; i < bigEndian.length; i++) {
            bigEndian[bigEndian.length - 1 - i] = memory[start + i];
        }
        return wrap(new BigInteger(1, bigEndian), bits);
    }

    static void write(byte[] memory, int start, int bits, BigInteger value) {
        for (int i = 0; 8 * i < bits; i++) {
            memory[start + i] = (byte)
                    (i < 8
                            ? value.longValue() >> (8 * i)
                            : value.shiftRight(8 * i).longValue());
        }
    }

    static BigInteger signed(BigInteger value, int bits) {
        return value.testBit(bits - 1) ? value.subtract(BigInteger.ONE.shiftLeft(bits)) : value;
    }

    static BigInteger saturate(BigInteger value, int bits, boolean isSigned) {
        return isSigned
                ? value.min(ones(bits - 1)).max(ones(bits - 1).not())
                : value.min(ones(bits)).max(BigInteger.ZERO);
    }

    /** Reverses the order of the bits, or of the bytes for groups of 8. */
    static BigInteger reverse(BigInteger value, int bits, int group) {
        if (bits <= Long.SIZE) {
            long whole = group == 1 ? Long.reverse(value.longValue()) : Long.reverseBytes(value.longValue());
            return BigInteger.valueOf(whole >>> (Long.SIZE - bits));
        }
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
