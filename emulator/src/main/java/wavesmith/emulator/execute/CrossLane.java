package wavesmith.emulator.execute;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Operand;

/** The vector instructions that do not compute one value a lane from that lane's own sources. */
final class CrossLane {
    private CrossLane() {}

    static @Nullable Operation of(Instruction instruction, OpcodeName mnemonic) {
        return switch (mnemonic.stem()) {
            case "nop", "pipeflush", "clrexcp" -> Operation.NOTHING;
            case "readfirstlane" -> readLane(instruction, wave -> Long.numberOfTrailingZeros(wave.exec()));
            case "readlane" -> readLane(instruction, new ScalarSource(instruction, 1)::read);
            case "writelane" -> writeLane(instruction);
            case "permlane16", "permlane16_var" -> permuteRows(instruction, 0);
            case "permlanex16", "permlanex16_var" -> permuteRows(instruction, 16);
            case "permlane16_swap" -> swapRows(instruction, 16);
            case "permlane32_swap" -> swapRows(instruction, 32);
            case "permlane_bcast", "permlane_up", "permlane_down", "permlane_xor" ->
                permuteGroups(instruction, mnemonic.stem());
            case "perm_pk16" -> lookUp(instruction, mnemonic.result().bits());
            case "permlane64" -> {
                LaneShuffle halves = new LaneShuffle(lane -> lane ^ 32, -1, true, false);
                yield wave -> shuffle(wave, instruction.sources[0], instruction.defs[0], halves);
            }
            case "swap" -> swap(instruction, mnemonic.result().bits());
            default -> null;
        };
    }

    /** Copies a register through a shuffle. */
    static void shuffle(Wave wave, int source, int def, LaneShuffle shuffle) {
        long[] values = wave.staging[0];
        Arrays.setAll(values, lane -> wave.lane(source, lane));
        long lanes = shuffle.apply(values, wave.exec(), 0);
        new LaneDestination(Registers.first(def), 0, 32, LaneDestination.Rest.CLEARED).write(wave, values, lanes);
    }

    private static Operation readLane(Instruction instruction, ToLongFunction<Wave> lane) {
        int source = instruction.sources[0];
        int def = instruction.defs[0];
        return wave -> wave.setScalar(def, wave.lane(source, (int) lane.applyAsLong(wave) & (wave.lanes - 1)));
    }

    private static Operation writeLane(Instruction instruction) {
        ScalarSource value = new ScalarSource(instruction, 0);
        ScalarSource lane = new ScalarSource(instruction, 1);
        return wave -> wave.setLane(instruction.defs[0], (int) lane.read(wave) & (wave.lanes - 1), value.read(wave));
    }

    private static Operation permuteRows(Instruction instruction, int rowDistance) {
        int selector = instruction.sources[1];
        ScalarSource low = new ScalarSource(instruction, 1);
        ScalarSource high = new ScalarSource(instruction, 2);
        boolean fetchesInactive = Modifiers.has(instruction.modifiers, Modifiers.opSel(0));
        boolean readsZero = Modifiers.has(instruction.modifiers, Modifiers.opSel(1));
        return wave -> {
            long selects = low.read(wave) | high.read(wave) << 32;
            IntToLongFunction column = lane ->
                    Operand.isVgpr(selector) ? wave.lane(selector, lane % wave.lanes) : selects >>> (4 * (lane & 15));
            IntUnaryOperator source = lane -> ((lane & ~15) ^ rowDistance) | (int) (column.applyAsLong(lane) & 15);
            shuffle(
                    wave,
                    instruction.sources[0],
                    instruction.defs[0],
                    new LaneShuffle(source, -1, fetchesInactive, readsZero));
        };
    }

    /** Moves values within groups of lanes. A lane whose source would lie beyond its group keeps its own. */
    private static Operation permuteGroups(Instruction instruction, String stem) {
        ScalarSource control = new ScalarSource(instruction, 1);
        ScalarSource size = new ScalarSource(instruction, 2);
        return wave -> {
            long amount = control.read(wave) & Bits.mask(32);
            int last = (int) size.read(wave) - 1;
            IntUnaryOperator source = lane -> (int)
                    switch (stem) {
                        case "permlane_bcast" -> (lane & ~last) + (amount & last);
                        case "permlane_up" -> (lane & last) < amount ? lane : lane - amount;
                        case "permlane_down" -> (lane & last) + amount > last ? lane : lane + amount;
                        default -> (lane ^ amount) > (lane | last) ? lane : lane ^ amount;
                    };
            shuffle(wave, instruction.sources[0], instruction.defs[0], new LaneShuffle(source, -1, true, true));
        };
    }

    /** Looks up 16 indices of four bits in a table, whose high half is the first source. */
    private static Operation lookUp(Instruction instruction, int bits) {
        return Transfer.eachLane((wave, lane) -> {
            BigInteger table = Items.whole(instruction, wave, lane, 0)
                    .shiftLeft(Integer.SIZE * instruction.opcode.source(1).dwords())
                    .or(Items.whole(instruction, wave, lane, 1));
            long indices = Items.whole(instruction, wave, lane, 2).longValue();
            long[] entries = new long[16];
            Arrays.setAll(
                    entries,
                    i -> table.shiftRight(bits * (int) Bits.field(indices, 4 * i, 4, false))
                            .longValue());
            Items.write(wave, instruction.defs[0], lane, entries, bits);
        });
    }

    /** Exchanges the odd groups of lanes of one register with the even groups of another. */
    private static Operation swapRows(Instruction instruction, int group) {
        boolean readsInactive = Modifiers.has(instruction.modifiers, Modifiers.opSel(0));
        return wave -> {
            int[] odd = wave.vector(Registers.first(instruction.defs[0]));
            int[] even = wave.vector(Registers.first(instruction.sources[0]));
            for (int lane = 0; lane < wave.lanes; lane++) {
                if ((lane & group) == 0) {
                    boolean isEvenOn = Bits.isSet(wave.exec(), lane);
                    boolean isOddOn = Bits.isSet(wave.exec(), lane + group);
                    if (isEvenOn != isOddOn && !readsInactive) {
                        throw new Fault("no manual says what a lane gets from one that is off, unless fi is set");
                    }
                    int kept = even[lane];
                    even[lane] = isEvenOn ? odd[lane + group] : kept;
                    odd[lane + group] = isOddOn ? kept : odd[lane + group];
                }
            }
        };
    }

    private static Operation swap(Instruction instruction, int bits) {
        int first = Registers.first(instruction.defs[0]);
        int second = Registers.first(instruction.sources[0]);
        int firstOffset = Modifiers.has(instruction.modifiers, Modifiers.OP_SEL_DEF) ? 16 : 0;
        int secondOffset = Modifiers.has(instruction.modifiers, Modifiers.opSel(0)) ? 16 : 0;
        return wave -> {
            int[] x = wave.vector(first);
            int[] y = wave.vector(second);
            for (long left = wave.exec(); left != 0; left &= left - 1) {
                int lane = Long.numberOfTrailingZeros(left);
                int difference = (x[lane] >> firstOffset ^ y[lane] >> secondOffset) & (int) Bits.mask(bits);
                x[lane] ^= difference << firstOffset;
                y[lane] ^= difference << secondOffset;
            }
        };
    }
}
