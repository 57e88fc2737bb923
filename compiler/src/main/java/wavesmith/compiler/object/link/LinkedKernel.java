package wavesmith.compiler.object.link;

import wavesmith.compiler.abi.KernelArguments;
import wavesmith.compiler.abi.KernelInputs;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Refusal;
import wavesmith.isa.Feature;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.object.KernelDescriptor;
import wavesmith.isa.object.KernelDescriptor.Field;

/** A kernel with all that it needs at launch, callees included, and the descriptor that asks for it. */
public final class LinkedKernel {
    private static final int INSTRUCTION_CACHE_LINE = 128;

    /** Version 4 cannot ask the launcher for more stack, so a kernel that may need more takes this much. */
    private static final int STACK_ALLOWANCE = 16384;

    private final Function function;
    private final Target target;
    private final int version;
    private final Demand demand;
    private final KernelArguments arguments;
    private final KernelDescriptor descriptor;
    private final int maxWorkgroupSize;

    LinkedKernel(Function function, Demand demand, int codeBytes, int version) {
        this.version = version;
        this.function = function;
        this.target = function.target();
        this.demand = version == 4 && demand.unboundedStack()
                ? demand.withStack(demand.stackBytes() + STACK_ALLOWANCE, false)
                : demand;
        this.arguments = new KernelArguments(function);
        require(ldsBytes(), target.ldsBytes(), "bytes of LDS");
        require(this.demand.stackBytes(), target.scratchBytesPerLane(), "bytes of scratch memory for each work item");
        require(demand.sgprs(), target.usableSgprs(), "SGPRs");
        require(demand.vgprs(), target.addressableVgprs(), "VGPRs");
        require(demand.agprs(), target.addressableAgprs(), "AGPRs");
        descriptor = KernelDescriptor.defaults(target);
        describeInputs();
        describeMemory();
        describeRegisters();
        describeModes(codeBytes);
        maxWorkgroupSize = demand.callsUnknown()
                ? fittingWorkgroupSize()
                : function.attributes().maxWorkgroupSize();
    }

    /** Callees may take more registers than the largest workgroups can have. A runtime then refuses to launch those. */
    private int fittingWorkgroupSize() {
        Attributes attributes = function.attributes();
        int registers = target.vectorRegisters(vgprs(), agprs());
        int size = attributes.maxWorkgroupSize();
        while (size > target.waveSize() && ForeignCallees.budget(target, size) < registers) {
            size = (size - 1) / target.waveSize() * target.waveSize();
        }
        long required = smallestWorkgroup(attributes);
        if (size < attributes.maxWorkgroupSize() && size < required) {
            throw new Refusal(
                    function.location(),
                    "kernel " + function + " needs workgroups of " + required + ", but the " + registers
                            + " vector registers that its callees may use allow at most " + size,
                    "link the callees' IR with --link, or give their declarations the \"amdgpu-agpr-alloc\" of their"
                            + " definitions");
        }
        return size;
    }

    private static long smallestWorkgroup(Attributes attributes) {
        if (!attributes.requiredWorkgroupSize().isEmpty()) {
            return attributes.requiredWorkgroupSize().stream()
                    .mapToLong(size -> size)
                    .reduce(1, (a, b) -> a * b);
        }
        String bounds = attributes.all().getOrDefault("amdgpu-flat-work-group-size", "1");
        int least = Integer.parseInt(bounds.split(",", 2)[0].strip());
        return least <= attributes.maxWorkgroupSize() ? least : 1;
    }

    int maxWorkgroupSize() {
        return maxWorkgroupSize;
    }

    private void require(long needed, long available, String what) {
        if (needed > available) {
            throw new Refusal(
                    function.location(),
                    "kernel " + function + " needs " + needed + " " + what + ", but " + target + " has " + available);
        }
    }

    private void describeInputs() {
        KernelInputs inputs = new KernelInputs(function);
        descriptor.set(Field.USER_SGPR_PRIVATE_SEGMENT_BUFFER, inputs.has(Input.STACK_RESOURCE));
        descriptor.set(Field.USER_SGPR_DISPATCH_PTR, inputs.has(Input.DISPATCH_POINTER));
        descriptor.set(Field.USER_SGPR_QUEUE_PTR, inputs.has(Input.QUEUE_POINTER));
        descriptor.set(Field.USER_SGPR_KERNARG_SEGMENT_PTR, inputs.has(Input.KERNARG_POINTER));
        descriptor.set(Field.USER_SGPR_DISPATCH_ID, inputs.has(Input.DISPATCH_ID));
        if (inputs.scratchBase() != Operand.NONE) {
            descriptor.set(Field.USER_SGPR_FLAT_SCRATCH_INIT, true);
        }
        descriptor.set(Field.USER_SGPR_KERNARG_PRELOAD_LENGTH, inputs.preloadedDwords());
        descriptor.set(Field.USER_SGPR_COUNT, inputs.userSgprs());
        descriptor.set(Field.SYSTEM_SGPR_WORKGROUP_ID_X, inputs.has(Input.WORKGROUP_ID_X));
        descriptor.set(Field.SYSTEM_SGPR_WORKGROUP_ID_Y, inputs.has(Input.WORKGROUP_ID_Y));
        descriptor.set(Field.SYSTEM_SGPR_WORKGROUP_ID_Z, inputs.has(Input.WORKGROUP_ID_Z));
        descriptor.set(Field.SYSTEM_VGPR_WORKITEM_ID, inputs.lastWorkitemDimension());
    }

