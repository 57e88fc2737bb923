package wavesmith.emulator.execute;

import wavesmith.emulator.state.Wave;

/**
 * Where a vector instruction's result goes: a register, a pair, or a part of a register.
 *
 * @param register the index in {@link Registers}
 */
record LaneDestination(int register, int offset, int bits, Rest rest) {
    /** What becomes of the register's other bits, in the order of SDWA's {@code dst_unused}. */
    enum Rest {
        CLEARED,
        SIGN_EXTENDED,
        PRESERVED
    }

    void write(Wave wave, long[] values, long lanes) {
        int[] words = wave.vector(register);
        if (bits == Integer.SIZE && lanes == Bits.mask(words.length)) {
            for (int lane = 0; lane < words.length; lane++) {
                words[lane] = (int) values[lane];
            }
            return;
        }
        long field = Bits.mask(bits) << offset;
        long preserved = rest == Rest.PRESERVED ? ~field : 0;
        long written = rest == Rest.SIGN_EXTENDED ? -1 : field;
        int unused = Long.SIZE - bits;
        for (long left = lanes; left != 0; left &= left - 1) {
            int lane = Long.numberOfTrailingZeros(left);
            words[lane] = (int) ((words[lane] & preserved) | (values[lane] << unused >> unused << offset & written));
        }
        if (bits > Integer.SIZE) {
            int[] high = wave.vector(register + 1);
            for (long left = lanes; left != 0; left &= left - 1) {
                int lane = Long.numberOfTrailingZeros(left);
                high[lane] = (int) (values[lane] >>> Integer.SIZE);
            }
        }
    }
}
