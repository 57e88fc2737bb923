package wavesmith.compiler.object.link;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.abi.KernelArguments;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Program;
import wavesmith.isa.object.MetadataNode.Sequence;
import wavesmith.isa.object.PackedMappings;
import wavesmith.isa.object.PackedMappings.PackedKey;

/** Describes a kernel's arguments to its launcher: the {@code .args} of the metadata. */
final class ArgumentMetadata {
    private static final String BUFFER = "global_buffer";
    private static final String LDS_POINTER = "dynamic_shared_pointer";
    // The keys, in the order in which they have to be written.
    private static final PackedKey ACCESS = new PackedKey(".access");
    private static final PackedKey ACTUAL_ACCESS = new PackedKey(".actual_access");
    private static final PackedKey ADDRESS_SPACE = new PackedKey(".address_space");
    private static final PackedKey IS_CONST = new PackedKey(".is_const");
    private static final PackedKey IS_PIPE = new PackedKey(".is_pipe");
    private static final PackedKey IS_RESTRICT = new PackedKey(".is_restrict");
    private static final PackedKey IS_VOLATILE = new PackedKey(".is_volatile");
    private static final PackedKey NAME = new PackedKey(".name");
    private static final PackedKey OFFSET = new PackedKey(".offset");
    private static final PackedKey POINTEE_ALIGN = new PackedKey(".pointee_align");
    private static final PackedKey SIZE = new PackedKey(".size");
    private static final PackedKey TYPE_NAME = new PackedKey(".type_name");
    private static final PackedKey VALUE_KIND = new PackedKey(".value_kind");

    private final Function function;
    private final KernelArguments layout;
    private final PackedMappings arguments = new PackedMappings();

    // What the source language says, by argument.
    private final List<String> names;
    private final List<String> types;
    private final List<String> baseTypes;
    private final List<String> typeQualifiers;
    private final List<String> accessQualifiers;

    private ArgumentMetadata(LinkedKernel kernel) {
        function = kernel.function();
        layout = kernel.arguments();
        Map<String, List<String>> source = function.attributes().metadata();
        names = source.getOrDefault("kernel_arg_name", List.of());
        types = source.getOrDefault("kernel_arg_type", List.of());
        baseTypes = source.getOrDefault("kernel_arg_base_type", List.of());
        typeQualifiers = source.getOrDefault("kernel_arg_type_qual", List.of());
        accessQualifiers = source.getOrDefault("kernel_arg_access_qual", List.of());
    }

    static Sequence of(LinkedKernel kernel, Program program) {
        ArgumentMetadata metadata = new ArgumentMetadata(kernel);
        for (int i = 0; i < kernel.function().parameters().size(); i++) {
            metadata.addExplicit(i);
        }
        if (kernel.hiddenBytes() > 0 && program.codeObjectVersion() == 4) {
            metadata.addSlots(program, kernel.hiddenBytes() / Long.BYTES);
        } else if (kernel.hiddenBytes() > 0) {
            metadata.addHidden(program);
        }
        return new Sequence(metadata.arguments);
    }

    private void addHidden(Program program) {
        for (HiddenArgument hidden : HiddenArgument.ALL) {
            if (hidden.isNeeded(function, program)) {
                addHidden(hidden.offset, hidden.size, hidden.valueKind);
            }
        }
    }

    private void addHidden(int offset, int size, String valueKind) {
        arguments.start();
        arguments.put(OFFSET, layout.hiddenOffset() + offset);
        arguments.put(SIZE, size);
        arguments.put(VALUE_KIND, valueKind);
    }

    /** Version 4 has a row of 64-bit slots, and lists even those that stay empty. */
    private void addSlots(Program program, int room) {
        for (int i = 0; i < Math.min(room, HiddenArgument.SLOTS_OF_VERSION_4.size()); i++) {
            HiddenArgument hidden = HiddenArgument.SLOTS_OF_VERSION_4.get(i);
            if (hidden == HiddenArgument.HOSTCALL_BUFFER && HiddenArgument.PRINTF_BUFFER.isNeeded(function, program)) {
                hidden = HiddenArgument.PRINTF_BUFFER;
            }
            addHidden(
                    i * Long.BYTES, Long.BYTES, hidden.isNeeded(function, program) ? hidden.valueKind : "hidden_none");
        }
    }

