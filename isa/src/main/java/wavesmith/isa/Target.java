package wavesmith.isa;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A processor together with a wave size. This describes every processor whose code can be assembled; the compiler and
 * the emulator each say which of them they support.
 */
public final class Target {
    private static final int SIMDS = 4;

    private final Processor processor;
    private final int waveSize;
    // Copied out of the processor's row, because every instruction that is checked asks for them.
    private final Generation generation;
    private final long features;
    /** The place of this target's instruction set in each opcode's record. */
    final int column;

    private Target(Processor processor, int waveSize) {
        this.processor = processor;
        this.waveSize = waveSize;
        this.generation = processor.set().generation;
        this.features = processor.features();
        this.column = processor.set().ordinal();
    }

    /**
     * The processor of this name, with its smallest wave size.
     *
     * @throws IllegalArgumentException if there is none
     */
    public static Target named(String name) {
        Target target = find(name);
        if (target == null) {
            throw new IllegalArgumentException("unknown target '" + name + "'");
        }
        return target;
    }

    /** As {@link #named}, but null for an unknown name. */
    public static @Nullable Target find(String name) {
        for (Processor processor : Processor.ALL) {
            if (processor.name().equals(name)) {
                return of(processor);
            }
        }
        return null;
    }

    /** The processor with this {@link #elfMachine()}, or null. */
    public static @Nullable Target forElfMachine(int machine) {
        for (Processor processor : Processor.ALL) {
            if (processor.machine() == machine) {
                return of(processor);
            }
        }
        return null;
    }

    /** Every processor, oldest first. */
    public static List<Target> all() {
        return Processor.ALL.stream().map(Target::of).toList();
    }

    private static Target of(Processor processor) {
        return new Target(processor, processor.has(Feature.WAVE32) ? 32 : 64);
    }

    /**
     * The same processor with another wave size.
     *
     * @throws IllegalArgumentException if it has no such waves
     */
    public Target withWaveSize(int lanes) {
        if (lanes != 64 && !(lanes == 32 && has(Feature.WAVE32))) {
            throw new IllegalArgumentException(name() + " has no waves of " + lanes + " lanes");
        }
        return lanes == waveSize ? this : new Target(processor, lanes);
    }

    public String name() {
        return processor.name();
    }

    /** The low byte of a code object's e_flags. */
    public int elfMachine() {
        return processor.machine();
    }

    public Generation generation() {
        return generation;
    }

    public boolean has(Feature feature) {
        return (features & feature.bit) != 0;
    }

    public boolean has(Opcode opcode) {
        return opcode.number(this) >= 0;
    }

    /** Whether the opcode exists here in this encoding. */
    public boolean has(Opcode opcode, Encoding encoding) {
        if (!has(opcode)) {
            return false;
        }
        Format format = opcode.format(this);
        return switch (encoding) {
            case FIXED -> !format.isVectorAlu();
            case E32 -> format.hasShortEncoding();
            case E64 -> format.isVectorAlu() && !opcode.has(Trait.NO_E64, this);
            case DPP16 -> format.hasShortEncoding() && opcode.has(Trait.DPP, this);
            case DPP8 -> has(Feature.DPP8) && has(opcode, Encoding.DPP16);
            case E64_DPP16, E64_DPP8 ->
                has(Feature.VOP3_DPP) && opcode.has(Trait.DPP, this) && has(opcode, Encoding.E64);
            case SDWA -> has(Feature.SDWA) && format.hasShortEncoding() && opcode.has(Trait.SDWA, this);
            case DUAL -> has(Feature.VOPD) && waveSize == 32 && opcode.canBeDualY();
        };
    }

    public int waveSize() {
        return waveSize;
    }

    /** The SGPRs in a lane mask. */
    public int laneMaskWidth() {
        return waveSize / 32;
    }

    /** The operand for VCC, as wide as a lane mask. */
    public int vcc() {
        return Operand.sgpr(Operand.VCC_LO, laneMaskWidth());
    }

    /** The operand for EXEC, as wide as a lane mask. */
    public int exec() {
        return Operand.sgpr(Operand.EXEC_LO, laneMaskWidth());
    }

    /** How many different SGPRs and literals most VALU instructions can read; {@link OperandRules} knows the exceptions. */
    public int constantBusSlots() {
        return generation() == Generation.GFX9 ? 1 : 2;
    }

    /** The number of ordinary SGPRs, from s0 up. */
    public int addressableSgprs() {
        return generation() == Generation.GFX9 ? 102 : 106;
    }

    public int addressableVgprs() {
        return 256;
    }

    public int addressableAgprs() {
        return has(Feature.AGPRS) ? 256 : 0;
    }

    /** The SGPRs that a wave is given beyond its ordinary ones, for VCC and on gfx9 the XNACK mask and scratch base. */
    public int extraSgprs() {
        return generation() == Generation.GFX9 ? 6 : 2;
    }

    /** The number that the first register of a tuple must be a multiple of; {@code kind} is an {@link Operand} kind. */
    public int tupleAlignment(int kind, int width) {
        if (width == 1) {
            return 1;
        }
        if (kind == Operand.SGPR) {
            return width == 2 ? 2 : 4;
        }
        return has(Feature.ALIGNED_VGPRS) ? 2 : 1;
    }

