package wavesmith.compiler.link;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.abi.KernelArguments;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Program;
import wavesmith.isa.object.MetadataNode;
import wavesmith.isa.object.MetadataNode.Mapping;
import wavesmith.isa.object.MetadataNode.Sequence;

/** Describes a kernel's arguments to its launcher: the {@code .args} of the metadata. */
final class ArgumentMetadata {
    private static final String BUFFER = "global_buffer";
    private static final String LDS_POINTER = "dynamic_shared_pointer";
    private static final List<String> QUALIFIERS = List.of("const", "restrict", "volatile", "pipe");

    private final Function function;
    private final KernelArguments layout;

    private ArgumentMetadata(LinkedKernel kernel) {
        function = kernel.function();
        layout = kernel.arguments();
    }

    static Sequence of(LinkedKernel kernel, Program program) {
        ArgumentMetadata metadata = new ArgumentMetadata(kernel);
        List<MetadataNode> arguments = new ArrayList<>();
        for (int i = 0; i < kernel.function().parameters().size(); i++) {
            arguments.add(metadata.explicit(i));
        }
        if (kernel.hiddenBytes() > 0 && program.codeObjectVersion() == 4) {
            metadata.addSlots(program, kernel.hiddenBytes() / Long.BYTES, arguments);
        } else if (kernel.hiddenBytes() > 0) {
            metadata.addHidden(program, arguments);
        }
        return new Sequence(arguments);
    }

    private void addHidden(Program program, List<MetadataNode> arguments) {
        for (HiddenArgument hidden : HiddenArgument.ALL) {
            if (hidden.isNeeded(function, program)) {
                arguments.add(argument(layout.hiddenOffset() + hidden.offset, hidden.size, hidden.valueKind));
            }
        }
    }

    /** Version 4 has a row of 64-bit slots, and lists even those that stay empty. */
    private void addSlots(Program program, int room, List<MetadataNode> arguments) {
        for (int i = 0; i < Math.min(room, HiddenArgument.SLOTS_OF_VERSION_4.size()); i++) {
            HiddenArgument hidden = HiddenArgument.SLOTS_OF_VERSION_4.get(i);
            if (hidden == HiddenArgument.HOSTCALL_BUFFER && HiddenArgument.PRINTF_BUFFER.isNeeded(function, program)) {
                hidden = HiddenArgument.PRINTF_BUFFER;
            }
            String kind = hidden.isNeeded(function, program) ? hidden.valueKind : "hidden_none";
            arguments.add(argument(layout.hiddenOffset() + i * Long.BYTES, Long.BYTES, kind));
        }
    }

    private static Mapping argument(int offset, int size, String valueKind) {
        Mapping argument = new Mapping();
        argument.put(".offset", offset);
        argument.put(".size", size);
        argument.put(".value_kind", valueKind);
        return argument;
    }

    private Mapping explicit(int index) {
        Parameter parameter = function.parameters().get(index);
        String qualifiers = source("kernel_arg_type_qual", index);
        String kind = qualifiers.contains("pipe") ? "pipe" : kind(parameter, source("kernel_arg_base_type", index));
        int size = (int) KernelArguments.storedType(parameter).size();
        Mapping argument = argument(layout.offset(index), size, kind);
        String name = source("kernel_arg_name", index);
        putUnlessEmpty(argument, ".name", name.isEmpty() ? parameter.name() : name);
        putUnlessEmpty(argument, ".type_name", source("kernel_arg_type", index));
        String access = source("kernel_arg_access_qual", index);
        if (access.equals("read_only") || access.equals("write_only") || access.equals("read_write")) {
            argument.put(".access", access);
        }
        for (String qualifier : QUALIFIERS) {
            if (qualifiers.contains(qualifier)) {
                argument.put(".is_" + qualifier, true);
            }
        }
        if (kind.equals(BUFFER) || kind.equals(LDS_POINTER)) {
            putUnlessEmpty(
                    argument, ".address_space", spaceName(parameter.type().addressSpace()));
        }
        if (isPointer(parameter)) {
            describePointee(parameter, argument);
        }
        return argument;
    }

    private static void describePointee(Parameter pointer, Mapping argument) {
        if (pointer.type().addressSpace() == AddressSpace.LDS) {
            argument.put(".pointee_align", Math.max(1, pointer.alignment()));
        }
        // What happens through one pointer says something of the memory only if no other pointer reaches it.
        if (pointer.is(Parameter.NO_ALIAS) && pointer.is(Parameter.READ_ONLY | Parameter.READ_NONE)) {
            argument.put(".actual_access", "read_only");
        } else if (pointer.is(Parameter.NO_ALIAS) && pointer.is(Parameter.WRITE_ONLY)) {
            argument.put(".actual_access", "write_only");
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
        return (type.startsWith("image1d_") || type.startsWith("image2d_") || type.startsWith("image3d_"))
                && type.endsWith("_t");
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

    /** What the source language says of an argument; empty if nothing. */
    private String source(String attachment, int index) {
        List<String> values = function.attributes().metadata().get(attachment);
        return values == null || index >= values.size() ? "" : values.get(index);
    }

    private static void putUnlessEmpty(Mapping argument, String key, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            argument.put(key, value);
        }
    }
}
