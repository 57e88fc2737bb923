package wavesmith.emulator.execute;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.LaneAddress;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Feature;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/** The LDS instructions, and the lane exchanges that use the LDS crossbar. */
final class DataShare {
    private DataShare() {}

    static @Nullable Operation of(Instruction instruction, OpcodeName mnemonic, Target target) {
        if (Modifiers.has(instruction.modifiers, Modifiers.GDS)) {
            return mnemonic.stem().equals("ordered_count") ? OrderedCount.of(instruction) : null;
        }

        boolean halves = target.has(Feature.PERMUTES_WITHIN_HALVES);
        int reach = halves ? 32 : target.waveSize();
        return switch (mnemonic.stem()) {
            case "nop" -> Operation.NOTHING;
            case "swizzle" -> {
                LaneShuffle shuffle = new LaneShuffle(lane -> swizzleSource(instruction.offset, lane), -1, false, true);
                yield wave -> CrossLane.shuffle(wave, instruction.sources[0], instruction.defs[0], shuffle);
            }
            case "bpermute", "bpermute_fi" ->
                wave -> {
                    boolean fetchesInactive = mnemonic.stem().endsWith("fi");
                    IntUnaryOperator source =
                            lane -> lane < wave.lanes ? addressedLane(wave, instruction, lane, reach) : -1;
                    CrossLane.shuffle(
                            wave,
                            instruction.sources[1],
                            instruction.defs[0],
                            new LaneShuffle(source, -1, fetchesInactive, true));
                };
            case "permute" -> wave -> permute(wave, instruction, reach);

            // The manuals leave open how the stack's address is decoded and updated.
            case "bvh_stack_rtn", "bvh_stack_push8_pop1_rtn", "bvh_stack_push8_pop2_rtn" -> null;
            case "load_tr", "load_tr4", "load_tr6", "load_tr8", "load_tr16" ->
                TransposingLoad.of(instruction, mnemonic, addressing(instruction.sources[0], instruction.offset));
            case "atomic_barrier_arrive_rtn", "atomic_async_barrier_arrive" -> LdsBarrier.of(instruction);
            case "append" -> wave -> count(wave, instruction, 1);
            case "consume" -> wave -> count(wave, instruction, -1);
            default ->
                instruction.opcode.has(Trait.CROSS_LANE) ? null : access(instruction, mnemonic.without("_rtn"), target);
        };
    }

    private static @Nullable Operation access(Instruction instruction, OpcodeName mnemonic, Target target) {
        Opcode opcode = instruction.opcode;
        int def = operand(instruction.defs, 0);
        int address = operand(instruction.sources, 0);
        int data = operand(instruction.sources, 1);
        int second = operand(instruction.sources, 2);
        if (opcode.has(Trait.TWO_OFFSETS)) {
            return twoAddresses(instruction, mnemonic, target);
        }
        LaneAddressing addressing = checked(instruction, addressing(address, instruction.offset), target);
        if (opcode.has(Trait.ATOMIC)) {
            return AtomicUpdates.of(addressing, mnemonic, def, data, second);
        } else if (opcode.has(Trait.LOAD)) {
            return Transfer.load(addressing, Transfer.pieces(def, 0), mnemonic);
        }
        return opcode.has(Trait.STORE) ? Transfer.store(addressing, Transfer.pieces(data, 0), mnemonic) : null;
    }

