package wavesmith.compiler.abi;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Parameter;
import wavesmith.isa.Feature;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/** The registers that a kernel's descriptor asks the hardware to fill, and where each of them then is. */
public final class KernelInputs {
    private static final List<Input> USER_SGPRS =
            List.of(Input.DISPATCH_POINTER, Input.QUEUE_POINTER, Input.KERNARG_POINTER, Input.DISPATCH_ID);
    private static final List<Input> SYSTEM_SGPRS =
            List.of(Input.WORKGROUP_ID_X, Input.WORKGROUP_ID_Y, Input.WORKGROUP_ID_Z);
    private static final int INITIALIZED_SGPRS = 16;

    private final Map<Input, Integer> registers = new EnumMap<>(Input.class);
    private final int scratchBase;
    private final int firstPreloadedSgpr;
    private final int preloadedDwords;
    private final int userSgprs;
    private final int sgprs;
    private final int lastWorkitemDimension;

    public KernelInputs(Function kernel) {
        Target target = kernel.target();
        Set<Input> needed = kernel.resources().inputs();
        int next = 0;
        if (Convention.keepsStackResource(kernel)) {
            registers.put(Input.STACK_RESOURCE, Convention.STACK_RESOURCE);
            next += Operand.width(Convention.STACK_RESOURCE);
        }
        for (Input input : USER_SGPRS) {
            if (needed.contains(input)) {
                registers.put(input, Operand.sgpr(next, 2));
                next += 2;
            }
        }
        // Whether there is a stack is known only after register allocation, too late to move the other inputs.
        boolean setsUpScratch = target.hasFlatAddresses() && !target.has(Feature.ARCHITECTED_FLAT_SCRATCH);
        scratchBase = setsUpScratch ? Operand.sgpr(next, 2) : Operand.NONE;
        next += Operand.width(scratchBase);
        firstPreloadedSgpr = next;
        preloadedDwords =
                needed.contains(Input.KERNARG_POINTER) ? preloadable(kernel, target.maxUserSgprs() - next) : 0;
        next += preloadedDwords;
        if (target.has(Feature.USER_SGPR_INIT16_BUG) && target.waveSize() == 32) {
            next = INITIALIZED_SGPRS;
            for (Input input : SYSTEM_SGPRS) {
                next -= isEnabled(input, needed) ? 1 : 0;
            }
        }
        userSgprs = next;
        for (Input input : SYSTEM_SGPRS) {
            if (isEnabled(input, needed)) {
                registers.put(
                        input,
                        target.has(Feature.ARCHITECTED_SGPRS)
                                ? Convention.trapTemporary(input)
                                : Operand.sgpr(next++, 1));
            }
        }
        sgprs = next;
        lastWorkitemDimension = needed.contains(Input.WORKITEM_ID_Z) ? 2 : needed.contains(Input.WORKITEM_ID_Y) ? 1 : 0;
    }

    /** The dwords of the leading inreg arguments, as far as whole arguments fit in the free user SGPRs. */
    private static int preloadable(Function kernel, int room) {
        List<Parameter> parameters = kernel.parameters();
        if (!kernel.target().has(Feature.KERNARG_PRELOAD) || parameters.isEmpty()) {
            return 0;
        }
        KernelArguments layout = new KernelArguments(kernel);
        long dwords = 0;
        for (int i = 0; i < parameters.size() && parameters.get(i).is(Parameter.IN_REGISTER); i++) {
            long end = Math.ceilDiv(
                    layout.offset(i)
                            + KernelArguments.storedType(parameters.get(i)).size(),
                    4);
            dwords = end <= room ? end : dwords;
        }
        return (int) dwords;
    }

    private static boolean isEnabled(Input workgroupId, Set<Input> needed) {
        return workgroupId == Input.WORKGROUP_ID_X || needed.contains(workgroupId);
    }

    /** Whether a user or system SGPR is filled with this input. */
    public boolean has(Input input) {
        return registers.containsKey(input);
    }

    /** The SGPRs that hold an input, or {@link Operand#NONE}. */
    public int register(Input input) {
        return registers.getOrDefault(input, Operand.NONE);
    }

    /** The SGPRs with the address of the dispatch's scratch memory, where the kernel sets up its own; else none. */
    public int scratchBase() {
        return scratchBase;
    }

    /** The SGPR with this wave's offset from {@link #scratchBase}. It comes last, and only if there is a stack. */
    public int scratchWaveOffset() {
        return Operand.sgpr(sgprs, 1);
    }

    /** How many dwords from the start of the argument segment arrive in SGPRs. */
    public int preloadedDwords() {
        return preloadedDwords;
    }

    /** The number of the SGPR with the first of them. It is even. */
    public int firstPreloadedSgpr() {
        return firstPreloadedSgpr;
    }

    /** The descriptor's count of user SGPRs, with any padding. */
    public int userSgprs() {
        return userSgprs;
    }

    /** The user and system SGPRs together. */
    public int sgprs() {
        return sgprs;
    }

    /** 0 if only the work-item id in x is set up, 1 with y, 2 with y and z. */
    public int lastWorkitemDimension() {
        return lastWorkitemDimension;
    }
}
