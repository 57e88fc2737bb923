package wavesmith.emulator.execute;

import java.math.BigInteger;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.number.ByteFloat;
import wavesmith.emulator.number.FloatUnit;
import wavesmith.emulator.number.Rounding;
import wavesmith.emulator.number.Scales;
import wavesmith.emulator.number.TinyFloat;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/**
 * The {@code v_cvt_scale} instructions, which convert from 1 to 32 values to or from a float of 4, 6 or 8 bits. The
 * narrow value times the power of two in the last source is the wide one.
 */
final class ScaledConversion {

    private final Instruction instruction;
    private final DataType to;
    private final DataType from;
    private final int count;
    private final int scaleSource;
    private final boolean isStochastic;
    private final ByteFloat byteFormat;
    private final @Nullable TinyFloat tinyFormat;

    private ScaledConversion(Instruction instruction, OpcodeName mnemonic, Target target) {
        this.instruction = instruction;
        this.to = mnemonic.result();
        this.from = mnemonic.source();
        this.count = count(mnemonic.stem());
        this.isStochastic = mnemonic.stem().contains("_sr");
        this.scaleSource = instruction.sources.length - (instruction.opcode.tiedSource() < 0 ? 1 : 2);
        DataType narrow = to.bits() < from.bits() ? to : from;
        this.byteFormat = narrow.byteFormat(target);
        this.tinyFormat = switch (narrow.bits()) {
            case 4 -> TinyFloat.FP4;
            case 6 -> narrow.kind().equals("bf") ? TinyFloat.BF6 : TinyFloat.FP6;
            default -> null;
        };
    }

    private static int count(String stem) {
        return switch (stem.substring(stem.lastIndexOf('_') + 1)) {
            case "pk" -> 2;
            case "pk8" -> 8;
            case "pk16" -> 16;
            case "pk32", "2xpk16" -> 32;
            default -> 1;
        };
    }

    static Operation of(Instruction instruction, OpcodeName mnemonic, Target target) {
        return Transfer.eachLane(new ScaledConversion(instruction, mnemonic, target)::convert);
    }

    private void convert(Wave wave, int lane) {
        double scale = Scales.powerOfTwo(
                instruction.opcode.has(Trait.SCALE_SELECT)
                        ? selectedScale(wave, lane)
                        : read(wave, lane, scaleSource).longValue() >> 23);
        BigInteger result = BigInteger.ZERO;
        for (int i = 0; i < count; i++) {
            long element = to.bits() > from.bits() ? widen(wave, lane, i, scale) : narrow(wave, lane, i, scale);
            result = result.or(BigInteger.valueOf(element).shiftLeft(i * to.bits()));
        }
        write(wave, lane, result);
    }

    /** Both halves of the wave take their scales from the lanes of one, and perhaps each another byte. */
    private long selectedScale(Wave wave, int lane) {
        int select = Modifiers.get(instruction.modifiers, Modifiers.OP_SEL);
        int half = lane / 16;
        int chosen;
        if (from.bits() == Byte.SIZE) {
            chosen = (select & 2) + (Bits.isSet(select, 3) ? half : select >> 2);
        } else {
            chosen = Bits.isSet(select, 2) ? (select >> 1 & 1) + 2 * half : (select & 2) + half;
        }
        return read(wave, lane % 16 + 16 * (select & 1), scaleSource).longValue() >> (Byte.SIZE * chosen);
    }

    /** The generator takes a step after each element. In the forms of 8 and 16 elements, two share a step and have 16 bits each. */
    private DoubleUnaryOperator rounding(Wave wave, int lane, int index) {
        if (!isStochastic) {
            return Math::rint;
        }
        long random = read(wave, lane, 1).longValue();
        int sharing = count == 8 || count == 16 ? 2 : 1;
        for (int i = 0; i < index / sharing; i++) {
            random = VectorIntegerFunctions.nextRandom(random);
        }
        return Rounding.stochastic(sharing == 1 ? random : Bits.field(random, 16 * (index % 2), 16, false) << 16);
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
        int sources = isStochastic ? 1 : scaleSource;
        int source = index % sources;
        long bits = read(wave, lane, source)
                .shiftRight((count == 1 && from.bits() == 16 && Modifiers.has(instruction.modifiers, Modifiers.opSel(0))
                                ? 1
                                : index / sources)
                        * from.bits())
                .longValue();
        double value = unit.read(bits & Bits.mask(from.bits()));
        value = Modifiers.has(instruction.modifiers, Modifiers.abs(source)) ? Math.abs(value) : value;
        value = (Modifiers.has(instruction.modifiers, Modifiers.neg(source)) ? -value : value) / scale;
        DoubleUnaryOperator rounding = rounding(wave, lane, index);
        return tinyFormat != null
                ? tinyFormat.round(value, rounding)
                : byteFormat.round(value, rounding, unit.saturates());
    }

    private BigInteger read(Wave wave, int lane, int source) {
        return Items.whole(instruction, wave, lane, source);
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
