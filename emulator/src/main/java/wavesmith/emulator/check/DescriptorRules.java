package wavesmith.emulator.check;

import wavesmith.emulator.state.Fault;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.KernelDescriptor;
import wavesmith.isa.object.KernelDescriptor.Field;
import wavesmith.isa.object.KernelMetadata;

/** What a kernel's descriptor must satisfy, whatever the code does. */
public final class DescriptorRules {
    private static final int ENTRY_ALIGNMENT = 256;

    private DescriptorRules() {}

    /** Fails with a {@link Fault} for the first rule that a kernel breaks. */
    public static void check(CodeObject.Kernel kernel, Target target) {
        KernelDescriptor descriptor = kernel.descriptor();
        KernelMetadata metadata = kernel.metadata();
        int declared = descriptor.get(Field.USER_SGPR_COUNT);
        int system = descriptor.get(Field.SYSTEM_SGPR_WORKGROUP_INFO)
                + descriptor.get(Field.SYSTEM_SGPR_WORKGROUP_ID_X)
                + descriptor.get(Field.SYSTEM_SGPR_WORKGROUP_ID_Y)
                + descriptor.get(Field.SYSTEM_SGPR_WORKGROUP_ID_Z);
        long scratch = Integer.toUnsignedLong(descriptor.get(Field.PRIVATE_SEGMENT_FIXED_SIZE));
        if (descriptor.filledUserSgprs() > declared) {
            throw new Fault("the kernel descriptor enables %d user SGPRs, but counts only %d"
                    .formatted(descriptor.filledUserSgprs(), declared));
        } else if (target.has(Feature.USER_SGPR_INIT16_BUG)
                && target.waveSize() == 32
                && system > 0
                && declared + system < 16) {
            throw new Fault("on this processor a wave32 kernel must declare 16 user and system SGPRs, not "
                    + (declared + system));
        } else if (target.has(Feature.SGPR_INIT_BUG)
                && (descriptor.get(Field.SGPR_BLOCKS) + 1) * target.sgprEncodingGranule() != Target.FIXED_SGPRS) {
            throw new Fault("on this processor a kernel must ask for exactly " + Target.FIXED_SGPRS + " SGPRs");
        } else if (kernel.entryAddress() % ENTRY_ALIGNMENT != 0) {
            throw new Fault("the kernel's code must start at a multiple of 256 bytes, not at 0x%x"
                    .formatted(kernel.entryAddress()));
        } else if (metadata.wavefrontSize() != target.waveSize()) {
            throw new Fault("the kernel descriptor and the metadata disagree on the wave size");
        } else if (metadata.groupSegmentFixedSize() != descriptor.get(Field.GROUP_SEGMENT_FIXED_SIZE)
                || metadata.privateSegmentFixedSize() != scratch) {
            throw new Fault("the kernel descriptor and the metadata disagree on the size of LDS or of scratch");
        } else if (scratch > target.scratchBytesPerLane()) {
            throw new Fault("the kernel needs %d bytes of scratch for each work item, but %s has at most %d in wave%d"
                    .formatted(scratch, target.name(), target.scratchBytesPerLane(), target.waveSize()));
        }
    }
}
