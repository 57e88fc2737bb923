package wavesmith.compiler.abi;

import java.util.EnumSet;
import java.util.Set;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.VgprBanks;

/**
 * The registers that LLVM's calling convention for AMDGPU gives a meaning.
 *
 * <p>On a target with a {@linkplain Target#hasBufferStack buffer stack}, LLVM's code reaches the stack with buffer
 * instructions. From gfx9 on, ours reaches the same bytes with scratch instructions, but keeps that convention at every call: it
 * leaves {@link #STACK_RESOURCE} alone, and passes a stack pointer that is scaled by the wave size.
 */
public final class Convention {
    public static final int RETURN_ADDRESS = Operand.sgpr(30, 2);
    public static final int STACK_POINTER = Operand.sgpr(32, 1);
    public static final int FRAME_POINTER = Operand.sgpr(33, 1);

    public static final int STACK_RESOURCE = Operand.sgpr(0, 4);

    /** Where a function with tail calls has the address at which it goes on. Neither arguments nor an epilogue use it. */
    static final int CONTINUATION = Operand.sgpr(44, 2);

    /** The three work-item ids, ten bits each. */
    static final int WORKITEM_IDS = Operand.vgpr(31, 1);

    static final int ARGUMENT_SGPRS = 30;
    static final int ARGUMENT_VGPRS = 31;
    static final int RESULT_VGPRS = 32;

    private Convention() {}

    /** Whether a call leaves a register of an {@link Operand} kind as it was. The call itself writes s[30:31]. */
    public static boolean isCalleeSaved(Target target, int kind, int number) {
        return switch (kind) {
            case Operand.SGPR -> number >= 32 && number < Operand.VCC_LO && (number >= 96 || (number & 8) == 0);
            case Operand.VGPR -> number >= 40 && number < VgprBanks.SIZE && (number & 8) != 0;
            default -> number >= 32 && target.has(Feature.UNIFIED_REGISTER_FILE);
        };
    }

    /** By how many bits the stack pointer at a call is shifted left of the address that a lane uses. */
    public static int stackShift(Target target) {
        return target.hasBufferStack() ? Integer.numberOfTrailingZeros(target.waveSize()) : 0;
    }

    /** Whether {@link #STACK_RESOURCE} may hold what a caller or a callee needs, from the function's start to its end. */
    public static boolean keepsStackResource(Function function) {
        return function.target().hasBufferStack()
                && (!function.isKernel()
                        || function.target().stackFormat() == Format.MUBUF
                        || function.resources().inputs().contains(Input.STACK_RESOURCE));
    }

    /** Whether a function has told other compilers' kernels that they need not set up FLAT_SCRATCH for it. */
    public static boolean waivesScratchBase(Function function) {
        return function.target().hasBufferStack()
                && function.target().stackFormat() == Format.SCRATCH
                && !function.isKernel()
                && function.attributes().has("amdgpu-no-flat-scratch-init");
    }

    /** The register that a callable function's frame is addressed from. It holds a lane's address. */
    public static int frameBase(Function function) {
        return function.frame().movesStackPointer() ? FRAME_POINTER : STACK_POINTER;
    }

    /** Where a caller puts an input for its callee. */
    static int register(Input input) {
        return switch (input) {
            case DISPATCH_POINTER -> Operand.sgpr(4, 2);
            case QUEUE_POINTER -> Operand.sgpr(6, 2);
            case IMPLICIT_ARGUMENT_POINTER -> Operand.sgpr(8, 2);
            case DISPATCH_ID -> Operand.sgpr(10, 2);
            case WORKGROUP_ID_X, WORKGROUP_ID_Y, WORKGROUP_ID_Z -> Operand.sgpr(12 + input.dimension(), 1);
            case LDS_KERNEL_ID -> Operand.sgpr(15, 1);
            case WORKITEM_ID_X, WORKITEM_ID_Y, WORKITEM_ID_Z -> WORKITEM_IDS;
            case KERNARG_POINTER, RETURN_ADDRESS, STACK_RESOURCE -> Operand.NONE;
        };
    }

    /** Where every function finds a workgroup id on a target with architected SGPRs. Y is a low half, and Z a high one. */
    static int trapTemporary(Input workgroupId) {
        return Operand.sgpr(Operand.TTMP0 + (workgroupId == Input.WORKGROUP_ID_X ? 9 : 7), 1);
    }

    /** Whether an input is in such a register, so that nobody passes it on. */
    static boolean isArchitected(Target target, Input input) {
        return input.isWorkgroupId() && target.has(Feature.ARCHITECTED_SGPRS);
    }

    /** All that a caller can pass on. */
    static Set<Input> passedInputs() {
        return EnumSet.complementOf(EnumSet.of(Input.KERNARG_POINTER, Input.RETURN_ADDRESS));
    }

    /** The inputs that a function's attributes do not rule out. */
    static Set<Input> declaredInputs(Function function) {
        Set<Input> inputs = passedInputs();
        inputs.removeIf(
                input -> input != Input.STACK_RESOURCE && function.attributes().has(waiver(input)));
        return inputs;
    }

    private static String waiver(Input input) {
        return switch (input) {
            case STACK_RESOURCE, RETURN_ADDRESS ->
                throw new IllegalArgumentException("no attribute rules out " + input);
            case DISPATCH_POINTER -> "amdgpu-no-dispatch-ptr";
            case QUEUE_POINTER -> "amdgpu-no-queue-ptr";
            case KERNARG_POINTER, IMPLICIT_ARGUMENT_POINTER -> "amdgpu-no-implicitarg-ptr";
            case DISPATCH_ID -> "amdgpu-no-dispatch-id";
            case WORKGROUP_ID_X -> "amdgpu-no-workgroup-id-x";
            case WORKGROUP_ID_Y -> "amdgpu-no-workgroup-id-y";
            case WORKGROUP_ID_Z -> "amdgpu-no-workgroup-id-z";
            case LDS_KERNEL_ID -> "amdgpu-no-lds-kernel-id";
            case WORKITEM_ID_X -> "amdgpu-no-workitem-id-x";
            case WORKITEM_ID_Y -> "amdgpu-no-workitem-id-y";
            case WORKITEM_ID_Z -> "amdgpu-no-workitem-id-z";
        };
    }
}
