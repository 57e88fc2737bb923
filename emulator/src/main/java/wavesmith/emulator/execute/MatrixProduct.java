package wavesmith.emulator.execute;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Feature;
import wavesmith.isa.InlineConstants;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/**
 * WMMA and MFMA, dense and sparse: D = A * B + C over matrices that are spread across the lanes. All lanes
 * take part, whatever EXEC holds. Products of narrow floats are summed in double precision.
 */
final class MatrixProduct implements Operation {
    private final Instruction instruction;
    private final Target target;
    private final MatrixLayout layout;
    private final DataType result;
    private final List<DataType> factors;
    private final boolean isWmma;
    private final boolean isSparse;

    /** The bits from one item of C or D to the next, and the position of the first. */
    private final int resultStride;

    private final int resultOffset;

    private MatrixProduct(Instruction instruction, OpcodeName mnemonic, Target target, int size, int depth) {
        this.instruction = instruction;
        this.target = target;
        this.result = mnemonic.result();
        this.factors = List.of(mnemonic.types().get(1), mnemonic.source());
        this.isWmma = mnemonic.stem().contains("wmma");
        this.isSparse = mnemonic.stem().startsWith("s");
        boolean spreadsHalves = target.has(Feature.REPLICATED_WMMA) && result.bits() == 16;
        this.resultStride = spreadsHalves ? Integer.SIZE : result.bits();
        this.resultOffset = spreadsHalves && has(Modifiers.opSel(2)) ? 16 : 0;
        int items = Operand.width(instruction.defs[0]) * Integer.SIZE / resultStride;
        if (!isWmma) {
            boolean broadcasts = !isSparse && result.bits() != 64;
            this.layout = new MatrixLayout.Mfma(
                    size, depth, items, result.bits() == 64 ? 1 : 4, broadcasts ? instruction.modifiers : 0);
        } else if (target.has(Feature.REPLICATED_WMMA)) {
            this.layout = new MatrixLayout.ReplicatedWmma(depth, target.waveSize());
        } else {
            this.layout = new MatrixLayout.SplitWmma(
                    depth, target.waveSize(), factors.getFirst().bits());
        }
    }

    static @Nullable Operation of(Instruction instruction, OpcodeName mnemonic, Target target) {
        String[] words = mnemonic.stem().split("_", -1);
        String[] shape = words[1].split("x", -1);
        // Here A fills only half of the lanes, and the manual does not say where its indices lie.
        boolean isHalfEmpty = target.waveSize() == 64 && mnemonic.name().equals("v_swmmac_i32_16x16x32_iu4");
        if (mnemonic.types().size() < 2 || isHalfEmpty) {
            return null;
        }
        return new MatrixProduct(instruction, mnemonic, target, Integer.parseInt(shape[0]), Integer.parseInt(shape[2]));
    }

    @Override
    public void execute(Wave wave) {
        double[][] a = isSparse ? expand(wave, factor(wave, 0)) : factor(wave, 0);
        double[][] b = isSparse && !isWmma && Operand.width(instruction.sources[1]) == 8
                ? inRuns(factor(wave, 1))
                : factor(wave, 1);
        int def = instruction.defs[0];
        int items = Operand.width(def) * Integer.SIZE / resultStride;
        long[][] sums = new long[items][wave.lanes];
        for (int item = 0; item < items; item++) {
            for (int lane = 0; lane < wave.lanes; lane++) {
                sums[item][lane] = sum(a, b, accumulator(wave, item, lane), item, lane);
            }
        }
        for (int item = 0; item < items; item++) {
            int position = item * resultStride + resultOffset;
            int register = Registers.first(def) + position / Integer.SIZE;
            new LaneDestination(register, position % Integer.SIZE, result.bits(), LaneDestination.Rest.PRESERVED)
                    .write(wave, sums[item], Bits.mask(wave.lanes));
        }
    }

    private long sum(double[][] a, double[][] b, double start, int item, int lane) {
        boolean roundsEachStep = factors.getFirst().equals(result) && result.bits() == 32;
        double sum = start;
        for (int slice = 0; slice < layout.slices(); slice++) {
            double[] row = a[layout.laneOfA(item, lane, slice)];
            double[] column = b[layout.laneOfB(item, lane, slice)];
            sum = accumulate(sum, row, column, layout.sliceDepth(), roundsEachStep);
        }
        return bitsOfSum(sum, result, has(Modifiers.CLAMP));
    }

