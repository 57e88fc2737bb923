package wavesmith.emulator.execute;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import wavesmith.emulator.number.ByteFloat;
import wavesmith.emulator.number.Scales;
import wavesmith.emulator.number.TinyFloat;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.InlineConstants;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/**
 * The WMMA of CDNA 5: dense, sparse and scaled. A row of A or a column of B lies in two lanes, 16 apart, which take turns at
 * runs of its elements. Products of narrow floats are summed in double precision.
 */
final class DeepMatrixProduct implements Operation {
    private static final int SIZE = 16;
    private static final int LANES = 32;

    private final Instruction instruction;
    private final Opcode opcode;
    private final boolean isSparse;
    private final int rows;
    private final int depth;
    private final DataType accumulated;
    private final DataType result;
    private final ScaledMatrixProduct.Format[] formats = new ScaledMatrixProduct.Format[2];

    DeepMatrixProduct(Instruction instruction, OpcodeName mnemonic, Target target) {
        this.instruction = instruction;
        this.opcode = instruction.opcode;
        this.isSparse = opcode.tiedSource() >= 0;
        Matcher shape = Pattern.compile("(\\d+)x16x(\\d+)").matcher(mnemonic.name());
        if (!shape.find()) {
            throw new IllegalStateException(mnemonic.name() + " names no shape");
        }
        this.rows = Integer.parseInt(shape.group(1));
        this.depth = Integer.parseInt(shape.group(2));
        boolean narrows = mnemonic.stem().contains("bf16f32");
        this.result = narrows ? new DataType("bf", 16) : mnemonic.result();
        this.accumulated = narrows ? new DataType("f", 32) : result;
        List<DataType> types = mnemonic.types();
        formats[0] = format(types.get(Math.min(1, types.size() - 1)), 0, target);
        formats[1] = format(types.getLast(), 1, target);
    }

    private ScaledMatrixProduct.Format format(DataType type, int source, Target target) {
        if (opcode.has(Trait.CHOSEN_FORMATS)) {
            return ScaledMatrixProduct.FORMATS[
                    Modifiers.get(instruction.modifiers, source == 0 ? Modifiers.CBSZ : Modifiers.BLGP)];
        } else if (type.bits() == 4) {
            return new ScaledMatrixProduct.Format(4, TinyFloat.FP4::value);
        }
        boolean isSigned = has(Modifiers.neg(source));
        return new ScaledMatrixProduct.Format(
                type.bits(),
                type.isFloat()
                        ? bits -> type.value(bits, target)
                        : bits -> (double) Bits.field(bits, 0, type.bits(), isSigned));
    }

    @Override
    public void execute(Wave wave) {
        if (wave.exec() == 0) {
            return;
        }
        if (wave.exec() != Bits.mask(LANES)) {
            throw new Fault("a matrix product needs all lanes on");
        }
        double[][] a = factor(wave, 0, rows);
        double[][] b = factor(wave, 1, SIZE);
        long[][] sums = new long[LANES][rows / 2];
        for (int lane = 0; lane < LANES; lane++) {
            for (int item = 0; item < rows / 2; item++) {
                sums[lane][item] = sum(
                        a[item / 8 * SIZE + lane / SIZE * 8 + item % 8], b[lane % SIZE], accumulator(wave, lane, item));
            }
        }
        for (int lane = 0; lane < LANES; lane++) {
            Items.write(wave, instruction.defs[0], lane, sums[lane], result.bits());
        }
    }

    private long sum(double[] row, double[] column, double start) {
        double sum = MatrixProduct.accumulate(start, row, column, depth, formats[0].bits() == Integer.SIZE);
        return MatrixProduct.bitsOfSum(sum, result, has(Modifiers.CLAMP));
    }

    /** Returns the rows of A or the columns of B, expanded and scaled. */
    private double[][] factor(Wave wave, int source, int count) {
        ScaledMatrixProduct.Format format = formats[source];
        boolean isCompressed = isSparse && source == 0;
        int items = depth / (isCompressed ? 4 : 2);
        int run = runLength(format.bits(), source);
        double[][] lines = new double[count][depth];
        for (int line = 0; line < count; line++) {
            for (int lane = line % SIZE; lane < LANES; lane += SIZE) {
                for (int item = 0; item < items; item++) {
                    int k = item / run * 2 * run + lane / SIZE * run + item % run;
                    k = isCompressed ? k / 2 * 4 + (int) Items.read(wave, instruction.sources[2], lane, item, 2) : k;
                    double value = format.value()
                            .applyAsDouble(Items.read(
                                    wave,
                                    instruction.sources[source],
                                    lane,
                                    line / SIZE * items + item,
                                    format.bits()));
                    boolean isNegated = result.isFloat()
                            && has(
                                    format.bits() == 16 && item % 2 == 1
                                            ? Modifiers.negHi(source)
                                            : Modifiers.neg(source));
                    lines[line][k] += (isNegated ? -value : value) * scale(wave, source, line, k);
                }
            }
        }
        return lines;
    }

    private int runLength(int bits, int source) {
        if (bits == Integer.SIZE) {
            return 2;
        }
        return bits < Byte.SIZE ? 32 : opcode.has(Trait.CHOSEN_FORMATS) || (isSparse && source == 1) ? 16 : 8;
    }

    private double scale(Wave wave, int source, int line, int k) {
        int operand = opcode.has(Trait.SCALED) ? instruction.sources[3 + source] : Operand.inlineInteger(0);
        if (operand == Operand.inlineInteger(0)) {
            return 1;
        }
        int block = 32 / opcode.source(3).dwords();
        boolean takesUpperLanes =
                has(source == 0 ? Modifiers.opSel(0) : Modifiers.opSelHi(0)) && (source == 1 || rows == SIZE);
        long bits = Operand.isVgpr(operand)
                ? Items.read(wave, operand, line + (takesUpperLanes ? SIZE : 0), k / block, Byte.SIZE)
                : new ScalarSource(instruction, 3 + source).read(wave);
        return switch (Modifiers.get(
                instruction.modifiers, source == 0 ? Modifiers.SCALE_FORMAT_A : Modifiers.SCALE_FORMAT_B)) {
            case 0 -> Scales.powerOfTwo(bits);
            case 1 -> Scales.valueOfE5m3(bits);
            default -> ByteFloat.OCP_FP8.value(bits & 0x7f);
        };
    }

    private double accumulator(Wave wave, int lane, int item) {
        int operand = isSparse ? instruction.defs[0] : instruction.sources[2];
        long bits = Operand.isInline(operand)
                ? InlineConstants.value(opcode.source(2).type(), operand)
                : Items.read(wave, operand, lane, item, accumulated.bits());
        if (!accumulated.isFloat()) {
            return (int) bits;
        }
        double given = accumulated.format().value(bits);
        double value = has(Modifiers.negHi(2)) ? Math.abs(given) : given;
        return has(Modifiers.neg(2)) ? -value : value;
    }

    private boolean has(long modifier) {
        return Modifiers.has(instruction.modifiers, modifier);
    }
}
