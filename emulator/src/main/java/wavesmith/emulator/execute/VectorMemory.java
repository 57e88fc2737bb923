package wavesmith.emulator.execute;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.GlobalMemory;
import wavesmith.emulator.state.LaneAddress;
import wavesmith.emulator.state.Wave;
import wavesmith.emulator.texture.TexelFormat;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/** Flat, global, scratch and buffer instructions. */
final class VectorMemory {
    private static final int SCRATCH_LANE_SHIFT = 52;
    private static final int MOST_LDS = 320 * 1024;

    @FunctionalInterface
    private interface Base {
        long of(Wave wave, int lane);
    }

    private VectorMemory() {}

    static @Nullable Operation of(Instruction instruction, OpcodeName mnemonic, Target target) {
        Opcode opcode = instruction.opcode;
        if (opcode.has(Trait.CACHE_CONTROL)) {
            boolean invalidatesNearest =
                    mnemonic.stem().contains("inv") && !mnemonic.stem().equals("gl1_inv");
            return invalidatesNearest ? wave -> wave.barriersAtInvalidation = wave.barriers : Operation.NOTHING;
        } else if (opcode.has(Trait.HINT)) {
            return Operation.NOTHING;
        } else if (opcode.has(Trait.CROSS_LANE)) {
            return TransposingLoad.of(instruction, mnemonic, global(instruction, target));

        } else if (opcode.accessBytes() == 0) {
            return formatted(instruction, mnemonic.stem(), target);
        }
        LaneAddressing places = switch (opcode.format()) {
            case FLAT -> flat(instruction, target);
            case GLOBAL -> global(instruction, target);
            case SCRATCH -> scratch(instruction, target);
            default -> new BufferAddressing(instruction, target);
        };
        LaneAddressing addressing = AlignmentRules.enforce(places, opcode, target);
        if (opcode.has(Trait.ASYNC)) {
            return asynchronousCopy(instruction, addressing);
        } else if (opcode.has(Trait.TO_LDS) || Modifiers.has(instruction.modifiers, Modifiers.LDS)) {
            return Transfer.loadToLds(addressing, mnemonic.result(), instruction.offset);
        } else if (!opcode.has(Trait.STORE)) {
            // No page is ever missing, so a status stays as it was.
            int data = Operand.part(instruction.defs[0], 0, opcode.def(0).width(target));
            return Transfer.load(addressing, Transfer.pieces(data, 0), mnemonic);
        }
        int data = instruction.sources[opcode.format().isBuffer() ? 3 : 2];
        if (!opcode.has(Trait.ATOMIC)) {
            return Transfer.store(addressing, Transfer.pieces(data, 0), mnemonic);
        }
        int dwords = opcode.accessBytes() / Integer.BYTES;
        int expected = Operand.width(data) > dwords ? Operand.part(data, dwords, dwords) : Operand.NONE;
        int def = instruction.defs[0] == Operand.NONE ? Operand.NONE : Operand.part(instruction.defs[0], 0, dwords);
        return AtomicUpdates.of(addressing, mnemonic.without("atomic_"), def, Operand.part(data, 0, dwords), expected);
    }

    /** Buffer accesses that convert between registers and the format that the resource or the instruction names. */
    private static @Nullable Operation formatted(Instruction instruction, String stem, Target target) {
        if (stem.contains("_hi_") || Modifiers.has(instruction.modifiers, Modifiers.LDS)) {
            return null;
        }
        boolean loads = instruction.opcode.has(Trait.LOAD);
        boolean typed = instruction.opcode.format() == Format.MTBUF;
        int channels = (int) Bits.mask(stem.length() - stem.lastIndexOf('_') - 1);
        TexelRegisters data = new TexelRegisters(
                loads ? instruction.defs[0] : instruction.sources[3],
                channels,
                stem.contains("d16"),
                !target.has(Feature.UNPACKED_SHORT_TEXELS));
        LaneAddressing addressing = new BufferAddressing(instruction, target);
        return Transfer.eachLane((wave, lane) -> {
            BufferResource buffer = BufferResource.at(wave, Operand.number(instruction.sources[1]), target);
            int code = typed ? Modifiers.get(instruction.modifiers, Modifiers.BUFFER_FORMAT) : buffer.format(target);
            TexelFormat format = TexelFormat.of(target, code);
            LaneAddress element = addressing.locate(wave, lane, 0, format.size());
            if (loads) {
                data.write(wave, lane, format, format.load(element, typed ? TexelFormat.IN_ORDER : buffer.selects()));
            } else if (element != null) {
                format.store(element, data.read(wave, lane, format));
            }
        });
    }

    /** The immediate offset counts on both sides. A load for a whole cluster brings each workgroup that asks the same data. */
    private static Operation asynchronousCopy(Instruction instruction, LaneAddressing global) {
        int size = instruction.opcode.accessBytes();
        int bytes = Math.min(size, Integer.BYTES);
        boolean loads = instruction.opcode.has(Trait.LOAD);
        return Transfer.eachLane((wave, lane) -> {
            for (int distance = 0; distance < size; distance += bytes) {
                int near = (int) wave.lane(instruction.sources[2], lane) + instruction.offset + distance;
                if (!loads) {
                    Objects.requireNonNull(global.locate(wave, lane, distance, bytes))
                            .store(bytes, LaneAddress.lds(wave, near).load(bytes));
                } else if (near >= 0 && near < MOST_LDS) {
                    // The hardware drops a write outside LDS, and Triton masks lanes with an address beyond any.
                    LaneAddress.lds(wave, near)
                            .store(
                                    bytes,
                                    Objects.requireNonNull(global.locate(wave, lane, distance, bytes))
                                            .load(bytes));
                }
            }
        });
    }

