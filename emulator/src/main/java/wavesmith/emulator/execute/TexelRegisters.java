package wavesmith.emulator.execute;

import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.emulator.texture.TexelFormat;

/**
 * The registers that hold some channels of a texel, one after the other.
 *
 * @param channels one bit for each channel that takes part
 * @param halves whether two channels share a register
 */
record TexelRegisters(int tuple, int channels, boolean halves) {
    void write(Wave wave, int lane, TexelFormat format, int[] values) {
        int next = 0;
        for (int channel = 0; channel < 4; channel++) {
            if (Bits.isSet(channels, channel)) {
                int[] words = wave.vector(Registers.first(tuple) + (halves ? next / 2 : next));
                int shift = 16 * (next++ % 2);
                words[lane] = halves
                        ? (words[lane] & ~(0xffff << shift)) | format.narrow(values[channel]) << shift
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
                int word = wave.vector(Registers.first(tuple) + (halves ? next / 2 : next))[lane];
                values[channel] = halves ? format.widen(word >>> (16 * (next % 2))) : word;
                next++;
            }
        }
        return values;
    }
}
