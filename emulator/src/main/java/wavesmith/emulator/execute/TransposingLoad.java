package wavesmith.emulator.execute;

import java.util.function.IntBinaryOperator;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Format;
import wavesmith.isa.Instruction;
import wavesmith.isa.Operand;

/**
 * The loads of gfx12 that transpose a tile in a wave of 32. Each lane reads a run of elements, and receives one element from each
 * of as many runs. The manuals draw the patterns only in part; AMD's emulator rocjitsu has them all.
 */
final class TransposingLoad {
    private static final int LANES = 32;

    private TransposingLoad() {}

    static Operation of(Instruction instruction, OpcodeName mnemonic, LaneAddressing addressing) {
        int def = instruction.defs[0];
        int bits = switch (mnemonic.stem()) {
            case "load_tr4" -> 4;
            case "load_tr6" -> 6;
            default -> instruction.opcode.accessBytes();
        };
        int items = Operand.width(def) * Integer.SIZE / bits;
        boolean isLds = instruction.opcode.format() == Format.DS;
        IntBinaryOperator sourceLane = switch (bits) {
            case 4 -> (lane, item) -> item / 8 * 16 + lane / 16 * 8 + item % 8;
            case 6 -> (lane, item) -> item / 4 * 8 + lane / 16 * 4 + item % 4;
            default ->
                bits == 8 && isLds
                        ? (lane, item) -> (lane & 16) + item / 4 * 8 + (lane & 8) / 2 + item % 4
                        : (lane, item) -> (lane & ~7) + item;
        };
        Operation load = Transfer.load(addressing, Transfer.pieces(def, 0), mnemonic);
        return wave -> {
            if (wave.exec() == 0) {
                return;
            }
            if (wave.exec() != Bits.mask(LANES)) {
                throw new Fault("a transposing load needs all lanes on");
            }
            load.execute(wave);
            long[][] received = new long[LANES][items];
            for (int lane = 0; lane < LANES; lane++) {
                for (int item = 0; item < items; item++) {
                    received[lane][item] = Items.read(wave, def, sourceLane.applyAsInt(lane, item), lane % items, bits);
                }
            }
            for (int lane = 0; lane < LANES; lane++) {
                Items.write(wave, def, lane, received[lane], bits);
            }
        };
    }
}
