package wavesmith.emulator.execute;

import wavesmith.emulator.number.ByteFloat;
import wavesmith.emulator.number.FloatFormat;
import wavesmith.emulator.number.FloatMode;
import wavesmith.emulator.number.FloatUnit;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Operand;
import wavesmith.isa.SlotType;
import wavesmith.isa.Target;

/** The sum of an accumulator and the products of the elements that two registers pack. */
final class DotProduct {
    private DotProduct() {}

    static LaneFunction of(Instruction instruction, OpcodeName mnemonic, Target target) {
        if (mnemonic.source().isByteFloat()) {
            return ofByteFloats(
                    mnemonic.types().get(1).byteFormat(target),
                    mnemonic.source().byteFormat(target));
        }
        return mnemonic.result().isFloat()
                ? ofFloats(instruction, mnemonic, target)
                : ofIntegers(instruction.modifiers, mnemonic.source());
    }

    private static LaneFunction ofByteFloats(ByteFloat first, ByteFloat second) {
        return (_, a, b, c) -> {
            double sum = FloatFormat.F32.value(c);
            for (int offset = 0; offset < Integer.SIZE; offset += Byte.SIZE) {
                sum += first.value(a >> offset) * second.value(b >> offset);
            }
            return FloatFormat.F32.nearest(sum);
        };
    }

    private static LaneFunction ofIntegers(long modifiers, DataType type) {
        int bits = type.bits();
        boolean signedA = isSigned(type, modifiers, 0);
        boolean signedB = isSigned(type, modifiers, 1);
        return (_, a, b, c) -> {
            long sum = c;
            for (int offset = 0; offset < Integer.SIZE; offset += bits) {
                sum += Bits.field(a, offset, bits, signedA) * Bits.field(b, offset, bits, signedB);
            }
            return sum;
        };
    }

    /** For the types {@code iu8} and {@code iu4}, a factor's neg bit says that it is signed. */
    static boolean isSigned(DataType type, long modifiers, int source) {
        return type.kind().equals("iu") ? Modifiers.has(modifiers, Modifiers.neg(source)) : type.isSigned();
    }

    private static LaneFunction ofFloats(Instruction instruction, OpcodeName mnemonic, Target target) {
        FloatFormat format = mnemonic.result().format();
        boolean flushes = format == FloatFormat.BF16 || target.has(Feature.UNIFIED_REGISTER_FILE);
        FloatUnit result = flushes ? FloatMode.STANDARD.unit(format).flushing() : FloatMode.STANDARD.unit(format);
        FloatUnit standard = FloatMode.STANDARD.unit(mnemonic.source().format());
        FloatUnit factors = flushes ? standard.flushing() : standard;
        boolean fillsA = fillsBothHalves(instruction, 0, target);
        boolean fillsB = fillsBothHalves(instruction, 1, target);
        return (_, a, b, c) -> {
            long x = fillsA ? Bits.halves(a, a) : a;
            long y = fillsB ? Bits.halves(b, b) : b;
            return result.write(element(instruction, factors, 0, x, false) * element(instruction, factors, 1, y, false)
                    + element(instruction, factors, 0, x, true) * element(instruction, factors, 1, y, true)
                    + result.read(c));
        };
    }

    /** Whether a factor is an inline constant that stands in both halves: see "Inline Constants with Packed Math". */
    private static boolean fillsBothHalves(Instruction instruction, int source, Target target) {
        Generation since =
                instruction.opcode.source(source).type() == SlotType.PACKED_BF16 ? Generation.GFX11 : Generation.GFX12;
        return Operand.isInline(instruction.sources[source])
                && (!hasSelects(instruction) || target.generation().atLeast(since));
    }

    private static boolean hasSelects(Instruction instruction) {
        return instruction.opcode.format() == Format.VOP3P && instruction.encoding != Encoding.DUAL;
    }

    private static double element(Instruction instruction, FloatUnit unit, int source, long pair, boolean second) {
        long modifiers = instruction.modifiers;
        boolean selects = hasSelects(instruction);
        boolean high = selects
                ? Modifiers.has(modifiers, second ? Modifiers.opSelHi(source) : Modifiers.opSel(source))
                : second;
        double value = unit.read(Bits.field(pair, high ? 16 : 0, 16, false));
        double magnitude = Modifiers.has(modifiers, Modifiers.abs(source)) ? Math.abs(value) : value;
        return Modifiers.has(modifiers, selects && second ? Modifiers.negHi(source) : Modifiers.neg(source))
                ? -magnitude
                : magnitude;
    }
}
