package wavesmith.emulator.execute;

import java.util.Objects;
import java.util.function.IntBinaryOperator;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Format;
import wavesmith.isa.Instruction;
import wavesmith.isa.Operand;

/**
 * The loads that transpose a tile. Each lane reads a run of elements, and receives one element from each of several runs. The
 * manuals draw the patterns only in part; AMD's emulator rocjitsu has them all.
 */
final class TransposingLoad {
    /** In a wave of 64, a global load reads no more than in one of 32, and the upper lanes get the later half of each column. */
    private static final int GLOBAL_READERS = 32;

    private TransposingLoad() {}

    static Operation of(Instruction instruction, OpcodeName mnemonic, LaneAddressing addressing) {
        int def = instruction.defs[0];
        int bytes = instruction.opcode.accessBytes();
        boolean isLds = instruction.opcode.format() == Format.DS;
        boolean isInRows = isLds && mnemonic.stem().equals("load_tr");
        int bits = switch (mnemonic.stem()) {
            case "load_tr4" -> 4;
            case "load_tr6" -> 6;
            default -> isInRows ? mnemonic.source().bits() : bytes;
        };
        int run = bytes * Byte.SIZE / bits;
        IntBinaryOperator sourceLane = isInRows ? inRows(run) : inTiles(bits, isLds);
        return wave -> {
            if (wave.exec() == 0) {
                return;
            }
            if (wave.exec() != Bits.mask(wave.lanes)) {
                throw new Fault("a transposing load needs all lanes on");
            }
            long[][] runs = new long[isLds ? wave.lanes : GLOBAL_READERS][bytes / Integer.BYTES + 1];
            Transfer.eachLane((_, lane) -> {
                        for (int distance = 0; lane < runs.length && distance < bytes; distance += Integer.BYTES) {
                            runs[lane][distance / Integer.BYTES] = Bits.mask(Integer.SIZE)
                                    & Objects.requireNonNull(addressing.locate(wave, lane, distance, Integer.BYTES))
                                            .load(Integer.BYTES);
                        }
                    })
                    .execute(wave);
            long[] items = new long[Operand.width(def) * Integer.SIZE / bits];
            for (int lane = 0; lane < wave.lanes; lane++) {
                for (int item = 0; item < items.length; item++) {
                    items[item] = bitsFrom(runs[sourceLane.applyAsInt(lane, item)], lane % run * bits);
                }
                Items.write(wave, def, lane, items, bits);
            }
        };
    }

    private static long bitsFrom(long[] dwords, int position) {
        int first = position / Integer.SIZE;
        return (dwords[first] | dwords[first + 1] << Integer.SIZE) >>> position % Integer.SIZE;
    }

    /** gfx950: each group of 16 lanes reads a matrix of 16 columns row by row, and each lane receives one column. */
    private static IntBinaryOperator inRows(int run) {
        return (lane, item) -> (lane & ~15) + (16 * item + lane % 16) / run;
    }

    private static IntBinaryOperator inTiles(int bits, boolean isLds) {
        return switch (bits) {
            case 4 -> (lane, item) -> item / 8 * 16 + lane / 16 * 8 + item % 8;
            case 6 -> (lane, item) -> item / 4 * 8 + lane / 16 * 4 + item % 4;
            default ->
                bits == 8 && isLds
                        ? (lane, item) -> (lane & 16) + item / 4 * 8 + (lane & 8) / 2 + item % 4
                        : (lane, item) -> (lane & 24) + lane / GLOBAL_READERS * 4 + item;
        };
    }
}
