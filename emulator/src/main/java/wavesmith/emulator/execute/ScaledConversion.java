package wavesmith.emulator.execute;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.number.ByteFloat;
import wavesmith.emulator.number.FloatUnit;
import wavesmith.emulator.number.TinyFloat;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/**
 * gfx950's {@code v_cvt_scalef32} instructions, which convert 1, 2 or 32 values to or from a float of 4, 6 or 8 bits. The
 * narrow value times the power of two in the last source is the wide one.
 */
final class ScaledConversion {
    private static final int EXPONENT_BIAS = 127;
    private static final int NOT_A_SCALE = 255;

    private final Instruction instruction;
    private final DataType to;
    private final DataType from;
    private final int count;
    private final int scaleSource;
    private final ByteFloat byteFormat;
    private final @Nullable TinyFloat tinyFormat;

    private ScaledConversion(Instruction instruction, OpcodeName mnemonic, Target target) {
        this.instruction = instruction;
        this.to = mnemonic.result();
        this.from = mnemonic.source();
        this.count = mnemonic.stem().endsWith("pk") ? 2 : mnemonic.stem().contains("pk") ? 32 : 1;
        this.scaleSource = instruction.sources.length - (instruction.opcode.tiedSource() < 0 ? 1 : 2);
        DataType narrow = to.bits() < from.bits() ? to : from;
        this.byteFormat = narrow.byteFormat(target);
        this.tinyFormat = switch (narrow.bits()) {
            case 4 -> TinyFloat.FP4;
            case 6 -> narrow.kind().equals("bf") ? TinyFloat.BF6 : TinyFloat.FP6;
            default -> null;
        };
    }

    /** The manual does not say which random bits the stochastic forms use, so those are left out. */
    static @Nullable Operation of(Instruction instruction, OpcodeName mnemonic, Target target) {
        return mnemonic.stem().contains("_sr")
                ? null
                : Transfer.eachLane(new ScaledConversion(instruction, mnemonic, target)::convert);
    }

    private void convert(Wave wave, int lane) {
        int exponent = (int) Bits.field(read(wave, lane, scaleSource).longValue(), 23, 8, false);
        double scale = exponent == NOT_A_SCALE ? Double.NaN : Math.scalb(1.0, exponent - EXPONENT_BIAS);
        BigInteger result = BigInteger.ZERO;
        for (int i = 0; i < count; i++) {
            long element = to.bits() > from.bits() ? widen(wave, lane, i, scale) : narrow(wave, lane, i, scale);
            result = result.or(BigInteger.valueOf(element).shiftLeft(i * to.bits()));
        }
        write(wave, lane, result);
    }

    private long widen(Wave wave, int lane, int index, double scale) {
        int select = Modifiers.get(instruction.modifiers, Modifiers.OP_SEL);
        int part = count * from.bits() == Byte.SIZE ? select & 3 : count == 2 ? select & 1 : 0;
        long bits = read(wave, lane, 0)
                .shiftRight((part * count + index) * from.bits())
                .longValue();
        double value = tinyFormat != null ? tinyFormat.value(bits) : byteFormat.value(bits);
        return wave.mode.unit(to.format()).write(value * scale);
    }

    /** Two sources give the elements in turn. */
    private long narrow(Wave wave, int lane, int index, double scale) {
        FloatUnit unit = wave.mode.unit(from.format());
        int source = index % scaleSource;
        long bits = read(wave, lane, source)
                .shiftRight(index / scaleSource * from.bits())
                .longValue();
        double value = unit.read(bits & Bits.mask(from.bits()));
        value = Modifiers.has(instruction.modifiers, Modifiers.abs(source)) ? Math.abs(value) : value;
        value = (Modifiers.has(instruction.modifiers, Modifiers.neg(source)) ? -value : value) / scale;
        return tinyFormat != null ? tinyFormat.nearest(value) : byteFormat.nearest(value, unit.saturates());
    }

    private BigInteger read(Wave wave, int lane, int source) {
        int operand = instruction.sources[source];
        if (!Registers.isVectorOperand(operand)) {
            return BigInteger.valueOf(new ScalarSource(instruction, source).read(wave));
        }
        BigInteger bits = BigInteger.ZERO;
        for (int word = Operand.width(operand) - 1; word >= 0; word--) {
            long dword = Integer.toUnsignedLong(wave.vector(Registers.first(operand) + word)[lane]);
            bits = bits.shiftLeft(Integer.SIZE).or(BigInteger.valueOf(dword));
        }
        return bits;
    }

    /** A result of less than a dword goes to the part that op_sel chooses. */
    private void write(Wave wave, int lane, BigInteger result) {
        int first = Registers.first(instruction.defs[0]);
        int bits = count * to.bits();
        if (bits < Integer.SIZE) {
            int chosenByte = Modifiers.get(instruction.modifiers, Modifiers.OP_SEL) >> 2;
            int offset = Byte.SIZE * (bits == Byte.SIZE ? chosenByte : chosenByte & 2);
            int[] register = wave.vector(first);
            register[lane] = (register[lane] & ~((int) Bits.mask(bits) << offset)) | result.intValue() << offset;
        }
        for (int word = 0; word < bits / Integer.SIZE; word++) {
            wave.vector(first + word)[lane] =
                    result.shiftRight(word * Integer.SIZE).intValue();
        }
    }
}