    /** Returns what the offset in an instruction's register is multiplied by. */
    static int offsetScale(Instruction instruction) {
        return Modifiers.has(instruction.modifiers, Modifiers.SCALE_OFFSET) ? instruction.opcode.accessBytes() : 1;
    }

    /** Returns a lane's address without the immediate offset: a pair of VGPRs, or one as an offset from a pair of SGPRs. */
    private static Base base(Instruction instruction, Target target) {
        int vector = instruction.sources[0];
        int scalar = instruction.sources[1];
        int scale = offsetScale(instruction);
        if (vector == Operand.NONE) {
            return (wave, lane) -> wave.scalar(scalar) + (long) Integer.BYTES * lane;
        } else if (Operand.width(vector) == 1 && target.has(Feature.SIGNED_VECTOR_OFFSETS)) {
            return (wave, lane) -> wave.scalar(scalar) + (long) scale * (int) wave.lane(vector, lane);
        }
        return (wave, lane) -> wave.scalar(scalar) + wave.lane(vector, lane);
    }

    /** The address names the lane, which need not be the one that asks. */
    private static LaneAddress sharedScratchPlace(Wave wave, long address) {
        long distance = address - wave.flatScratchBase();
        long offset = distance & Bits.mask(SCRATCH_LANE_SHIFT);
        if (offset >>> Integer.SIZE != 0 || distance >>> SCRATCH_LANE_SHIFT >= wave.lanes) {
            throw new Fault("the address 0x%x lies outside this wave's scratch, and the emulator reaches no other"
                    .formatted(address));
        }
        return LaneAddress.scratch(wave, (int) (distance >>> SCRATCH_LANE_SHIFT), offset);
    }

    private static LaneAddressing flat(Instruction instruction, Target target) {
        Base registers = base(instruction, target);
        boolean namesLane = target.has(Feature.GLOBAL_SCRATCH_ADDRESSES);
        int offset = instruction.offset;
        boolean offsetCounts = target.generation().atLeast(Generation.GFX12);
        return (wave, lane, distance, _) -> {
            long base = registers.of(wave, lane);
            long address = base + offset + distance;
            if (namesLane && address >>> GlobalMemory.SCRATCH_TAG_SHIFT == GlobalMemory.SCRATCH_TAG) {
                return sharedScratchPlace(wave, address);
            }
            return switch ((int) ((offsetCounts ? address : base) >>> Integer.SIZE)) {
                case GlobalMemory.SHARED_APERTURE -> LaneAddress.lds(wave, (int) address);
                case GlobalMemory.PRIVATE_APERTURE ->
                    namesLane
                            ? LaneAddress.global(wave, address)
                            : scratchPlace(wave, lane, address & 0xffff_ffffL, target);
                default -> LaneAddress.global(wave, address);
            };
        };
    }

    private static LaneAddressing global(Instruction instruction, Target target) {
        Base registers = base(instruction, target);
        int offset = instruction.offset;
        return (wave, lane, distance, _) -> LaneAddress.global(wave, registers.of(wave, lane) + offset + distance);
    }

    /** Before gfx12 the registers are unsigned and the sum does not wrap, so a negative base is out of bounds. */
    private static LaneAddressing scratch(Instruction instruction, Target target) {
        int vector = instruction.sources[0];
        int scalar = instruction.sources[1];
        int offset = instruction.offset;
        boolean signed = target.generation().atLeast(Generation.GFX12);
        boolean losesCarry = target.has(Feature.SCRATCH_CARRY_BUG) && vector != Operand.NONE && Operand.isSgpr(scalar);
        return (wave, lane, distance, _) -> {
            long own = vector == Operand.NONE ? 0 : wave.lane(vector, lane) * offsetScale(instruction);
            long shared = wave.scalar(scalar) + offset;
            if (losesCarry && (own & 3) + (shared & 3) > 3) {
                throw new Fault(
                        "gfx11 computes a wrong address when the low two bits of the vector and scalar parts carry");
            }
            long address = own + shared + distance;
            return scratchPlace(wave, lane, signed ? (int) address : address, target);
        };
    }

    private static LaneAddress scratchPlace(Wave wave, int lane, long address, Target target) {
        if (target.has(Feature.FLAT_SCRATCH_AS_OFFSET)) {
            long sizeAndOffset = wave.scalar(target.flatScratch());
            if (sizeAndOffset >>> Integer.SIZE
                            != (GlobalMemory.SCRATCH_DISPATCH_OFFSET + GlobalMemory.SCRATCH_WAVE_OFFSET) / 256
                    || (int) sizeAndOffset != wave.scratch(lane).size()) {
                throw new Fault("FLAT_SCRATCH has not been set to a lane's size and the wave's offset");
            }
        } else if (!target.has(Feature.ARCHITECTED_FLAT_SCRATCH)) {
            long base = target.has(Feature.FLAT_SCRATCH_IN_SGPRS)
                    ? wave.scalar(target.flatScratch())
                    : Wave.join(wave.scratchBase[0], wave.scratchBase[1]);
            if (base != Wave.join(0, GlobalMemory.SCRATCH_BACKING)) {
                throw new Fault("FLAT_SCRATCH has not been set to the scratch base plus the wave's offset");
            }
        }
        return LaneAddress.scratch(wave, lane, address);
    }
}
