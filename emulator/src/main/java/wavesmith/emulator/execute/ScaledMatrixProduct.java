package wavesmith.emulator.execute;

import java.util.function.LongToDoubleFunction;
import wavesmith.emulator.number.ByteFloat;
import wavesmith.emulator.number.FloatFormat;
import wavesmith.emulator.number.Scales;
import wavesmith.emulator.number.TinyFloat;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.InlineConstants;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Operand;
import wavesmith.isa.SlotType;
import wavesmith.isa.Trait;

/**
 * CDNA 4's products of matrices of 8-bit, 6-bit and 4-bit floats. Each block of 32 elements of a row of A, or of a column
 * of B, may have a power of two as its scale. All lanes take part, and the sum is kept in double precision.
 */
final class ScaledMatrixProduct implements Operation {
    private static final int LANES = 64;
    /** The elements that share a scale, and also those that one lane holds. */
    private static final int BLOCK = 32;

    record Format(int bits, LongToDoubleFunction value) {}

    /** By their numbers in cbsz and blgp. */
    static final Format[] FORMATS = {
        new Format(8, ByteFloat.OCP_FP8::value),
        new Format(8, ByteFloat.OCP_BF8::value),
        new Format(6, TinyFloat.FP6::value),
        new Format(6, TinyFloat.BF6::value),
        new Format(4, TinyFloat.FP4::value)
    };

    private final Instruction instruction;
    private final int items;
    private final int size;
    private final int depth;

    ScaledMatrixProduct(Instruction instruction) {
        this.instruction = instruction;
        this.items = Operand.width(instruction.defs[0]);
        this.size = (int) Math.sqrt(items * LANES);
        this.depth = BLOCK * LANES / size;
    }

    @Override
    public void execute(Wave wave) {
        double[][] rows = factor(wave, 0);
        double[][] columns = factor(wave, 1);
        int[][] sums = new int[items][LANES];
        for (int item = 0; item < items; item++) {
            for (int lane = 0; lane < LANES; lane++) {
                double[] row = rows[item % 4 + 4 * (lane / size + LANES / size * (item / 4))];
                double[] column = columns[lane % size];
                double sum = accumulator(wave, item, lane);
                for (int k = 0; k < depth; k++) {
                    sum += row[k] * column[k];
                }
                sums[item][lane] = (int) FloatFormat.F32.nearest(sum);
            }
        }
        for (int item = 0; item < items; item++) {
            System.arraycopy(sums[item], 0, wave.vector(Registers.first(instruction.defs[0]) + item), 0, LANES);
        }
    }

    /** Returns the rows of A or the columns of B, with their scales applied. */
    private double[][] factor(Wave wave, int source) {
        Format format = FORMATS[Modifiers.get(instruction.modifiers, source == 0 ? Modifiers.CBSZ : Modifiers.BLGP)];
        // A lane holds one run of 32 elements, but of bytes two runs of 16: one from each half of the depth.
        int run = format.bits == 8 ? BLOCK / 2 : BLOCK;
        double[][] lines = new double[size][depth];
        for (int lane = 0; lane < LANES; lane++) {
            for (int item = 0; item < BLOCK; item++) {
                int k = item / run * depth / 2 + lane / size * run + item % run;
                double value = format.value.applyAsDouble(
                        Items.read(wave, instruction.sources[source], lane, item, format.bits));
                lines[lane % size][k] = value * scale(wave, source, lane % size + k / BLOCK * size);
            }
        }
        return lines;
    }

    private double scale(Wave wave, int source, int lane) {
        if (!instruction.opcode.has(Trait.SCALED)) {
            return 1;
        }
        int index = (int) Long.compress(instruction.modifiers, Modifiers.scaleByte(source));
        return Scales.powerOfTwo(wave.lane(instruction.sources[3 + source], lane) >>> (8 * index));
    }

    private double accumulator(Wave wave, int item, int lane) {
        int operand = instruction.sources[2];
        return FloatFormat.F32.value(
                Operand.isInline(operand)
                        ? InlineConstants.value(SlotType.F32, operand)
                        : wave.lane(Operand.part(operand, item, 1), lane));
    }
}
