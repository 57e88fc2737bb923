package wavesmith.emulator.execute;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;

/** The vector unit's integer arithmetic and logic, at every width. */
final class VectorIntegerFunctions {
    private VectorIntegerFunctions() {}

    static @Nullable LaneFunction of(OpcodeName mnemonic, long modifiers) {
        if (mnemonic.stem().matches("mad(_nc)?")
                && mnemonic.result().bits() == 64
                && Modifiers.has(modifiers, Modifiers.CLAMP)) {
            return mnemonic.result().isSigned()
                    ? (_, a, b, c) -> overflows(a * b, c) ? (c >> 63) ^ Long.MAX_VALUE : a * b + c
                    : (_, a, b, c) -> Long.compareUnsigned(a * b + c, c) < 0 ? -1 : a * b + c;
        }
        LaneFunction function = arithmetic(mnemonic);
        function = function != null ? function : bitwise(mnemonic, modifiers);
        return function != null ? function : bytewise(mnemonic);
    }

    /** Returns the function for the lane mask that an instruction writes besides its result. */
    static @Nullable LaneFunction flag(OpcodeName mnemonic) {
        LaneFunction exact = arithmetic(mnemonic);
        if (exact == null) {
            return null;
        } else if (mnemonic.result().bits() == 32) {
            return (lane, a, b, c) -> exact.apply(lane, a, b, c) >>> 32;
        }
        // Bit 64 of the sum, which for signed operands is its sign.
        return mnemonic.result().isSigned()
                ? (_, a, b, c) -> Bits.of((overflows(a * b, c) ? c : a * b + c) < 0)
                : (_, a, b, c) -> Bits.of(Long.compareUnsigned(a * b + c, c) < 0);
    }

    private static @Nullable LaneFunction arithmetic(OpcodeName mnemonic) {
        return switch (mnemonic.stem()) {
            case "add", "add_nc", "add_co" -> (_, a, b, _) -> a + b;
            case "sub", "sub_nc", "sub_co" -> (_, a, b, _) -> a - b;
            case "subrev", "subrev_nc", "subrev_co" -> (_, a, b, _) -> b - a;
            case "add3", "add_co_ci" -> (_, a, b, c) -> a + b + c;
            case "sub_co_ci" -> (_, a, b, c) -> a - b - c;
            case "subrev_co_ci" -> (_, a, b, c) -> b - a - c;
            case "mul", "mul_lo" -> (_, a, b, _) -> a * b;
            case "mul_hi" -> (_, a, b, _) -> (a * b) >> 32;
            case "mad", "mad_legacy", "mad_nc" -> (_, a, b, c) -> a * b + c;
            case "min" -> (_, a, b, _) -> AtomicUpdates.isLess(mnemonic.source(), a, b) ? a : b;
            case "max" -> (_, a, b, _) -> AtomicUpdates.isLess(mnemonic.source(), a, b) ? b : a;
            case "add_min" -> (_, a, b, c) -> Math.min(mnemonic.result().saturate(a + b), c);
            case "add_max" -> (_, a, b, c) -> Math.max(mnemonic.result().saturate(a + b), c);
            case "min3" -> (_, a, b, c) -> Math.min(Math.min(a, b), c);
            case "max3" -> (_, a, b, c) -> Math.max(Math.max(a, b), c);
            case "minmax" -> (_, a, b, c) -> Math.max(Math.min(a, b), c);
            case "maxmin" -> (_, a, b, c) -> Math.min(Math.max(a, b), c);
            case "med3" -> (_, a, b, c) -> Math.clamp(c, Math.min(a, b), Math.max(a, b));
            case "xad" -> (_, a, b, c) -> (a ^ b) + c;
            case "add_lshl" -> (_, a, b, c) -> (a + b) << (c & 31);
            case "lshl_add" ->
                mnemonic.result().bits() == 64
                        ? (_, a, b, c) -> (a << ((b & 7) > 4 ? 0 : b & 7)) + c
                        : (_, a, b, c) -> (a << (b & 31)) + c;
            default -> null;
        };
    }

