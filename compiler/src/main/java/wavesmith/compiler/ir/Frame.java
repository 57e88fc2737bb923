package wavesmith.compiler.ir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The private memory that each lane needs while a function runs: stack objects first, then spill slots. */
public final class Frame {
    /** The alignment of every frame's start. */
    public static final int ALIGNMENT = 16;

    private final List<Integer> laneRegisters = new ArrayList<>();
    private int lanes;
    private int size;
    private boolean isDynamic;
    private boolean hasCalls;
    private boolean isShortOfLanes;
    private boolean hasWholeWaveCode;
    private int wholeWaveCeiling;
    private int spilledSgprs;
    private int spilledVgprs;
    private @Nullable AllocationLog allocationLog;

    /** Reserves bytes and gives their offset. Only a kernel's frame, which starts at 0, exceeds {@link #ALIGNMENT}. */
    public int allocate(int bytes, int alignment) {
        int offset = Math.toIntExact(Type.alignUp(size, alignment));
        size = Math.addExact(offset, bytes);
        return offset;
    }

    public int size() {
        return size;
    }

    /** Whether the function grows the stack at run time. */
    public boolean isDynamic() {
        return isDynamic;
    }

    public void setDynamic() {
        isDynamic = true;
    }

    public boolean hasCalls() {
        return hasCalls;
    }

    public void setHasCalls() {
        hasCalls = true;
    }

    /** The VGPRs that are written whatever lanes are active: those of whole-wave code, then those that hold spilled scalars. */
    public List<Integer> laneRegisters() {
        return laneRegisters;
    }

    /** Reserves lanes, which are counted through all {@link #laneRegisters}, and gives the first. */
    public int allocateLanes(int count) {
        lanes += count;
        return lanes - count;
    }

    /** Whether an earlier attempt ran out of such lanes. Uniform values then stay in VGPRs, which can go to the stack. */
    public boolean isShortOfLanes() {
        return isShortOfLanes;
    }

    public void setShortOfLanes(boolean isShort) {
        isShortOfLanes = isShort;
    }

    /** Whether some node runs with every lane switched on. */
    public boolean hasWholeWaveCode() {
        return hasWholeWaveCode;
    }

    public void setHasWholeWaveCode() {
        hasWholeWaveCode = true;
    }

    /** Such nodes may have the VGPRs below this one that no other value has. */
    public int wholeWaveCeiling() {
        return wholeWaveCeiling;
    }

    public void setWholeWaveCeiling(int ceiling) {
        wholeWaveCeiling = ceiling;
    }

    /** Counts registers that the allocator stored away, for the metadata. */
    public void countSpill(Bank bank, int registers) {
        if (bank == Bank.SCALAR) {
            spilledSgprs += registers;
        } else {
            spilledVgprs += registers;
        }
    }

    /** Where the allocator tells what it stored away and why; null unless the compile is being explained. */
    public @Nullable AllocationLog allocationLog() {
        return allocationLog;
    }

    public void setAllocationLog(AllocationLog log) {
        allocationLog = log;
    }

    public int spilledSgprs() {
        return spilledSgprs;
    }

    public int spilledVgprs() {
        return spilledVgprs;
    }

    /** Whether the function, or something that it calls, may touch private memory. */
    public boolean isUsed() {
        return size > 0 || movesStackPointer();
    }

    /** Whether the stack pointer must be moved past the frame, because something else will use the memory there. */
    public boolean movesStackPointer() {
        return isDynamic || hasCalls;
    }
}
