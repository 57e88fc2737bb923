package wavesmith.emulator.execute;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.DppControl;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;

/** A fixed choice of the lane that each lane reads, as DPP and the permutes make it. */
final class LaneShuffle {
    private static final int OUT_OF_RANGE = -1;

    private final int[] from = new int[Long.SIZE];
    private final long writable;
    private final boolean fetchesInactive;
    private final boolean readsZero;

    /** @param readsZero whether a lane without a source reads zero, rather than being switched off */
    LaneShuffle(IntUnaryOperator source, long writable, boolean fetchesInactive, boolean readsZero) {
        Arrays.setAll(from, source);
        this.writable = writable;
        this.fetchesInactive = fetchesInactive;
        this.readsZero = readsZero;
    }

    static @Nullable LaneShuffle ofDpp(Instruction instruction) {
        long modifiers = instruction.modifiers;
        boolean fetchesInactive = Modifiers.has(modifiers, Modifiers.FETCH_INACTIVE);
        if (instruction.encoding.isDpp8()) {
            int selects = Modifiers.get(modifiers, Modifiers.DPP8_LANES);
            return new LaneShuffle(lane -> (lane & ~7) | (selects >> (3 * (lane & 7)) & 7), -1, fetchesInactive, true);
        } else if (!instruction.encoding.isDpp16()) {
            return null;
        }
        int control = Modifiers.get(modifiers, Modifiers.DPP_CONTROL);
        long rows = Long.expand(Modifiers.get(modifiers, Modifiers.ROW_MASK), 0x0001_0001_0001_0001L);
        long banks = Long.expand(Modifiers.get(modifiers, Modifiers.BANK_MASK), 0x1111) * 15;
        return new LaneShuffle(
                lane -> dppSource(control, lane),
                rows * banks,
                fetchesInactive,
                Modifiers.has(modifiers, Modifiers.BOUND_CONTROL));
    }

    /** Rearranges the values in place, and returns the lanes that stay switched on. */
    long apply(long[] values, long exec, long zero) {
        long[] original = values.clone();
        long lanes = exec & writable;
        for (int lane = 0; lane < values.length; lane++) {
            int source = from[lane];
            boolean valid = source >= 0 && source < values.length && (fetchesInactive || Bits.isSet(exec, source));
            values[lane] = valid ? original[source] : zero;
            if (!valid && !readsZero) {
                lanes &= ~(1L << lane);
            }
        }
        return lanes;
    }

    static int quadSource(int selects, int lane) {
        return (lane & ~3) | (selects >> (2 * (lane & 3)) & 3);
    }

    private static int dppSource(int control, int lane) {
        int row = lane & ~15;
        int column = lane & 15;
        int amount = control & 15;
        return switch (control & ~15) {
            case DppControl.ROW_SHIFT_LEFT -> column + amount < 16 ? lane + amount : OUT_OF_RANGE;
            case DppControl.ROW_SHIFT_RIGHT -> column >= amount ? lane - amount : OUT_OF_RANGE;
            case DppControl.ROW_ROTATE_RIGHT -> row | ((column - amount) & 15);
            case DppControl.ROW_SHARE -> row | amount;
            case DppControl.ROW_XOR_MASK -> lane ^ amount;
            default ->
                switch (control) {
                    case DppControl.WAVE_SHIFT_LEFT_1 -> lane + 1;
                    case DppControl.WAVE_ROTATE_LEFT_1 -> (lane + 1) & 63;
                    case DppControl.WAVE_SHIFT_RIGHT_1 -> lane - 1;
                    case DppControl.WAVE_ROTATE_RIGHT_1 -> (lane - 1) & 63;
                    case DppControl.ROW_MIRROR -> lane ^ 15;
                    case DppControl.ROW_HALF_MIRROR -> lane ^ 7;
                    case DppControl.ROW_BROADCAST_15 -> row - 1;
                    case DppControl.ROW_BROADCAST_31 -> lane >= 32 ? 31 : OUT_OF_RANGE;
                    default -> quadSource(control, lane);
                };
        };
    }
}
