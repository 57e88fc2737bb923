package wavesmith.emulator.check;

import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Feature;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.object.KernelDescriptor;

/** The registers that a kernel descriptor grants each wave. */
public record Allocation(int sgprs, int vgprs, int agprs) {
    public static Allocation of(KernelDescriptor descriptor, Target target) {
        int vectors = (descriptor.get(KernelDescriptor.Field.VGPR_BLOCKS) + 1) * target.vgprEncodingGranule();
        int sgprs = target.addressableSgprs();
        if (target.sgprEncodingGranule() != 0) {
            // Only where the hardware owns the scratch base is it certain that all special registers take room.
            int special = target.has(Feature.ARCHITECTED_FLAT_SCRATCH) ? target.extraSgprs() : 0;
            sgprs = (descriptor.get(KernelDescriptor.Field.SGPR_BLOCKS) + 1) * target.sgprEncodingGranule() - special;
        }
        if (!target.has(Feature.UNIFIED_REGISTER_FILE)) {
            return new Allocation(sgprs, vectors, vectors);
        }
        int vgprs = Math.min(vectors, (descriptor.get(KernelDescriptor.Field.ACCUM_OFFSET) + 1) * 4);
        return new Allocation(sgprs, vgprs, vectors - vgprs);
    }

    /** Returns what is left when special registers take some of the SGPRs. */
    public Allocation reserving(int specialSgprs) {
        return new Allocation(sgprs - specialSgprs, vgprs, agprs);
    }

    public void check(Step step) {
        require(step.registersNeeded(Operand.SGPR), sgprs, "s", "SGPRs");
        require(step.registersNeeded(Operand.VGPR), vgprs, "v", "VGPRs");
        require(step.registersNeeded(Operand.AGPR), agprs, "a", "AGPRs");
    }

    private static void require(int needed, int granted, String prefix, String kind) {
        if (needed > granted) {
            throw new Fault("uses %s%d, but the kernel descriptor grants only %d %s"
                    .formatted(prefix, needed - 1, granted, kind));
        }
    }
}
