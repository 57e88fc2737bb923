package wavesmith.emulator.execute;

import org.jspecify.annotations.Nullable;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.GlobalMemory;
import wavesmith.emulator.state.LaneAddress;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Feature;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/** Addresses through a buffer resource: index and stride, swizzling, and the range check. */
final class BufferAddressing implements LaneAddressing {
    private final int resource;
    private final int indexRegister;
    private final int offsetRegister;
    private final int addressRegisters;
    private final ScalarSource scalarOffset;
    private final int immediate;
    private final Target target;

    BufferAddressing(Instruction instruction, Target target) {
        int address = instruction.sources[0];
        boolean indexed = Modifiers.has(instruction.modifiers, Modifiers.IDXEN);
        this.resource = Operand.number(instruction.sources[1]);
        this.indexRegister = indexed ? Operand.part(address, 0, 1) : Operand.NONE;
        this.offsetRegister = Modifiers.has(instruction.modifiers, Modifiers.OFFEN)
                ? Operand.part(address, indexed ? 1 : 0, 1)
                : Operand.NONE;
        this.addressRegisters = Modifiers.has(instruction.modifiers, Modifiers.ADDR64) ? address : Operand.NONE;
        this.scalarOffset = new ScalarSource(instruction, 2);
        this.immediate = instruction.offset;
        this.target = target;
    }

    @Override
    public @Nullable LaneAddress locate(Wave wave, int lane, int distance, int bytes) {
        BufferResource buffer = BufferResource.at(wave, resource, target);
        if (addressRegisters != Operand.NONE) {
            long address =
                    buffer.base() + wave.lane(addressRegisters, lane) + scalarOffset.read(wave) + immediate + distance;
            return buffer.isBound(target) ? LaneAddress.global(wave, address & Bits.mask(48)) : null;
        }
        long index =
                (indexRegister == Operand.NONE ? 0 : wave.lane(indexRegister, lane)) + (buffer.addsLane() ? lane : 0);
        long own = offsetRegister == Operand.NONE ? 0 : wave.lane(offsetRegister, lane);
        long offset = Integer.toUnsignedLong((int) (own + immediate + distance));
        if (own > offset && buffer.addsLane() && target.has(Feature.ALIGNED_SEGMENTS)) {
            throw new Fault("on this processor the vector part of a scratch address must not be negative");
        }
        long shared = scalarOffset.read(wave);
        int element = buffer.swizzledElement(target);
        if (!buffer.isBound(target) || !isInRange(buffer, index, offset + bytes, shared, element != 0)) {
            return null;
        }
        long address = buffer.base() + shared;
        if (element == 0) {
            address += index * buffer.stride() + offset;
        } else {
            int group = buffer.indexStride();
            address += (index / group * buffer.stride() + offset / element * element) * group
                    + index % group * element
                    + offset % element;
        }
        address &= target.has(Feature.BUFFER_ADDRESS64) ? Bits.mask(48) : -1;
        return address >>> Integer.SIZE == GlobalMemory.SCRATCH_BACKING
                ? unswizzle(wave, (int) address)
                : LaneAddress.global(wave, address);
    }

    private boolean isInRange(BufferResource buffer, long index, long end, long shared, boolean swizzled) {
        if (buffer.isWide()) {
            return swizzled
                    || (index * buffer.stride() + shared + end <= buffer.records()
                            && (buffer.rangeCheck() == 0 || shared + end <= buffer.stride()));
        }
        boolean validIndex = index < buffer.records();
        if (!target.has(Feature.CHOSEN_RANGE_CHECK)) {
            return (indexRegister != Operand.NONE && buffer.stride() != 0)
                    ? validIndex
                    : buffer.addsLane() || end <= buffer.records();
        }
        return switch (buffer.rangeCheck()) {
            case 0 -> validIndex && end <= buffer.stride();
            case 1 -> validIndex;
            case 2 -> buffer.records() != 0;
            default ->
                (swizzled && buffer.stride() != 0)
                        ? validIndex && end <= buffer.stride()
                        : end + shared <= buffer.records();
        };
    }

    /** A wave's scratch interleaves the dwords of its lanes. */
    private static LaneAddress unswizzle(Wave wave, int offset) {
        int dword = offset / Integer.BYTES;
        return LaneAddress.scratch(
                wave, Math.floorMod(dword, wave.lanes), dword / wave.lanes * Integer.BYTES + offset % Integer.BYTES);
    }
}
