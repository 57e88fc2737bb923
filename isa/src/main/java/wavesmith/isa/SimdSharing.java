package wavesmith.isa;

/** How the waves on one SIMD share its registers and LDS. Their number is the <em>occupancy</em>. */
public final class SimdSharing {
    private static final int SIMDS = 4;

    private final Target target;
    private final Processor processor;

    SimdSharing(Target target, Processor processor) {
        this.target = target;
        this.processor = processor;
    }

    /** The highest occupancy: waves on one SIMD. */
    public int maxOccupancy() {
        return processor.waves();
    }

    /** The occupancy that a count of {@link Target#vectorRegisters} allows. */
    public int occupancyForVgprs(int vectorRegisters) {
        int granule = target.vgprAllocationGranule();
        int allocated = Math.ceilDiv(Math.max(vectorRegisters, 1), granule) * granule;
        return Math.clamp(vectorFile() / allocated, 1, maxOccupancy());
    }

    /** The occupancy that a count of ordinary SGPRs allows. */
    public int occupancyForSgprs(int sgprs) {
        if (scalarFile() == 0) {
            return maxOccupancy();
        }
        int allocated = Math.ceilDiv(sgprs + target.extraSgprs(), sgprStep()) * sgprStep();
        return Math.clamp(scalarFile() / allocated, 1, maxOccupancy());
    }

    /** The occupancy that workgroups of this many work items allow when each uses this much LDS. */
    public int occupancyForLds(int bytes, int workgroupSize) {
        if (bytes == 0) {
            return maxOccupancy();
        }
        // A compute unit of gfx6 has twice what one workgroup can have, as a workgroup processor does.
        int shared = (target.has(Feature.WORKGROUP_PROCESSOR) && !target.isCuMode())
                        || processor.set() == InstructionSet.GFX600
                ? 2 * target.ldsBytes()
                : target.ldsBytes();
        int waves = shared / bytes * Math.ceilDiv(workgroupSize, target.waveSize());
        return Math.clamp(Math.ceilDiv(waves, simds()), 1, maxOccupancy());
    }

    /** The occupancy below which a workgroup of this many work items does not fit at all. */
    public int minOccupancy(int workgroupSize) {
        return Math.ceilDiv(Math.ceilDiv(workgroupSize, target.waveSize()), simds());
    }

    /** The most {@link Target#vectorRegisters} that keep an occupancy. In a unified file this can exceed the addressable VGPRs. */
    public int vgprBudget(int occupancy) {
        int granule = target.vgprAllocationGranule();
        return Math.min(
                vectorFile() / occupancy / granule * granule,
                target.vectorRegisters(target.addressableVgprs(), target.addressableAgprs()));
    }

    /** The most ordinary SGPRs that keep an occupancy. */
    public int sgprBudget(int occupancy) {
        return scalarFile() > 0 && !target.has(Feature.SGPR_INIT_BUG)
                ? Math.min((scalarFile() / occupancy & -sgprStep()) - target.extraSgprs(), target.usableSgprs())
                : target.usableSgprs();
    }

    /** The steps in which SGPRs count against occupancy. */
    private int sgprStep() {
        return target.generation().atLeast(Generation.GFX8) ? 1 : target.sgprEncodingGranule();
    }

    /** The SIMDs that the waves of one workgroup are spread over. */
    private int simds() {
        return target.isCuMode() ? SIMDS / 2 : SIMDS;
    }

    /** 0 where every wave gets all SGPRs. */
    private int scalarFile() {
        return target.capacities().sgprFile();
    }

    private int vectorFile() {
        return processor.vectorFile() * 64 / target.waveSize();
    }
}
