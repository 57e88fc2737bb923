package wavesmith.emulator.execute;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Instruction;
import wavesmith.isa.Operand;
import wavesmith.isa.SlotType;

/** Reads one source of a vector instruction for many lanes, with its part selection and its sign modifiers. */
final class LaneSource {
    /**
     * The bits of an operand that an instruction takes.
     *
     * @param signed whether they are extended with their sign
     */
    record Part(int offset, int bits, boolean signed) {}

    private final int register;
    private final boolean wide;
    private final @Nullable ScalarSource scalar;
    private final boolean laneMask;
    private final int left;
    private final int right;
    private final long kept;
    private final long flipped;

    /** Whether a register is taken whole and needs only to be extended, which is by far the commonest case. */
    private final boolean isPlainWord;

    /**
     * @param type decides what a constant means
     * @param part what is selected
     * @param element how the operation reads the selection
     */
    LaneSource(Instruction instruction, int index, SlotType type, Part part, Part element, boolean abs, boolean neg) {
        int operand = instruction.sources[index];
        this.register = Registers.first(operand);
        this.wide = Operand.width(operand) > 1;
        this.scalar = Registers.isVectorOperand(operand) ? null : new ScalarSource(instruction, index, type);
        this.laneMask = type == SlotType.LANE_MASK;
        int bits = Math.min(part.bits, element.bits);
        this.left = Long.SIZE - part.offset - bits;
        this.right = Long.SIZE - bits;
        long sign = 1L << (element.bits - 1);
        long extension =
                bits < element.bits && !part.signed ? Bits.mask(bits) : element.signed ? -1 : Bits.mask(element.bits);
        this.kept = abs ? extension & ~sign : extension;
        this.flipped = neg ? sign : 0;
        this.isPlainWord = bits == Integer.SIZE && part.offset == 0 && !neg;
    }

    /** Fills in the first {@code count} lanes. */
    void read(Wave wave, long[] values, int count) {
        if (scalar != null) {
            readScalar(scalar.read(wave), values, count);
        } else if (wide) {
            int[] low = wave.vector(register);
            int[] high = wave.vector(register + 1);
            for (int lane = 0; lane < count; lane++) {
                values[lane] = select(Wave.join(low[lane], high[lane]));
            }
        } else if (isPlainWord) {
            int[] words = wave.vector(register);
            long extension = kept;
            for (int lane = 0; lane < count; lane++) {
                values[lane] = words[lane] & extension;
            }
        } else {
            int[] words = wave.vector(register);
            for (int lane = 0; lane < count; lane++) {
                values[lane] = select(words[lane]);
            }
        }
    }

    /** Returns what the operation sees when the register holds these bits. */
    long select(long bits) {
        return ((bits << left >> right) & kept) ^ flipped;
    }

    private void readScalar(long bits, long[] values, int count) {
        if (laneMask) {
            for (int lane = 0; lane < count; lane++) {
                values[lane] = bits >>> lane & 1;
            }
        } else {
            Arrays.fill(values, 0, count, select(bits));
        }
    }
}