    /** The unit in which the hardware hands out vector registers. */
    public int vgprAllocationGranule() {
        return processor.granule() * 64 / waveSize;
    }

    /** The unit in which a kernel descriptor counts vector registers. */
    public int vgprEncodingGranule() {
        return has(Feature.UNIFIED_REGISTER_FILE) || waveSize == 32 ? 8 : 4;
    }

    /** The unit in which a kernel descriptor counts SGPRs; 0 where every wave gets them all. */
    public int sgprEncodingGranule() {
        return generation() == Generation.GFX9 ? 8 : 0;
    }

    /** The vector registers that a wave takes from its SIMD. In a unified file the AGPRs start at a multiple of 4. */
    public int vectorRegisters(int vgprs, int agprs) {
        return has(Feature.UNIFIED_REGISTER_FILE) && agprs > 0 ? roundUp(vgprs, 4) + agprs : Math.max(vgprs, agprs);
    }

    /** The most bytes of LDS that one workgroup can have. */
    public int ldsBytes() {
        return processor.ldsKilobytes() * 1024;
    }

    /** The most scratch memory that a lane can have: the size of a wave's is a short field in the hardware. */
    public int scratchBytesPerLane() {
        int waveBytes = switch (generation()) {
            case GFX9, GFX10 -> 1024 * ((1 << 13) - 1);
            case GFX11 -> 256 * ((1 << 15) - 1);
            case GFX12 -> 256 * ((1 << 18) - 1);
        };
        return waveBytes / waveSize;
    }

    public int maxWorkgroupSize() {
        return 1024;
    }

    /** The highest occupancy: waves on one SIMD. */
    public int maxOccupancy() {
        return processor.waves();
    }

    /** The occupancy that a count of {@link #vectorRegisters} allows. */
    public int occupancyForVgprs(int vectorRegisters) {
        int allocated = roundUp(Math.max(vectorRegisters, 1), vgprAllocationGranule());
        return Math.clamp(vectorFile() / allocated, 1, maxOccupancy());
    }

    /** The occupancy that a count of ordinary SGPRs allows. */
    public int occupancyForSgprs(int sgprs) {
        return generation() == Generation.GFX9
                ? Math.min(800 / (sgprs + extraSgprs()), maxOccupancy())
                : maxOccupancy();
    }

    /** The occupancy that workgroups of this many work items allow when each uses this much LDS. */
    public int occupancyForLds(int bytes, int workgroupSize) {
        if (bytes == 0) {
            return maxOccupancy();
        }
        int shared = has(Feature.WORKGROUP_PROCESSOR) ? 2 * ldsBytes() : ldsBytes();
        int waves = shared / bytes * Math.ceilDiv(workgroupSize, waveSize);
        return Math.clamp(Math.ceilDiv(waves, SIMDS), 1, maxOccupancy());
    }

    /** The occupancy below which a workgroup of this many work items does not fit at all. */
    public int minOccupancy(int workgroupSize) {
        return Math.ceilDiv(Math.ceilDiv(workgroupSize, waveSize), SIMDS);
    }

    /** The most {@link #vectorRegisters} that keep an occupancy. In a unified file this can exceed the addressable VGPRs. */
    public int vgprBudget(int occupancy) {
        int granule = vgprAllocationGranule();
        return Math.min(
                vectorFile() / occupancy / granule * granule, vectorRegisters(addressableVgprs(), addressableAgprs()));
    }

    /** The most ordinary SGPRs that keep an occupancy. */
    public int sgprBudget(int occupancy) {
        return generation() == Generation.GFX9
                ? Math.min(800 / occupancy - extraSgprs(), addressableSgprs())
                : addressableSgprs();
    }

    /** The lowest immediate offset of a memory format. Scalar buffer loads take no negative offset. */
    public int minOffset(Format format) {
        return switch (format) {
            case SMEM, GLOBAL, SCRATCH -> -maxOffset(format) - 1;
            case FLAT -> generation() == Generation.GFX12 ? -maxOffset(format) - 1 : 0;
            default -> 0;
        };
    }

    /** The highest immediate offset of a memory format. */
    public int maxOffset(Format format) {
        boolean wide = generation() == Generation.GFX12;
        return switch (format) {
            case DS -> 0xffff;
            case SMEM -> wide ? 0x7fffff : 0xfffff;
            case FLAT, GLOBAL, SCRATCH -> wide ? 0x7fffff : generation() == Generation.GFX10 ? 0x7ff : 0xfff;
            case MUBUF, MTBUF -> wide ? 0x7fffff : 0xfff;
            default -> 0;
        };
    }

    public boolean offsetFits(Format format, long offset) {
        return offset >= minOffset(format) && offset <= maxOffset(format);
    }

    /** The most separate address operands of an image instruction. From gfx11 on, the last may be a tuple. */
    public int maxImageAddresses() {
        return switch (generation()) {
            case GFX9 -> 1;
            case GFX10 -> 13;
            case GFX11, GFX12 -> 5;
        };
    }

    private int vectorFile() {
        return processor.vectorFile() * 64 / waveSize;
    }

    private static int roundUp(int value, int unit) {
        return Math.ceilDiv(value, unit) * unit;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Target target && name().equals(target.name()) && waveSize == target.waveSize;
    }

    @Override
    public int hashCode() {
        return elfMachine() * 128 + waveSize;
    }

    @Override
    public String toString() {
        return name();
    }
}
