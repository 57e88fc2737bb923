package wavesmith.emulator.execute;

import org.jspecify.annotations.Nullable;
import wavesmith.emulator.number.FloatFormat;
import wavesmith.emulator.number.FloatMode;
import wavesmith.emulator.number.FloatUnit;
import wavesmith.emulator.number.Rounding;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.LaneAddress;
import wavesmith.isa.Operand;

/** Read-modify-write operations, on any memory. Lanes take their turns in ascending order. */
final class AtomicUpdates {
    /** The new contents. Only exchanges that compare, and a few LDS operations, have a second operand. */
    @FunctionalInterface
    private interface Update {
        long apply(LaneAddress place, long old, long data, long second);
    }

    private AtomicUpdates() {}

    /** Returns an atomic that leaves the old value in {@code def}, unless that is none. */
    static @Nullable Operation of(LaneAddressing addressing, OpcodeName mnemonic, int def, int data, int second) {
        DataType type = mnemonic.result();
        Update update = type.isFloat() ? floating(mnemonic.stem(), type.format()) : integer(mnemonic.stem(), type);
        if (update == null) {
            return null;
        }
        int bytes = Math.max(type.bits() / Byte.SIZE, Integer.BYTES);
        return Transfer.eachLane((wave, lane) -> {
            LaneAddress place = addressing.locate(wave, lane, 0, bytes);
            long old = 0;
            if (place != null) {
                if (place.address() % bytes != 0) {
                    throw new Fault("the address of an atomic must be a multiple of " + bytes);
                }
                place.awaitTurn();
                old = place.load(bytes);
                place.store(
                        bytes,
                        update.apply(
                                place,
                                old,
                                wave.lane(data, lane),
                                second == Operand.NONE ? 0 : wave.lane(second, lane)));
            }
            if (def != Operand.NONE) {
                wave.setLane(def, lane, old);
            }
        });
    }

    private static @Nullable Update integer(String stem, DataType type) {
        return switch (stem) {
            case "swap", "storexchg" -> (_, _, data, _) -> data;
            case "cmpswap", "cmpstore" -> (_, old, data, expected) -> old == expected ? data : old;
            case "cmpst" -> (_, old, expected, data) -> old == expected ? data : old;
            case "add" -> (_, old, data, _) -> old + data;
            case "sub" -> (_, old, data, _) -> old - data;
            case "rsub" -> (_, old, data, _) -> data - old;
            case "and" -> (_, old, data, _) -> old & data;
            case "or" -> (_, old, data, _) -> old | data;
            case "xor" -> (_, old, data, _) -> old ^ data;
            case "mskor" -> (_, old, mask, data) -> (old & ~mask) | data;
            case "min" -> (_, old, data, _) -> isLess(type, data, old) ? data : old;
            case "max" -> (_, old, data, _) -> isLess(type, old, data) ? data : old;
            case "inc" -> (_, old, data, _) -> isLess(type, old, data) ? old + 1 : 0;
            case "dec" -> (_, old, data, _) -> old == 0 || isLess(type, data, old) ? data : old - 1;
            case "csub", "sub_clamp" -> (_, old, data, _) -> old < data ? 0 : old - data;
            case "cond_sub" -> (_, old, data, _) -> old < data ? old : old - data;
            case "wrap" -> (_, old, data, second) -> old < data ? old + second : old - data;
            default -> null;
        };
    }

    private static @Nullable Update floating(String stem, FloatFormat format) {
        return switch (stem) {
            case "add" -> (place, old, data, _) -> adder(place, format).add(old, data);
            case "pk_add" ->
                (place, old, data, _) -> {
                    FloatUnit unit = adder(place, format);
                    return Bits.halves(unit.add(old & 0xffff, data & 0xffff), unit.add(old >>> 16, data >>> 16));
                };
            case "min" -> (_, old, data, _) -> FloatMode.STANDARD.unit(format).min(old, data);
            case "max" -> (_, old, data, _) -> FloatMode.STANDARD.unit(format).max(old, data);
            case "cmpswap", "cmpstore" ->
                (_, old, data, expected) -> format.value(old) == format.value(expected) ? data : old;
            case "cmpst" -> (_, old, expected, data) -> format.value(old) == format.value(expected) ? data : old;
            default -> null;
        };
    }

    /** Atomic additions round to nearest. LDS follows the wave's denormal mode, except for doubles. */
    private static FloatUnit adder(LaneAddress place, FloatFormat format) {
        boolean followsMode = place.space() == LaneAddress.Space.LDS && format != FloatFormat.F64;
        return followsMode
                ? place.wave().mode.unit(format).rounding(Rounding.NEAREST_EVEN)
                : FloatMode.STANDARD.unit(format);
    }

    static boolean isLess(DataType type, long a, long b) {
        return type.isSigned() ? type.extend(a) < type.extend(b) : Long.compareUnsigned(a, b) < 0;
    }
}
