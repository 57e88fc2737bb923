package wavesmith.emulator.execute;

import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.emulator.texture.TexelFormat;

/**
 * The registers that hold some channels of a texel, one after the other.
 *
 * @param channels one bit for each channel that takes part
 * @param halves whether a channel has 16 bits
 * @param isPacked whether two such channels share a register
 */
record TexelRegisters(int tuple, int channels, boolean halves, boolean isPacked) {
    void write(Wave wave, int lane, TexelFormat format, int[] values) {
        int next = 0;
        for (int channel = 0; channel < 4; channel++) {
            if (Bits.isSet(channels, channel)) {
                int[] words = wave.vector(register(next));
                int shift = shift(next++);
                words[lane] = halves
                        ? (isPacked ? words[lane] & ~(0xffff << shift) : 0) | format.narrow(values[channel]) << shift
                        : values[channel];
            }
        }
    }

    /** A channel that takes no part is zero. */
    int[] read(Wave wave, int lane, TexelFormat format) {
        int[] values = new int[4];
        int next = 0;
        for (int channel = 0; channel < 4; channel++) {
            if (Bits.isSet(channels, channel)) {
                int word = wave.vector(register(next))[lane];
                values[channel] = halves ? format.widen(word >>> shift(next)) : word;
                next++;
            }
        }
        return values;
    }

    private int register(int position) {
        return Registers.first(tuple) + (halves && isPacked ? position / 2 : position);
    }

    private int shift(int position) {
        return isPacked ? 16 * (position % 2) : 0;
    }
}
