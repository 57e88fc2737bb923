package wavesmith.emulator.dispatch;

import java.util.ArrayList;
import java.util.List;
import wavesmith.emulator.number.FloatMode;
import wavesmith.emulator.state.GlobalMemory;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.emulator.state.Workgroup;
import wavesmith.isa.Feature;
import wavesmith.isa.Generation;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.KernelDescriptor;
import wavesmith.isa.object.KernelDescriptor.Field;

/** What the descriptor has the hardware put into a new wave: see "Initial Kernel Execution State" in LLVM's AMDGPUUsage. */
final class InitialState {
    /** Firmware that preloads arguments skips the code that loads them for older firmware. */
    private static final int PRELOAD_HEADER_BYTES = 256;

    private static final long SCRATCH_BASE =
            Wave.join(0, GlobalMemory.SCRATCH_BACKING) - GlobalMemory.SCRATCH_WAVE_OFFSET;

    private static final List<Field> WORKGROUP_IDS = List.of(
            Field.SYSTEM_SGPR_WORKGROUP_ID_X, Field.SYSTEM_SGPR_WORKGROUP_ID_Y, Field.SYSTEM_SGPR_WORKGROUP_ID_Z);

    private final KernelDescriptor descriptor;
    private final Target target;
    private final long entry;
    private final FloatMode mode;
    private final List<Integer> userSgprs = new ArrayList<>();

    InitialState(
            CodeObject.Kernel kernel,
            Target target,
            ArgumentSegment arguments,
            long packet,
            long queue,
            int scratchBytes) {
        this.descriptor = kernel.descriptor();
        this.target = target;
        int preloaded = descriptor.get(Field.USER_SGPR_KERNARG_PRELOAD_LENGTH);
        this.entry = GlobalMemory.IMAGE_BASE
                + kernel.entryAddress()
                + (preloaded > 0 && !target.has(Feature.ALWAYS_PRELOADS) ? PRELOAD_HEADER_BYTES : 0);
        this.mode = new FloatMode(modeBits());
        addPair(Field.USER_SGPR_PRIVATE_SEGMENT_BUFFER, SCRATCH_BASE | Wave.join(0, swizzleBit()));
        addPair(Field.USER_SGPR_PRIVATE_SEGMENT_BUFFER, Wave.join(-1, scratchResourceFlags()));
        addPair(Field.USER_SGPR_DISPATCH_PTR, packet);
        addPair(Field.USER_SGPR_QUEUE_PTR, queue);
        addPair(Field.USER_SGPR_KERNARG_SEGMENT_PTR, arguments.address());
        addPair(Field.USER_SGPR_DISPATCH_ID, 0);
        addPair(
                Field.USER_SGPR_FLAT_SCRATCH_INIT,
                target.has(Feature.FLAT_SCRATCH_AS_OFFSET)
                        ? Wave.join(GlobalMemory.SCRATCH_DISPATCH_OFFSET, scratchBytes)
                        : SCRATCH_BASE);
        if (descriptor.has(Field.USER_SGPR_PRIVATE_SEGMENT_SIZE)) {
            userSgprs.add(scratchBytes);
        }
        for (int i = 0; i < preloaded; i++) {
            userSgprs.add(arguments.dword(descriptor.get(Field.USER_SGPR_KERNARG_PRELOAD_OFFSET) + i));
        }
    }

    /**
     * Returns a wave of a workgroup, ready to run.
     *
     * @param id the workgroup's position in the grid
     * @param extent the workgroup's sizes
     * @param index the wave's position in the workgroup
     */
    Wave start(Workgroup workgroup, long[] id, int[] extent, int index, long number) {
        int lanes = target.waveSize();
        int items = extent[0] * extent[1] * extent[2];
        int active = Math.min(lanes, items - index * lanes);
        Wave wave = new Wave(workgroup, number, lanes, mode);
        wave.pc = entry;
        wave.setExec(-1L >>> (Long.SIZE - active));
        for (int i = 0; i < userSgprs.size(); i++) {
            wave.sgprs[i] = userSgprs.get(i);
        }
        setSystemSgprs(wave, id, index, Math.ceilDiv(items, lanes));
        if (target.has(Feature.LDS_LIMIT_IN_M0)) {
            // Garbage would mostly pass for a limit.
            wave.sgprs[Operand.M0] = 0;
        }
        for (int lane = 0; lane < active; lane++) {
            setWorkItemId(wave, lane, index * lanes + lane, extent);
        }
        return wave;
    }