    private void describeMemory() {
        descriptor.set(Field.GROUP_SEGMENT_FIXED_SIZE, ldsBytes());
        descriptor.set(Field.PRIVATE_SEGMENT_FIXED_SIZE, scratchBytes());
        if (Field.NAMED_BARRIER_COUNT.existsOn(target)) {
            descriptor.set(
                    Field.NAMED_BARRIER_COUNT, Math.ceilDiv(function.resources().namedBarriers(), 4));
        }
        descriptor.set(Field.KERNARG_SIZE, kernargBytes());
        descriptor.set(Field.USES_DYNAMIC_STACK, usesDynamicStack());
        // A kernel that sets up its own scratch base reads the wave's offset even if its callees turn out to need no
        // stack.
        boolean readsWaveOffset = !target.has(Feature.ARCHITECTED_FLAT_SCRATCH)
                && function.frame().isUsed();
        descriptor.set(Field.ENABLE_PRIVATE_SEGMENT, usesDynamicStack() || scratchBytes() > 0 || readsWaveOffset);
    }

    private void describeRegisters() {
        int vectorRegisters = target.vectorRegisters(vgprs(), agprs());
        descriptor.grant(
                target,
                Math.max(vectorRegisters, vgprsToLimitOccupancy(function)),
                numberedSgprs() + target.extraSgprs());
        if (Field.ACCUM_OFFSET.existsOn(target)) {
            descriptor.set(Field.ACCUM_OFFSET, Math.ceilDiv(Math.max(1, vgprs()), 4) - 1);
        }
    }

    /** The only way to keep to an upper bound on occupancy is to take more registers than are needed. */
    public static int vgprsToLimitOccupancy(Function function) {
        Target target = function.target();
        Attributes attributes = function.attributes();
        int most = Math.max(attributes.maxWavesPerUnit(), target.simd().minOccupancy(attributes.maxWorkgroupSize()));
        if (attributes.maxWavesPerUnit() == 0 || most >= target.simd().maxOccupancy()) {
            return 0;
        }
        return Math.min(target.simd().vgprBudget(most + 1) + 1, target.simd().vgprBudget(most));
    }

    private void describeModes(int codeBytes) {
        Attributes.FloatMode mode = function.attributes().floatMode();
        descriptor.set(Field.FLOAT_DENORM_MODE_32, mode.denormals32());
        descriptor.set(Field.FLOAT_DENORM_MODE_16_64, mode.denormals16And64());
        if (Field.IEEE_MODE.existsOn(target)) {
            descriptor.set(Field.IEEE_MODE, mode.ieee());
            descriptor.set(Field.DX10_CLAMP, mode.dx10Clamp());
        }
        if (target.has(Feature.WORKGROUP_PROCESSOR)) {
            descriptor.set(Field.WORKGROUP_PROCESSOR_MODE, !target.isCuMode());
        }
        if (Field.INST_PREF_SIZE.existsOn(target)) {
            long lines = Math.ceilDiv(codeBytes, INSTRUCTION_CACHE_LINE);
            descriptor.set(Field.INST_PREF_SIZE, (int) Math.min(lines, Field.INST_PREF_SIZE.largest(target)));
        }
    }

    public String name() {
        return function.name();
    }

    private int numberedSgprs() {
        return Math.max(demand.sgprs(), descriptor.initialSgprs());
    }

    /** The SGPRs used, with the special ones that come out of the same allocation. */
    public int sgprs() {
        boolean alwaysReserved = target.sgprEncodingGranule() != 0;
        return numberedSgprs() + (alwaysReserved || demand.usesVcc() ? target.extraSgprs() : 0);
    }

    public int vgprs() {
        int ids = target.has(Feature.PACKED_WORK_ITEM_IDS) ? 1 : 1 + descriptor.get(Field.SYSTEM_VGPR_WORKITEM_ID);
        return Math.max(demand.vgprs(), ids);
    }

    public int agprs() {
        return demand.agprs();
    }

    public int ldsBytes() {
        return function.resources().ldsBytes();
    }

    public int scratchBytes() {
        return (int) demand.stackBytes();
    }

    public boolean usesDynamicStack() {
        return demand.unboundedStack();
    }

    /** The waves that a SIMD can hold, with workgroups of the largest size allowed and no dynamic LDS. */
    public int occupancy() {
        int byRegisters = Math.min(
                target.simd().occupancyForVgprs(descriptor.grantedVgprs(target)),
                target.simd().occupancyForSgprs(numberedSgprs()));
        return Math.min(byRegisters, target.simd().occupancyForLds(ldsBytes(), maxWorkgroupSize));
    }

    int hiddenBytes() {
        return HiddenArgument.blockBytes(function, version);
    }

    int kernargBytes() {
        int hidden = hiddenBytes();
        return Math.ceilDiv(hidden > 0 ? arguments.hiddenOffset() + hidden : arguments.size(), 4) * 4;
    }

    Function function() {
        return function;
    }

    KernelArguments arguments() {
        return arguments;
    }

    KernelDescriptor descriptor() {
        return descriptor;
    }
}
