package wavesmith.compiler.object.link;

import java.util.List;
import java.util.Locale;
import wavesmith.compiler.abi.HiddenReads;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.isa.Feature;

/** What a launcher can put after a kernel's own arguments, with its place from code object version 5 on. */
enum HiddenArgument {
    BLOCK_COUNT_X(0, 4),
    BLOCK_COUNT_Y(4, 4),
    BLOCK_COUNT_Z(8, 4),
    GROUP_SIZE_X(12, 2),
    GROUP_SIZE_Y(14, 2),
    GROUP_SIZE_Z(16, 2),
    REMAINDER_X(18, 2),
    REMAINDER_Y(20, 2),
    REMAINDER_Z(22, 2),
    GLOBAL_OFFSET_X(40, 8),
    GLOBAL_OFFSET_Y(48, 8),
    GLOBAL_OFFSET_Z(56, 8),
    GRID_DIMS(64, 2),
    PRINTF_BUFFER(72, 8),
    HOSTCALL_BUFFER(80, 8),
    MULTIGRID_SYNC_ARG(88, 8),
    HEAP_V1(96, 8),
    DEFAULT_QUEUE(104, 8),
    COMPLETION_ACTION(112, 8),
    DYNAMIC_LDS_SIZE(120, 4),
    PRIVATE_BASE(192, 4),
    SHARED_BASE(196, 4),
    QUEUE_PTR(200, 8);

    static final List<HiddenArgument> ALL = List.of(values());
    static final List<HiddenArgument> SLOTS_OF_VERSION_4 = List.of(
            GLOBAL_OFFSET_X,
            GLOBAL_OFFSET_Y,
            GLOBAL_OFFSET_Z,
            HOSTCALL_BUFFER,
            DEFAULT_QUEUE,
            COMPLETION_ACTION,
            MULTIGRID_SYNC_ARG);
    static final int BLOCK_ALIGNMENT = 8;
    private static final int BLOCK_BYTES = 256;

    final int offset;
    final int size;
    final String valueKind = "hidden_" + name().toLowerCase(Locale.ROOT);

    HiddenArgument(int offset, int size) {
        this.offset = offset;
        this.size = size;
    }

    /** The room that a kernel's hidden arguments take; 0 if it has none. */
    static int blockBytes(Function kernel, int version) {
        // The attribute is a promise that some producers break, so the code has the last word.
        if (kernel.attributes().has("amdgpu-no-implicitarg-ptr")
                && !kernel.resources().inputs().contains(Input.IMPLICIT_ARGUMENT_POINTER)) {
            return 0;
        }
        if (version > 4) {
            return BLOCK_BYTES;
        }
        String asked = kernel.attributes().get("amdgpu-implicitarg-num-bytes");
        try {
            return asked == null
                    ? SLOTS_OF_VERSION_4.size() * Long.BYTES
                    : Math.clamp(Integer.parseInt(asked), 0, BLOCK_BYTES);
        } catch (NumberFormatException e) {
            throw new Refusal(kernel.location(), "amdgpu-implicitarg-num-bytes of " + kernel + " must be a number");
        }
    }

    /** The launcher sets up only what is listed, and some of it is costly. */
    boolean isNeeded(Function kernel, Program program) {
        Attributes attributes = kernel.attributes();
        return switch (this) {
            case PRINTF_BUFFER -> !program.printfFormats().isEmpty();
            case HOSTCALL_BUFFER -> isRead(kernel, program, "amdgpu-no-hostcall-ptr");
            case MULTIGRID_SYNC_ARG -> isRead(kernel, program, "amdgpu-no-multigrid-sync-arg");
            case HEAP_V1 -> isRead(kernel, program, "amdgpu-no-heap-ptr");
            case DEFAULT_QUEUE -> isRead(kernel, program, "amdgpu-no-default-queue");
            case COMPLETION_ACTION -> isRead(kernel, program, "amdgpu-no-completion-action");
            case DYNAMIC_LDS_SIZE -> kernel.resources().usesDynamicLds() || takesLdsPointer(kernel);
            case PRIVATE_BASE, SHARED_BASE -> kernel.target().has(Feature.QUEUE_FACTS_IN_MEMORY);
            case QUEUE_PTR ->
                kernel.target().has(Feature.QUEUE_FACTS_IN_MEMORY)
                        || !attributes.has("amdgpu-no-queue-ptr")
                        || kernel.resources().inputs().contains(Input.QUEUE_POINTER);
            default -> true;
        };
    }

    private boolean isRead(Function kernel, Program program, String waiver) {
        int place = program.codeObjectVersion() > 4 ? offset : SLOTS_OF_VERSION_4.indexOf(this) * Long.BYTES;
        return !kernel.attributes().has(waiver)
                && (kernel.resources().hiddenReads() & HiddenReads.wordsAt(place, size)) != 0;
    }

    private static boolean takesLdsPointer(Function kernel) {
        for (Parameter parameter : kernel.parameters()) {
            if (parameter.type().isPointer() && parameter.type().addressSpace() == AddressSpace.LDS) {
                return true;
            }
        }
        return false;
    }
}