    /** Turns the ids of a wave's workgroup into those of its cluster, and its place in that. */
    static void enterCluster(Wave wave, long[] id, Grid grid) {
        int fields = (grid.clusterSize() - 1) << 24;
        for (int axis = 0; axis < 3; axis++) {
            fields |= ((int) (id[axis] % grid.cluster(axis)) | (grid.cluster(axis) - 1) << 12) << (4 * axis);
        }
        wave.sgprs[Operand.TTMP0 + 6] = fields;
        wave.sgprs[Operand.TTMP0 + 9] = (int) (id[0] / grid.cluster(0));
        wave.sgprs[Operand.TTMP0 + 7] =
                (int) (id[1] / grid.cluster(1)) | ((wave.sgprs[Operand.TTMP0 + 7] >>> 16) / grid.cluster(2)) << 16;
    }

    private void setSystemSgprs(Wave wave, long[] id, int index, int waves) {
        int next = descriptor.get(Field.USER_SGPR_COUNT);
        if (target.has(Feature.ARCHITECTED_SGPRS)) {
            wave.sgprs[Operand.TTMP0 + 9] = (int) id[0];
            wave.sgprs[Operand.TTMP0 + 8] = index << 25;
            wave.sgprs[Operand.TTMP0 + 7] =
                    (int) (id[1] | (descriptor.has(Field.SYSTEM_SGPR_WORKGROUP_ID_Z) ? id[2] << 16 : 0));
        }
        for (int axis = 0; axis < 3; axis++) {
            if (descriptor.has(WORKGROUP_IDS.get(axis)) && !target.has(Feature.ARCHITECTED_SGPRS)) {
                wave.sgprs[next++] = (int) id[axis];
            }
        }
        if (descriptor.has(Field.SYSTEM_SGPR_WORKGROUP_INFO)) {
            wave.sgprs[next++] = (index == 0 ? 1 << 31 : 0) | index << 20 | waves;
        }
        if (descriptor.has(Field.ENABLE_PRIVATE_SEGMENT) && !target.has(Feature.ARCHITECTED_FLAT_SCRATCH)) {
            // Every wave sees its own scratch at the same address.
            wave.sgprs[next] = GlobalMemory.SCRATCH_WAVE_OFFSET;
        }
    }

    private void setWorkItemId(Wave wave, int lane, int item, int[] extent) {
        int packed = 0;
        int rest = item;
        for (int axis = 0; axis <= Math.min(2, descriptor.get(Field.SYSTEM_VGPR_WORKITEM_ID)); axis++) {
            int coordinate = rest % extent[axis];
            rest /= extent[axis];
            packed |= coordinate << (10 * axis);
            if (target.has(Feature.PACKED_WORK_ITEM_IDS)) {
                wave.vector(Registers.FIRST_VGPR)[lane] = packed;
            } else {
                wave.vector(Registers.FIRST_VGPR + axis)[lane] = coordinate;
            }
        }
    }

    private void addPair(Field enabled, long value) {
        if (descriptor.has(enabled)) {
            userSgprs.add((int) value);
            userSgprs.add((int) (value >>> Integer.SIZE));
        }
    }

    private int modeBits() {
        // Without the two bits, a clamp takes NaN to zero, and a minimum passes over a signalling one.
        boolean fixed = !target.has(Feature.IEEE_MODE_BITS);
        return descriptor.get(Field.FLOAT_ROUND_MODE_32)
                | descriptor.get(Field.FLOAT_ROUND_MODE_16_64) << 2
                | descriptor.get(Field.FLOAT_DENORM_MODE_32) << 4
                | descriptor.get(Field.FLOAT_DENORM_MODE_16_64) << 6
                | (fixed || descriptor.has(Field.DX10_CLAMP) ? FloatMode.DX10_CLAMP : 0)
                | (!fixed && descriptor.has(Field.IEEE_MODE) ? FloatMode.IEEE : 0)
                | (descriptor.has(Field.FP16_OVERFLOW) ? FloatMode.FP16_OVERFLOW : 0);
    }

    private int swizzleBit() {
        return target.generation().atLeast(Generation.GFX11) ? 1 << 30 : 1 << 31;
    }

    /** The last word of a buffer resource that interleaves the lanes' dwords, without a range check. */
    private int scratchResourceFlags() {
        int addsLane = 1 << 23;
        int indexStride = (target.waveSize() == 64 ? 3 : 2) << 21;
        int unchecked = target.has(Feature.CHOSEN_RANGE_CHECK) ? 2 << 28 : 0;
        return addsLane | indexStride | unchecked;
    }
}
