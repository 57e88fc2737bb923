package wavesmith.emulator.timing;

import wavesmith.isa.Feature;
import wavesmith.isa.Target;
import wavesmith.isa.object.KernelDescriptor;
import wavesmith.isa.object.KernelDescriptor.Field;

/**
 * How a kernel's workgroups fill a compute unit, or on RDNA a workgroup processor.
 *
 * @param workgroups how many the unit holds at once
 * @param waves those of one workgroup
 * @param span the SIMDs that a workgroup may be spread over
 */
public record Residency(int workgroups, int waves, int span, Limit limit) {
    static final int SIMDS = 4;

    /** What there is too little of for one more workgroup. */
    public enum Limit {
        WAVES,
        VGPRS,
        SGPRS,
        LDS,
        BARRIERS
    }

    public static Residency of(Target target, KernelDescriptor descriptor, int workItems, long ldsBytes) {
        boolean isProcessor = target.has(Feature.WORKGROUP_PROCESSOR);
        int parts = isProcessor && !descriptor.has(Field.WORKGROUP_PROCESSOR_MODE) ? 2 : 1;
        int span = SIMDS / parts;
        int waves = Math.ceilDiv(workItems, target.waveSize());
        int vgprs = (descriptor.get(Field.VGPR_BLOCKS) + 1) * target.vgprEncodingGranule();
        int sgprs = (descriptor.get(Field.SGPR_BLOCKS) + 1) * target.sgprEncodingGranule() - target.extraSgprs();
        long lds = (long) target.ldsBytes() * (isProcessor ? 2 : 1) / parts;
        Residency least = new Residency(Integer.MAX_VALUE, waves, span, Limit.WAVES);
        for (Limit limit : Limit.values()) {
            long fitting = switch (limit) {
                case WAVES -> target.simd().maxOccupancy() * span / waves;
                case VGPRS -> target.simd().occupancyForVgprs(vgprs) * span / waves;
                case SGPRS -> target.simd().occupancyForSgprs(sgprs) * span / waves;
                case LDS -> lds / Math.max(ldsBytes, 1);
                case BARRIERS ->
                    waves == 1 ? Short.MAX_VALUE : Architecture.of(target).get(Figure.BARRIERS) / parts;
            };
            int workgroups = parts * (int) Math.max(fitting, 1);
            least = workgroups < least.workgroups ? new Residency(workgroups, waves, span, limit) : least;
        }
        return least;
    }

    /** Returns the fewest SIMDs that hold whole workgroups. The others would do the same, so only these are replayed. */
    int replayedSimds() {
        int simds = 1;
        while (simds < span && (simds < waves || workgroups * simds % SIMDS != 0)) {
            simds *= 2;
        }
        return simds;
    }

    int replayedWorkgroups() {
        return workgroups * replayedSimds() / SIMDS;
    }
}
