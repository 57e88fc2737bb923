package wavesmith.isa.object;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the metadata tells a launcher about one kernel.
 *
 * @param symbol the name of the kernel's descriptor
 * @param requiredWorkgroupSize three numbers, or none if any size will do
 * @param clusterSize the workgroups of a cluster in three dimensions, or none
 * @param vgprCount the vector registers used, accumulators included
 * @param initializer whether a loader runs it once, with one work item, before any other kernel
 */
public record KernelMetadata(
        String name,
        String symbol,
        List<Argument> arguments,
        int kernargSegmentSize,
        int kernargSegmentAlignment,
        int groupSegmentFixedSize,
        int privateSegmentFixedSize,
        boolean usesDynamicStack,
        int wavefrontSize,
        int maxFlatWorkgroupSize,
        List<Integer> requiredWorkgroupSize,
        List<Integer> clusterSize,
        boolean uniformWorkgroupSize,
        int sgprCount,
        int vgprCount,
        int agprCount,
        int sgprSpillCount,
        int vgprSpillCount,
        boolean initializer) {

    /**
     * An explicit or hidden argument and its place in the argument segment.
     *
     * @param valueKind as the metadata spells it: {@code by_value}, {@code global_buffer}, {@code
     *     dynamic_shared_pointer}, {@code hidden_block_count_x} and so on
     * @param pointeeAlignment the alignment of the LDS behind a {@code dynamic_shared_pointer}, otherwise 1
     */
    public record Argument(@Nullable String name, String valueKind, int offset, int size, int pointeeAlignment) {
        /** Whether the launcher fills it in, not the user. */
        public boolean hidden() {
            return valueKind.startsWith("hidden_");
        }
    }

    static KernelMetadata from(MetadataNode.Mapping kernel) {
        return new KernelMetadata(
                kernel.text(".name"),
                kernel.text(".symbol"),
                kernel.mappings(".args").stream()
                        .map(argument -> argument(argument, kernel))
                        .toList(),
                kernel.count(".kernarg_segment_size"),
                kernel.count(".kernarg_segment_align"),
                kernel.count(".group_segment_fixed_size"),
                kernel.count(".private_segment_fixed_size"),
                kernel.flag(".uses_dynamic_stack"),
                kernel.count(".wavefront_size"),
                kernel.count(".max_flat_workgroup_size"),
                kernel.counts(".reqd_workgroup_size"),
                kernel.counts(".cluster_dims"),
                kernel.flag(".uniform_work_group_size"),
                kernel.count(".sgpr_count"),
                kernel.count(".vgpr_count"),
                kernel.count(".agpr_count", 0),
                kernel.count(".sgpr_spill_count", 0),
                kernel.count(".vgpr_spill_count", 0),
                "init".equals(kernel.optionalText(".kind")));
    }

    private static Argument argument(MetadataNode.Mapping argument, MetadataNode.Mapping kernel) {
        int offset = argument.count(".offset");
        int size = argument.count(".size");
        if ((long) offset + size > kernel.count(".kernarg_segment_size")) {
            throw new ObjectFormatException("metadata: the argument at offset " + offset + " of kernel '"
                    + kernel.text(".name") + "' lies outside its argument segment");
        }
        return new Argument(
                argument.optionalText(".name"),
                argument.text(".value_kind"),
                offset,
                size,
                argument.count(".pointee_align", 1));
    }
}
