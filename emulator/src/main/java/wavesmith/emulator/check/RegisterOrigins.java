package wavesmith.emulator.check;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.KernelDescriptor;
import wavesmith.isa.object.KernelDescriptor.Field;

/**
 * Where each register of a kernel has its value from, if all paths agree. That shows addresses made of inputs that the
 * descriptor does not enable, and fixed offsets beyond the arguments or the scratch that it grants.
 */
public final class RegisterOrigins implements FlowRule<RegisterOrigins> {
    private enum Origin {
        UNKNOWN,
        /** Neither the hardware nor the code has set the register, or a register that it was computed from. */
        UNSET,
        ARGUMENT_POINTER,
        /** The third word of the resource, which prologues leave alone. */
        SCRATCH_RESOURCE
    }

    /** In these, every source reaches the result. Compilers feed undefined values to others, such as packs and selects. */
    private static final Set<String> ADDRESS_ARITHMETIC = Set.of(
            "mov",
            "add",
            "add_nc",
            "add_co",
            "add3",
            "mul",
            "mul_lo",
            "mad",
            "lshl",
            "lshlrev",
            "lshl_add",
            "add_lshl");

    private static final int SCRATCH_RESOURCE_WORD = 2;

    private final CodeObject.Kernel kernel;
    private final Origin[] origins;

    /** Whether EXEC is as it started. Once it has changed, a write may leave good values in the lanes that are used later. */
    private boolean hasAllLanes = true;

    /** Makes the state in which the kernel's waves start: see "Initial Kernel Execution State" in LLVM's AMDGPUUsage. */
    public RegisterOrigins(CodeObject.Kernel kernel, Target target) {
        this(kernel, new Origin[Registers.COUNT]);
        KernelDescriptor descriptor = kernel.descriptor();
        int workItemIds =
                target.has(Feature.PACKED_WORK_ITEM_IDS) ? 1 : descriptor.get(Field.SYSTEM_VGPR_WORKITEM_ID) + 1;
        Arrays.fill(origins, Origin.UNKNOWN);
        Arrays.fill(origins, initialSgprs(descriptor, target), target.addressableSgprs(), Origin.UNSET);
        Arrays.fill(origins, Registers.FIRST_VGPR + workItemIds, Registers.COUNT, Origin.UNSET);
        if (descriptor.has(Field.USER_SGPR_PRIVATE_SEGMENT_BUFFER)) {
            origins[SCRATCH_RESOURCE_WORD] = Origin.SCRATCH_RESOURCE;
        }
        if (descriptor.has(Field.USER_SGPR_KERNARG_SEGMENT_PTR)) {
            int pointers = descriptor.get(Field.USER_SGPR_DISPATCH_PTR) + descriptor.get(Field.USER_SGPR_QUEUE_PTR);
            origins[4 * descriptor.get(Field.USER_SGPR_PRIVATE_SEGMENT_BUFFER) + 2 * pointers] =
                    Origin.ARGUMENT_POINTER;
        }
    }

    private RegisterOrigins(CodeObject.Kernel kernel, Origin[] origins) {
        this.kernel = kernel;
        this.origins = origins;
    }

    private static int initialSgprs(KernelDescriptor descriptor, Target target) {
        int count = descriptor.get(Field.USER_SGPR_COUNT) + descriptor.get(Field.SYSTEM_SGPR_WORKGROUP_INFO);
        if (!target.has(Feature.ARCHITECTED_SGPRS)) {
            count += descriptor.get(Field.SYSTEM_SGPR_WORKGROUP_ID_X)
                    + descriptor.get(Field.SYSTEM_SGPR_WORKGROUP_ID_Y)
                    + descriptor.get(Field.SYSTEM_SGPR_WORKGROUP_ID_Z);
        }
        return count
                + (target.has(Feature.ARCHITECTED_FLAT_SCRATCH) ? 0 : descriptor.get(Field.ENABLE_PRIVATE_SEGMENT));
    }

