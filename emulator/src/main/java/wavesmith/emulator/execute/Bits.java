package wavesmith.emulator.execute;

/** Bit-field arithmetic that the scalar and the vector unit have in common. */
final class Bits {
    private Bits() {}

    /** Returns a value whose low bits are set; all of them from a count of 64 on. */
    static long mask(long count) {
        return count >= Long.SIZE ? -1 : (1L << count) - 1;
    }

    static long field(long value, int offset, int width, boolean signed) {
        if (width == 0) {
            return 0;
        }
        int unused = Math.max(0, Long.SIZE - width);
        return signed ? value >> offset << unused >> unused : (value >>> offset) & mask(width);
    }

    static boolean isSet(long value, int bit) {
        return (value >>> bit & 1) != 0;
    }

    static long of(boolean condition) {
        return condition ? 1 : 0;
    }

    static long halves(long low, long high) {
        return (low & 0xffff) | (high & 0xffff) << 16;
    }

    /** The counting functions give -1 when they find no bit. */
    static long leadingZeros(long value, int width) {
        return value == 0 ? -1 : Long.numberOfLeadingZeros(value) - (Long.SIZE - width);
    }

    static long leadingSigns(long signedValue, int width) {
        return leadingZeros(signedValue < 0 ? ~signedValue : signedValue, width);
    }

    static long trailingZeros(long value) {
        return value == 0 ? -1 : Long.numberOfTrailingZeros(value);
    }
}
