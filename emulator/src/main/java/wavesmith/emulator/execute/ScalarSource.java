package wavesmith.emulator.execute;

import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.GlobalMemory;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.InlineConstants;
import wavesmith.isa.Instruction;
import wavesmith.isa.Operand;
import wavesmith.isa.SlotType;

/** A source that has the same value in all lanes: an SGPR, a constant or a hardware value. */
final class ScalarSource {
    private final int operand;
    private final long constant;
    private final boolean wide;

    ScalarSource(Instruction instruction, int index) {
        this(instruction, index, instruction.opcode.source(index).type());
    }

    /** The type decides what a constant means. */
    ScalarSource(Instruction instruction, int index, SlotType type) {
        this.operand = instruction.sources[index];
        this.wide = instruction.opcode.source(index).dwords() > 1;
        // A 16-bit operand may select the high half, so a constant is needed with all of its 32 bits.
        SlotType whole = switch (type) {
            case B16 -> SlotType.PACKED_B16;
            case F16 -> SlotType.PACKED_F16;
            case BF16 -> SlotType.PACKED_BF16;
            default -> type;
        };
        this.constant = Operand.isInline(operand)
                ? InlineConstants.value(whole, operand)
                : Operand.isLiteral(operand) ? instruction.literalValue(whole) : 0;
    }

    long read(Wave wave) {
        return switch (Operand.kind(operand)) {
            case Operand.SGPR -> wave.scalar(operand);
            case Operand.SPECIAL -> special(wave);
            default -> constant;
        };
    }

    private long special(Wave wave) {
        return switch (Operand.number(operand)) {
            case Operand.SHARED_BASE -> aperture(GlobalMemory.SHARED_APERTURE, 0);
            case Operand.SHARED_LIMIT -> aperture(GlobalMemory.SHARED_APERTURE, -1);
            case Operand.PRIVATE_BASE -> aperture(GlobalMemory.PRIVATE_APERTURE, 0);
            case Operand.PRIVATE_LIMIT -> aperture(GlobalMemory.PRIVATE_APERTURE, -1);
            case Operand.FLAT_SCRATCH_BASE_LO -> wave.flatScratchBase();
            case Operand.FLAT_SCRATCH_BASE_HI ->
                wide ? wave.flatScratchBase() : wave.flatScratchBase() >>> Integer.SIZE;
            case Operand.VCCZ -> Bits.of(wave.vcc() == 0);
            case Operand.EXECZ -> Bits.of(wave.exec() == 0);
            case Operand.SCC -> Bits.of(wave.scc);
            default -> throw new Fault("the emulator does not model this hardware value");
        };
    }

    /** A 32-bit read gives the low half, which says nothing of where the aperture is. */
    private long aperture(int high, int low) {
        return Wave.join(low, wide ? high : 0);
    }
}