    @Override
    public void check(Step step) {
        int[] sources = step.instruction.sources;
        for (int address : addresses(step)) {
            for (int register : Registers.of(address)) {
                if (origins[register] == Origin.UNSET) {
                    throw new Fault(
                            "the address in %s comes from a register that neither the kernel descriptor nor the code sets"
                                    .formatted(Registers.name(register)));
                }
            }
        }
        int arguments = kernel.metadata().kernargSegmentSize();
        if (step.opcode.format() == Format.SMEM
                && step.writes.length > 0
                && origin(sources[0], 0) == Origin.ARGUMENT_POINTER
                && step.instruction.offset >= arguments) {
            throw new Fault("reads past the %d bytes of arguments that the metadata declares".formatted(arguments));
        } else if (isFixedScratch(step)) {
            checkScratch(step, kernel.descriptor());
        }
    }

    private static List<Integer> addresses(Step step) {
        int[] sources = step.instruction.sources;
        if (!step.isMemory || step.opcode.accessBytes() == 0) {
            return List.of();
        }
        return step.opcode.format() == Format.DS ? List.of(sources[0]) : List.of(sources[0], sources[1]);
    }

    private boolean isFixedScratch(Step step) {
        int[] sources = step.instruction.sources;
        return switch (step.opcode.format()) {
            case SCRATCH -> !isVariable(sources[0]) && !isVariable(sources[1]);
            case MUBUF ->
                step.opcode.accessBytes() > 0
                        && origin(sources[1], SCRATCH_RESOURCE_WORD) == Origin.SCRATCH_RESOURCE
                        && !isVariable(sources[0])
                        && !isVariable(sources[2]);
            default -> false;
        };
    }

    private static boolean isVariable(int operand) {
        return Operand.isRegister(operand) && !Operand.isNull(operand);
    }

    private static void checkScratch(Step step, KernelDescriptor descriptor) {
        int size = descriptor.get(Field.PRIVATE_SEGMENT_FIXED_SIZE);
        if (!descriptor.has(Field.USES_DYNAMIC_STACK) && step.instruction.offset + step.opcode.accessBytes() > size) {
            throw new Fault("reaches past the %d bytes of scratch that the kernel descriptor grants".formatted(size));
        }
    }

    private Origin origin(int operand, int word) {
        return isVariable(operand) && word < Operand.width(operand)
                ? origins[Registers.first(operand) + word]
                : Origin.UNKNOWN;
    }

    @Override
    public void advance(Step step) {
        if (step.isRelative || step.stem.startsWith("set_gpr_idx")) {
            followUnseenCode();
            return;
        }
        for (int register : step.writes) {
            hasAllLanes &= register != Operand.EXEC_LO && register != Operand.EXEC_HI;
        }
        int[] sources = step.instruction.sources;
        boolean isPlain = step.instruction.partner == null && !step.isMemory;
        if (isPlain && !step.isVectorAlu && step.stem.equals("mov")) {
            for (int word = 0; word < step.writes.length; word++) {
                origins[step.writes[word]] = origin(sources[0], word);
            }
            return;
        }
        boolean inherits = false;
        if (isPlain && hasAllLanes && ADDRESS_ARITHMETIC.contains(step.stem)) {
            for (int source : sources) {
                inherits |= origin(source, 0) == Origin.UNSET;
            }
        }
        for (int register : step.writes) {
            origins[register] = inherits && register == step.writes[0] ? Origin.UNSET : Origin.UNKNOWN;
        }
    }

    @Override
    public void followUnseenCode() {
        Arrays.fill(origins, Origin.UNKNOWN);
    }

    @Override
    public RegisterOrigins copy() {
        RegisterOrigins copy = new RegisterOrigins(kernel, origins.clone());
        copy.hasAllLanes = hasAllLanes;
        return copy;
    }

    @Override
    public boolean merge(RegisterOrigins other) {
        boolean changed = hasAllLanes && !other.hasAllLanes;
        hasAllLanes &= other.hasAllLanes;
        for (int register = 0; register < origins.length; register++) {
            if (origins[register] != other.origins[register] && origins[register] != Origin.UNKNOWN) {
                origins[register] = Origin.UNKNOWN;
                changed = true;
            }
        }
        return changed;
    }
}