    static double accumulate(double start, double[] row, double[] column, int depth, boolean roundsEachStep) {
        double sum = start;
        for (int k = 0; k < depth; k++) {
            sum = roundsEachStep
                    ? Math.fma((float) row[k], (float) column[k], (float) sum)
                    : Math.fma(row[k], column[k], sum);
        }
        return sum;
    }

    static long bitsOfSum(double sum, DataType result, boolean clamps) {
        if (result.isFloat()) {
            return result.format().nearest(sum);
        }
        return clamps ? result.saturate((long) sum) : (long) sum;
    }

    /** Returns the items of A or B, by lane. */
    private double[][] factor(Wave wave, int source) {
        DataType type = factors.get(source);
        int operand = instruction.sources[source];
        boolean signed = DotProduct.isSigned(type, instruction.modifiers, source);
        double[][] values = new double[wave.lanes][Operand.width(operand) * Integer.SIZE / type.bits()];
        for (int lane = 0; lane < wave.lanes; lane++) {
            for (int item = 0; item < values[lane].length; item++) {
                long bits = bits(wave, operand, lane, item * type.bits(), type.bits());
                // xf32 keeps ten bits of the fraction.
                long kept = type.kind().equals("xf") ? bits & (-1L << 13) : bits;
                double value =
                        type.isFloat() ? type.value(kept, target) : (double) Bits.field(bits, 0, type.bits(), signed);
                values[lane][item] = type.isFloat() && isNegated(source, item % 2 != 0) ? -value : value;
            }
        }
        return values;
    }

    /** A sparse A holds two of every four values, and an index register says which. */
    private double[][] expand(Wave wave, double[][] compressed) {
        int count = compressed[0].length;
        int set = indexSet() % (16 / count);
        double[][] dense = new double[wave.lanes][2 * count];
        for (int lane = 0; lane < wave.lanes; lane++) {
            long indices = wave.lane(instruction.sources[2], lane) >>> (2 * count * set);
            for (int item = 0; item < count; item++) {
                dense[lane][item / 2 * 4 + (int) (indices >>> (2 * item) & 3)] += compressed[lane][item];
            }
        }
        return dense;
    }

    /** In CDNA 4's deepest products a lane has one run of A, but two of B: one from each half of the depth. Gives B as A lies. */
    private double[][] inRuns(double[][] given) {
        int slices = layout.slices();
        int size = given.length / slices;
        int run = given[0].length / 2;
        double[][] ordered = new double[given.length][2 * run];
        for (int lane = 0; lane < given.length; lane++) {
            for (int half = 0; half < 2; half++) {
                int position = half * slices + lane / size;
                System.arraycopy(
                        given[lane], half * run, ordered[position / 2 * size + lane % size], position % 2 * run, run);
            }
        }
        return ordered;
    }

    /** The index register has room for the indices of several matrices. */
    private int indexSet() {
        if (isWmma) {
            return (has(Modifiers.opSel(0)) ? 1 : 0) + (has(Modifiers.opSel(1)) ? 2 : 0);
        }
        return has(Modifiers.CBSZ) ? 0 : Modifiers.get(instruction.modifiers, Modifiers.ABID);
    }

    private double accumulator(Wave wave, int item, int lane) {
        int operand = isSparse ? instruction.defs[0] : instruction.sources[2];
        long bits = Operand.isInline(operand)
                ? InlineConstants.value(instruction.opcode.source(2).type(), operand)
                : bits(wave, operand, lane, item * resultStride + resultOffset, result.bits());
        if (!result.isFloat()) {
            return (int) bits;
        }
        double given = result.format().value(bits);
        double value = isWmma && has(Modifiers.negHi(2)) ? Math.abs(given) : given;
        return isNegated(2, false) ? -value : value;
    }

    private boolean isNegated(int source, boolean highHalf) {
        if (isWmma) {
            return has(highHalf ? Modifiers.negHi(source) : Modifiers.neg(source));
        }
        return result.bits() == 64 && Bits.isSet(Modifiers.get(instruction.modifiers, Modifiers.BLGP), source);
    }

    private static long bits(Wave wave, int tuple, int lane, int position, int count) {
        int part = Operand.part(tuple, position / Integer.SIZE, count > Integer.SIZE ? 2 : 1);
        return Bits.field(wave.lane(part, lane), position % Integer.SIZE, count, false);
    }

    private boolean has(long modifier) {
        return Modifiers.has(instruction.modifiers, modifier);
    }
}
