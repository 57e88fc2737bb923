package wavesmith.emulator.execute;

import org.jspecify.annotations.Nullable;
import wavesmith.emulator.number.ByteFloat;
import wavesmith.emulator.number.FloatFormat;
import wavesmith.emulator.number.Rounding;
import wavesmith.emulator.number.Scales;
import wavesmith.isa.Feature;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Target;

/** The {@code v_cvt} instructions. Conversions to integers saturate, and take NaN to zero. */
final class ConversionFunctions {
    private static final DataType BYTE = new DataType("u", 8);

    private ConversionFunctions() {}

    static @Nullable LaneFunction of(OpcodeName mnemonic) {
        DataType to = mnemonic.result();
        DataType from = mnemonic.source();
        String stem = mnemonic.stem();

        return switch (stem) {
            case "cvt" -> plain(to, from);
            case "cvt_ubyte0", "cvt_ubyte1", "cvt_ubyte2", "cvt_ubyte3" -> {
                int offset = 8 * (stem.charAt(stem.length() - 1) - '0');
                yield (lane, a, _, _) -> lane.unit.write((double) Bits.field(a, offset, 8, false));
            }
            case "cvt_hi" -> (lane, a, _, _) -> lane.unit.convert(lane.sourceUnit, a >> 16 & 0xffff);
            case "cvt_off" -> (lane, a, _, _) -> lane.unit.write((double) from.extend(a) / 16);
            case "cvt_nearest" -> (lane, a, _, _) -> to.saturate((long) Math.floor(lane.sourceUnit.read(a) + 0.5));
            case "cvt_floor" -> (lane, a, _, _) -> to.saturate((long) Math.floor(lane.sourceUnit.read(a)));
            case "cvt_norm" -> normalized(to);
            case "cvt_sr" -> (lane, a, b, _) -> to.format().round(lane.sourceUnit.read(a), Rounding.stochastic(b));
            case "cvt_sr_pk" ->
                (lane, a, b, c) ->
                        Bits.halves(withNoise(lane, to, a + (c & 0xffff)), withNoise(lane, to, b + (c >>> 16)));
            case "cvt_pk_norm" -> pair(normalized(to));
            case "cvt_pk_rtz" ->
                pair((lane, a, _, _) -> lane.unit.rounding(Rounding.TOWARD_ZERO).convert(lane.sourceUnit, a));
            case "cvt_pk", "cvt_pkaccum" -> to.equals(BYTE) ? ConversionFunctions::insertByte : pair(plain(to, from));
            default -> null;
        };
    }

    /** Finishes a stochastic rounding, whose random bits have been added to a float's. */
    private static long withNoise(Lane lane, DataType to, long bits) {
        return to.format() == FloatFormat.BF16 ? bits >> 16 : lane.unit.convert(lane.sourceUnit, bits & Bits.mask(32));
    }

    /** The clamp bit of three conversions asks for the format of scales. */
    private static LaneFunction ofScales(OpcodeName mnemonic, int offset) {
        return switch (mnemonic.stem()) {
            case "cvt" -> (lane, a, _, _) -> lane.unit.write(Scales.valueOfE5m3(a >> offset));
            case "cvt_pk" ->
                (lane, a, b, _) -> Scales.toE5m3(lane.unit.read(a), Math::rint, lane.unit.saturates())
                        | Scales.toE5m3(lane.unit.read(b), Math::rint, lane.unit.saturates()) << 8;
            default ->
                (lane, a, b, _) -> Scales.toE5m3(lane.unit.read(a), Rounding.stochastic(b), lane.unit.saturates());
        };
    }

    private static LaneFunction plain(DataType to, DataType from) {
        if (from.isFloat()) {
            return to.isFloat()
                    ? (lane, a, _, _) -> lane.unit.convert(lane.sourceUnit, a)
                    : (lane, a, _, _) -> to.saturate((long) lane.sourceUnit.read(a));
        }
        return to.isFloat()
                ? (lane, a, _, _) -> lane.unit.write((double) from.extend(a))
                : (_, a, _, _) -> to.saturate(from.extend(a));
    }

    private static LaneFunction normalized(DataType to) {
        long largest = to.saturate(Long.MAX_VALUE);
        double least = to.isSigned() ? -1 : 0;
        return (lane, a, _, _) -> (long) Math.rint(Math.clamp(lane.sourceUnit.read(a), least, 1) * (double) largest);
    }

    private static LaneFunction pair(LaneFunction each) {
        return (lane, a, b, _) -> Bits.halves(each.apply(lane, a, 0, 0), each.apply(lane, b, 0, 0));
    }

    private static long insertByte(Lane lane, long value, long position, long word) {
        long offset = 8 * (position & 3);
        return (word & ~(0xffL << offset)) | BYTE.saturate((long) Math.rint(lane.sourceUnit.read(value))) << offset;
    }

    static @Nullable LaneFunction ofByteFloats(OpcodeName mnemonic, long modifiers, Target target) {
        // Where there is no SDWA, op_sel picks the half, and then the byte in it.
        int offset = (Modifiers.has(modifiers, Modifiers.opSel(0)) ? 16 : 0)
                + (Modifiers.has(modifiers, Modifiers.opSel(1)) ? 8 : 0);
        if (Modifiers.has(modifiers, Modifiers.CLAMP) && target.has(Feature.MATRIX_REUSE)) {
            return ofScales(mnemonic, offset);
        }
        if (mnemonic.source().bits() == 8) {
            ByteFloat from = mnemonic.source().byteFormat(target);
            return switch (mnemonic.stem()) {
                case "cvt" -> (lane, a, _, _) -> lane.unit.write(from.value(a >> offset));
                case "cvt_pk" ->
                    (lane, a, _, _) -> lane.unit.write(from.value(a >> offset))
                            | lane.unit.write(from.value(a >> (offset + 8)))
                                    << mnemonic.result().bits();
                default -> null;
            };
        }
        ByteFloat to = mnemonic.result().byteFormat(target);
        if (mnemonic.source().bits() == 16) {
            return ofHalves(to, mnemonic.stem());
        }
        return switch (mnemonic.stem()) {
            case "cvt_pk" ->
                (lane, a, b, _) -> to.nearest(lane.unit.read(a), lane.unit.saturates())
                        | to.nearest(lane.unit.read(b), lane.unit.saturates()) << 8;
            case "cvt_sr" ->
                (lane, a, b, _) -> to.round(lane.unit.read(a), Rounding.stochastic(b), lane.unit.saturates());
            default -> null;
        };
    }

    private static LaneFunction ofHalves(ByteFloat to, String stem) {
        if (stem.equals("cvt_pk")) {
            return (lane, a, _, _) -> to.nearest(FloatFormat.F16.value(a), lane.unit.saturates())
                    | to.nearest(FloatFormat.F16.value(a >> 16), lane.unit.saturates()) << 8;
        }
        return (lane, a, b, _) -> to.round(FloatFormat.F16.value(a), Rounding.stochastic(b), lane.unit.saturates());
    }
}