    private void addExplicit(int index) {
        Parameter parameter = function.parameters().get(index);
        String qualifiers = item(typeQualifiers, index);
        String kind = qualifiers.contains("pipe") ? "pipe" : kind(parameter, item(baseTypes, index));
        arguments.start();
        describeAccess(parameter, item(accessQualifiers, index));
        if (kind.equals(BUFFER) || kind.equals(LDS_POINTER)) {
            putUnlessEmpty(ADDRESS_SPACE, spaceName(parameter.type().addressSpace()));
        }
        if (!qualifiers.isEmpty()) {
            putFlag(IS_CONST, qualifiers.contains("const"));
            putFlag(IS_PIPE, qualifiers.contains("pipe"));
            putFlag(IS_RESTRICT, qualifiers.contains("restrict"));
            putFlag(IS_VOLATILE, qualifiers.contains("volatile"));
        }
        String name = item(names, index);
        putUnlessEmpty(NAME, name.isEmpty() ? parameter.name() : name);
        arguments.put(OFFSET, layout.offset(index));
        if (isPointer(parameter) && parameter.type().addressSpace() == AddressSpace.LDS) {
            arguments.put(POINTEE_ALIGN, Math.max(1, parameter.alignment()));
        }
        arguments.put(SIZE, KernelArguments.storedType(parameter).size());
        putUnlessEmpty(TYPE_NAME, item(types, index));
        arguments.put(VALUE_KIND, kind);
    }

    private void describeAccess(Parameter parameter, String declared) {
        if (declared.equals("read_only") || declared.equals("write_only") || declared.equals("read_write")) {
            arguments.put(ACCESS, declared);
        }
        // What happens through one pointer says something of the memory only if no other pointer reaches it.
        if (!isPointer(parameter) || !parameter.is(Parameter.NO_ALIAS)) {
            return;
        }
        if (parameter.is(Parameter.READ_ONLY | Parameter.READ_NONE)) {
            arguments.put(ACTUAL_ACCESS, "read_only");
        } else if (parameter.is(Parameter.WRITE_ONLY)) {
            arguments.put(ACTUAL_ACCESS, "write_only");
        }
    }

    private static String kind(Parameter parameter, String sourceType) {
        if (isImage(sourceType)) {
            return "image";
        } else if (sourceType.equals("sampler_t")) {
            return "sampler";
        } else if (sourceType.equals("queue_t")) {
            return "queue";
        } else if (!isPointer(parameter)) {
            return "by_value";
        }
        return parameter.type().addressSpace() == AddressSpace.LDS ? LDS_POINTER : BUFFER;
    }

    /** OpenCL's image types run from image1d_t to image2d_array_msaa_depth_t. */
    private static boolean isImage(String type) {
        return type.endsWith("_t")
                && (type.startsWith("image1d_") || type.startsWith("image2d_") || type.startsWith("image3d_"));
    }

    /** A byref parameter is a pointer to the argument, not a pointer in it. */
    private static boolean isPointer(Parameter parameter) {
        return parameter.type().isPointer() && !parameter.is(Parameter.BY_REFERENCE);
    }

    private static @Nullable String spaceName(int space) {
        return switch (space) {
            case AddressSpace.FLAT -> "generic";
            case AddressSpace.GLOBAL -> "global";
            case AddressSpace.REGION -> "region";
            case AddressSpace.LDS -> "local";
            case AddressSpace.CONSTANT -> "constant";
            case AddressSpace.PRIVATE -> "private";
            default -> null;
        };
    }

    private static String item(List<String> values, int index) {
        return index < values.size() ? values.get(index) : "";
    }

    private void putFlag(PackedKey key, boolean isSet) {
        if (isSet) {
            arguments.putTrue(key);
        }
    }

    private void putUnlessEmpty(PackedKey key, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            arguments.put(key, value);
        }
    }
}
