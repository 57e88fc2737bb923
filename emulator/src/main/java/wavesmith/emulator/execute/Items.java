package wavesmith.emulator.execute;

import java.math.BigInteger;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Instruction;
import wavesmith.isa.Operand;

/** The elements of at most 32 bits that lie one after another in a lane of a register tuple. One may span two registers. */
final class Items {
    private Items() {}

    static long read(Wave wave, int tuple, int lane, int item, int bits) {
        int offset = item * bits % Integer.SIZE;
        int registers = Operand.part(tuple, item * bits / Integer.SIZE, offset + bits > Integer.SIZE ? 2 : 1);
        return Bits.field(wave.lane(registers, lane), offset, bits, false);
    }

    /** Fills the first registers of the tuple. */
    static void write(Wave wave, int tuple, int lane, long[] items, int bits) {
        int register = Registers.first(tuple);
        long pending = 0;
        int filled = 0;
        for (long item : items) {
            pending |= (item & Bits.mask(bits)) << filled;
            filled += bits;
            if (filled >= Integer.SIZE) {
                wave.vector(register++)[lane] = (int) pending;
                pending >>>= Integer.SIZE;
                filled -= Integer.SIZE;
            }
        }
    }

    /** Returns all bits that a lane has of a source. */
    static BigInteger whole(Instruction instruction, Wave wave, int lane, int source) {
        int operand = instruction.sources[source];
        if (!Registers.isVectorOperand(operand)) {
            long bits = new ScalarSource(instruction, source).read(wave)
                    & Bits.mask(32L * instruction.opcode.source(source).dwords());
            return new BigInteger(Long.toUnsignedString(bits));
        }
        BigInteger bits = BigInteger.ZERO;
        for (int word = Operand.width(operand) - 1; word >= 0; word--) {
            long dword = Integer.toUnsignedLong(wave.vector(Registers.first(operand) + word)[lane]);
            bits = bits.shiftLeft(Integer.SIZE).or(BigInteger.valueOf(dword));
        }
        return bits;
    }
}
