package wavesmith.compiler.object.link;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.ClusterShape;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;
import wavesmith.isa.object.KernelDescriptor.Field;
import wavesmith.isa.object.MetadataNode;
import wavesmith.isa.object.MetadataNode.Mapping;
import wavesmith.isa.object.MetadataNode.Sequence;
import wavesmith.isa.object.MetadataNode.Text;
import wavesmith.isa.object.MetadataNode.Whole;

/** Builds the metadata note, by which a runtime finds the kernels and learns how to launch them. */
final class ProgramMetadata {
    private static final long UNLIMITED = 0xffff_ffffL;
    private static final Set<String> SINCE_VERSION_5 =
            Set.of(".uses_dynamic_stack", ".uniform_work_group_size", ".workgroup_processor_mode");

    private ProgramMetadata() {}

    static Mapping of(Program program, List<LinkedKernel> kernels) {
        List<MetadataNode> entries = new ArrayList<>();
        for (LinkedKernel kernel : kernels) {
            entries.add(kernel(kernel, program));
        }
        Mapping root = new Mapping();
        root.put("amdhsa.kernels", new Sequence(entries));
        root.put("amdhsa.target", targetId(program.target()));
        root.put("amdhsa.version", Sequence.of(1, program.codeObjectVersion() == 4 ? 1 : 2));
        if (!program.printfFormats().isEmpty()) {
            List<MetadataNode> formats = new ArrayList<>();
            for (String format : program.printfFormats()) {
                formats.add(new Text(format));
            }
            root.put("amdhsa.printf", new Sequence(formats));
        }
        return root;
    }

    static String targetId(Target target) {
        return "amdgcn-amd-amdhsa--" + target.id();
    }

    private static Mapping kernel(LinkedKernel kernel, Program program) {
        Function function = kernel.function();
        Mapping entry = new Mapping();
        entry.put(".name", kernel.name());
        entry.put(".symbol", kernel.name() + ".kd");
        entry.put(".args", ArgumentMetadata.of(kernel, program));
        int leastAlignment = kernel.hiddenBytes() > 0 ? HiddenArgument.BLOCK_ALIGNMENT : Integer.BYTES;
        entry.put(
                ".kernarg_segment_align",
                Math.max(leastAlignment, kernel.arguments().alignment()));
        entry.put(".kernarg_segment_size", kernel.kernargBytes());
        describeResources(kernel, entry);
        describeGrid(kernel, entry);
        describeSource(function, program, entry);
        if (program.codeObjectVersion() == 4) {
            entry.entries().keySet().removeAll(SINCE_VERSION_5);
        }
        return entry;
    }

    private static void describeResources(LinkedKernel kernel, Mapping entry) {
        Target target = kernel.function().target();
        entry.put(".group_segment_fixed_size", kernel.ldsBytes());
        entry.put(".private_segment_fixed_size", kernel.scratchBytes());
        entry.put(".uses_dynamic_stack", kernel.usesDynamicStack());
        entry.put(".sgpr_count", kernel.sgprs());
        entry.put(".vgpr_count", target.vectorRegisters(kernel.vgprs(), kernel.agprs()));
        entry.put(".sgpr_spill_count", kernel.function().frame().spilledSgprs());
        entry.put(".vgpr_spill_count", kernel.function().frame().spilledVgprs());
        entry.put(".wavefront_size", target.waveSize());
        if (target.has(Feature.AGPRS)) {
            entry.put(".agpr_count", kernel.agprs());
        }
        if (target.has(Feature.WORKGROUP_PROCESSOR)) {
            entry.put(".workgroup_processor_mode", kernel.descriptor().get(Field.WORKGROUP_PROCESSOR_MODE));
        }
    }

    private static void describeGrid(LinkedKernel kernel, Mapping entry) {
        Function function = kernel.function();
        Attributes attributes = function.attributes();
        entry.put(".max_flat_workgroup_size", kernel.maxWorkgroupSize());
        if (!attributes.requiredWorkgroupSize().isEmpty()) {
            entry.put(".reqd_workgroup_size", numbers(attributes.requiredWorkgroupSize()));
        }
        ClusterShape cluster = ClusterShape.of(function);
        if (cluster.isKnown() && !cluster.mayBeAbsent()) {
            entry.put(".cluster_dims", numbers(cluster.sizes()));
        }
        if ("true".equals(attributes.get("uniform-work-group-size"))) {
            entry.put(".uniform_work_group_size", 1);
        }
        List<String> hint = attributes.metadata().get("work_group_size_hint");
        if (hint != null) {
            entry.put(".workgroup_size_hint", new Sequence(List.copyOf(sizes(function, "work_group_size_hint", hint))));
        }
        String limits = attributes.get("amdgpu-max-num-workgroups");
        if (limits != null) {
            List<Whole> most = sizes(function, "amdgpu-max-num-workgroups", List.of(limits.split(",", -1)));
            for (int i = 0; i < most.size(); i++) {
                if (most.get(i).value() != 0 && most.get(i).value() != UNLIMITED) {
                    entry.put(".max_num_workgroups_" + "xyz".charAt(i), most.get(i));
                }
            }
        }
    }

    private static void describeSource(Function function, Program program, Mapping entry) {
        if (!program.openClVersion().isEmpty()) {
            entry.put(".language", "OpenCL C");
            entry.put(".language_version", numbers(program.openClVersion()));
        }
        Attributes attributes = function.attributes();
        List<String> hint = attributes.metadata().get("vec_type_hint");
        if (hint != null && hint.size() == 2) {
            entry.put(".vec_type_hint", openClType(hint.get(0), !hint.get(1).equals("0")));
        }
        List<String> handle = attributes.metadata().get("associated");
        if (handle != null) {
            entry.put(".device_enqueue_symbol", handle.getFirst());
        }
        if (attributes.has("device-init") || attributes.has("device-fini")) {
            entry.put(".kind", attributes.has("device-init") ? "init" : "fini");
        }
    }

    /** OpenCL's name for a type of LLVM IR: uint4 for an unsigned {@code <4 x i32>}. */
    private static String openClType(String type, boolean signed) {
        int times = type.indexOf(" x ");
        boolean vector = type.startsWith("<") && type.endsWith(">") && times > 0;
        String element = vector ? type.substring(times + " x ".length(), type.length() - 1) : type;
        String sign = signed ? "" : "u";
        String name = switch (element) {
            case "i8" -> sign + "char";
            case "i16" -> sign + "short";
            case "i32" -> sign + "int";
            case "i64" -> sign + "long";
            case "half", "float", "double" -> element;
            default -> "unknown";
        };
        return vector ? name + type.substring(1, times) : name;
    }

    private static Sequence numbers(List<Integer> values) {
        List<MetadataNode> items = new ArrayList<>();
        for (int value : values) {
            items.add(new Whole(value));
        }
        return new Sequence(items);
    }

    private static List<Whole> sizes(Function function, String setting, List<String> words) {
        String problem = setting + " of " + function + " must be three numbers of 32 bits";
        if (words.size() != 3) {
            throw new Refusal(function.location(), problem);
        }
        List<Whole> sizes = new ArrayList<>();
        for (String word : words) {
            try {
                sizes.add(new Whole(Integer.toUnsignedLong(Integer.parseUnsignedInt(word.strip()))));
            } catch (NumberFormatException e) {
                throw new Refusal(function.location(), problem);
            }
        }
        return sizes;
    }
}