    private static @Nullable Operation twoAddresses(Instruction instruction, OpcodeName mnemonic, Target target) {
        Opcode opcode = instruction.opcode;
        int dwords = opcode.accessBytes() / Integer.BYTES;
        int unit = opcode.accessBytes() * (mnemonic.stem().contains("stride64") ? 64 : 1);
        List<Transfer.Piece> loaded = new ArrayList<>();
        List<Transfer.Piece> stored = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            int distance = unit * (instruction.offset >> (8 * i) & 0xff);
            if (opcode.has(Trait.LOAD)) {
                loaded.addAll(Transfer.pieces(Operand.part(instruction.defs[0], i * dwords, dwords), distance));
            }
            stored.addAll(Transfer.pieces(operand(instruction.sources, 1 + i), distance));
        }
        LaneAddressing addressing = checked(instruction, addressing(instruction.sources[0], 0), target);
        if (opcode.has(Trait.ATOMIC)) {
            return Transfer.exchange(addressing, loaded, stored);
        }
        return stored.isEmpty()
                ? Transfer.load(addressing, loaded, mnemonic)
                : Transfer.store(addressing, stored, mnemonic);
    }

    /** Hardware drops an access that is out of range, which no program wants. */
    private static LaneAddressing checked(Instruction instruction, LaneAddressing addressing, Target target) {
        LaneAddressing aligned = AlignmentRules.enforce(addressing, instruction.opcode, target);
        if (!target.has(Feature.LDS_LIMIT_IN_M0)) {
            return aligned;
        }
        return (wave, lane, distance, bytes) -> {
            LaneAddress place = aligned.locate(wave, lane, distance, bytes);
            if (place != null && place.address() >= Integer.toUnsignedLong(wave.m0())) {
                throw new Fault("the address 0x%x is not below the limit of LDS in m0, 0x%x"
                        .formatted(place.address(), wave.m0()));
            } else if (target.has(Feature.LDS_BASE_CHECK) && (int) wave.lane(instruction.sources[0], lane) < 0) {
                throw new Fault("on this processor the register of an LDS address must not be negative");
            }
            return place;
        };
    }

    /** Without an address register, lanes take consecutive dwords from M0 on. */
    private static LaneAddressing addressing(int register, int offset) {
        return register == Operand.NONE
                ? (wave, lane, distance, _) ->
                        LaneAddress.lds(wave, (wave.m0() & 0xffff) + Integer.BYTES * lane + offset + distance)
                : (wave, lane, distance, _) ->
                        LaneAddress.lds(wave, (int) wave.lane(register, lane) + offset + distance);
    }

    private static void permute(Wave wave, Instruction instruction, int reach) {
        long[] received = new long[wave.lanes];
        Transfer.eachLane((_, lane) -> received[addressedLane(wave, instruction, lane, reach)] =
                        wave.lane(instruction.sources[1], lane))
                .execute(wave);
        Transfer.eachLane((_, lane) -> wave.setLane(instruction.defs[0], lane, received[lane]))
                .execute(wave);
    }

    private static int addressedLane(Wave wave, Instruction instruction, int lane, int reach) {
        int named = (int) (wave.lane(instruction.sources[0], lane) + instruction.offset) >>> 2;
        return (lane & -reach) | (named & (reach - 1));
    }

    private static void count(Wave wave, Instruction instruction, int direction) {
        LaneAddress counter = LaneAddress.lds(wave, (wave.m0() & 0xffff) + instruction.offset);
        long old = counter.load(Integer.BYTES);
        counter.store(Integer.BYTES, old + (long) direction * Long.bitCount(wave.exec()));
        Transfer.eachLane((_, lane) -> wave.setLane(instruction.defs[0], lane, old))
                .execute(wave);
    }

    private static int swizzleSource(int pattern, int lane) {
        int mask = pattern & 31;
        int amount = pattern >> 5 & 31;
        int within;
        if (pattern >= 0xe000) {
            within = Integer.reverse(lane) >>> 27 >> Integer.bitCount(mask) | (lane & mask);
        } else if (pattern >= 0xc000) {
            within = (lane & mask) | ((lane + (Bits.isSet(pattern, 10) ? -amount : amount)) & ~mask);
        } else if (pattern >= 0x8000) {
            within = LaneShuffle.quadSource(pattern, lane);
        } else {
            within = ((lane & mask) | amount) ^ (pattern >> 10);
        }
        return (lane & 32) | (within & 31);
    }

    private static int operand(int[] operands, int index) {
        return index < operands.length ? operands[index] : Operand.NONE;
    }
}