    private static @Nullable LaneFunction bitwise(OpcodeName mnemonic, long modifiers) {
        int last = mnemonic.source().bits() - 1;
        boolean signed = mnemonic.source().isSigned();
        return switch (mnemonic.stem()) {
            case "mov",
                    "movrels",
                    "movreld",
                    "movrelsd",
                    "movrelsd_2",
                    "accvgpr_read",
                    "accvgpr_write",
                    "accvgpr_mov" -> (_, a, _, _) -> a;
            case "cndmask" -> (_, a, b, c) -> c != 0 ? b : a;
            case "not" -> (_, a, _, _) -> ~a;
            case "and" -> (_, a, b, _) -> a & b;
            case "or" -> (_, a, b, _) -> a | b;
            case "xor" -> (_, a, b, _) -> a ^ b;
            case "xnor" -> (_, a, b, _) -> ~(a ^ b);
            case "or3" -> (_, a, b, c) -> a | b | c;
            case "xor3" -> (_, a, b, c) -> a ^ b ^ c;
            case "and_or" -> (_, a, b, c) -> (a & b) | c;
            case "bitop3" -> (_, a, b, c) -> truthTable(Modifiers.get(modifiers, Modifiers.TRUTH_TABLE), a, b, c);
            case "bitop2" -> (_, a, b, _) -> truthTable(Modifiers.get(modifiers, Modifiers.TRUTH_TABLE), a, b, 0);
            case "permlane_idx_gen" -> (lane, a, b, _) -> ((a & 63 & (b - 1)) + (lane.index & -b)) << 2;
            case "lshl_or" -> (_, a, b, c) -> a << (b & 31) | c;
            case "lshl" -> (_, a, b, _) -> a << (b & last);
            case "lshr" -> (_, a, b, _) -> a >>> (b & last);
            case "ashr" -> (_, a, b, _) -> a >> (b & last);
            case "lshlrev" -> (_, a, b, _) -> b << (a & last);
            case "lshrrev" -> (_, a, b, _) -> b >>> (a & last);
            case "ashrrev" -> (_, a, b, _) -> b >> (a & last);
            case "bfe" -> (_, a, b, c) -> Bits.field(a, (int) b & 31, (int) c & 31, signed);
            case "bfi" -> (_, a, b, c) -> (a & b) | (~a & c);
            case "bfm" -> (_, a, b, _) -> Bits.mask(a & 31) << (b & 31);
            case "prng" -> (_, a, _, _) -> nextRandom(a);
            case "bfrev" -> (_, a, _, _) -> Integer.reverse((int) a);
            case "alignbit" -> (_, a, b, c) -> (a << 32 | b) >>> (c & 31);
            case "alignbyte" -> (_, a, b, c) -> (a << 32 | b) >>> (8 * (c & 3));
            case "bcnt" -> (_, a, b, _) -> Long.bitCount(a) + b;
            case "mbcnt_lo" -> (lane, a, b, _) -> Long.bitCount(a & Bits.mask(lane.index)) + b;
            case "mbcnt_hi" -> (lane, a, b, _) -> Long.bitCount(a << 32 & Bits.mask(lane.index)) + b;
            case "clz" -> (_, a, _, _) -> Bits.leadingZeros(a, 32);
            case "cls" -> (_, a, _, _) -> Bits.leadingSigns(a, 32);
            case "ctz" -> (_, a, _, _) -> Bits.trailingZeros(a);
            default -> null;
        };
    }

    private static @Nullable LaneFunction bytewise(OpcodeName mnemonic) {
        int bits = mnemonic.source().bits();
        return switch (mnemonic.stem()) {
            case "perm" -> (_, a, b, c) -> fields(8, 4, i -> permutedByte(a << 32 | b, (int) byteOf(c, i)));
            case "lerp" -> (_, a, b, c) -> fields(8, 4, i -> (byteOf(a, i) + byteOf(b, i) + (byteOf(c, i) & 1)) >> 1);
            case "sat_pk" -> (_, a, _, _) -> fields(8, 2, i -> Math.clamp(Bits.field(a, 16 * i, 16, true), 0, 255));
            case "sat_pk4" ->
                (_, a, _, _) -> fields(
                        4, 4, i -> mnemonic.result().saturate(mnemonic.source().extend(a >> (8 * i))));
            case "ashr_pk" ->
                (_, a, b, c) -> fields(8, 2, i -> mnemonic.result().saturate((i == 0 ? a : b) >> (c & 31)));
            case "sad" -> (_, a, b, c) -> differences(a, b, bits, false) + c;
            case "sad_hi" -> (_, a, b, c) -> (differences(a, b, 8, false) << 16) + c;
            case "msad" -> (_, a, b, c) -> differences(a, b, 8, true) + c;
            case "qsad_pk" ->
                (_, a, b, c) -> fields(16, 4, i -> differences(a >>> (8 * i), b, 8, false) + (c >>> (16 * i)));
            case "mqsad_pk" ->
                (_, a, b, c) -> fields(16, 4, i -> differences(a >>> (8 * i), b, 8, true) + (c >>> (16 * i)));
            default -> null;
        };
    }

    static long nextRandom(long seed) {
        return seed << 1 ^ (Bits.isSet(seed, 31) ? 197 : 0);
    }

    private static boolean overflows(long a, long b) {
        return ((a ^ (a + b)) & (b ^ (a + b))) < 0;
    }

    private static long truthTable(int table, long a, long b, long c) {
        long result = 0;
        for (int row = 0; row < 8; row++) {
            if (Bits.isSet(table, row)) {
                result |= (Bits.isSet(row, 2) ? a : ~a) & (Bits.isSet(row, 1) ? b : ~b) & (Bits.isSet(row, 0) ? c : ~c);
            }
        }
        return result;
    }

    private static long fields(int bits, int count, IntToLongFunction field) {
        long result = 0;
        for (int i = 0; i < count; i++) {
            result |= (field.applyAsLong(i) & Bits.mask(bits)) << (bits * i);
        }
        return result;
    }

    private static long byteOf(long value, int index) {
        return value >>> (8 * index) & 0xff;
    }

    private static long permutedByte(long bytes, int selector) {
        if (selector < 8) {
            return byteOf(bytes, selector);
        }
        return selector < 12 ? Bits.field(bytes, 16 * (selector - 8) + 15, 1, true) : selector == 12 ? 0 : -1;
    }

    private static long differences(long a, long reference, int bits, boolean skipsZeros) {
        long sum = 0;
        for (int offset = 0; offset < Integer.SIZE; offset += bits) {
            long element = Bits.field(reference, offset, bits, false);
            sum += skipsZeros && element == 0 ? 0 : Math.abs(Bits.field(a, offset, bits, false) - element);
        }
        return sum;
    }

    /** {@code v_mqsad_u32_u8}, whose result is too wide for a lane function. */
    static Operation fourSums(Instruction instruction) {
        return Transfer.eachLane((wave, lane) -> {
            long bytes = Items.whole(instruction, wave, lane, 0).longValue();
            long reference = Items.whole(instruction, wave, lane, 1).longValue();
            long[] sums = new long[4];
            Arrays.setAll(
                    sums,
                    i -> differences(bytes >>> (8 * i), reference, 8, true)
                            + Items.read(wave, instruction.sources[2], lane, i, Integer.SIZE));
            Items.write(wave, instruction.defs[0], lane, sums, Integer.SIZE);
        });
    }
}
