package wavesmith.emulator.state;

import org.jspecify.annotations.Nullable;
import wavesmith.emulator.number.FloatMode;
import wavesmith.isa.Operand;

/** The registers, scratch and control state of one wave. Whatever the launch does not set is garbage. */
public final class Wave {
    /** The MODE bit under which M0 is added to VGPR numbers. */
    public static final int GPR_INDEXING = 1 << 27;

    /** Why a wave does or does not go on to its next instruction. */
    public enum Status {
        RUNNING,
        SLEEPING,
        AT_BARRIER,
        /** At a named barrier, or that of the cluster. */
        AT_OTHER_BARRIER,
        ENDED
    }

    public final Workgroup workgroup;

    /** The wave's position among all waves of the launch. */
    public final long number;

    public final int lanes;
    public final int[] sgprs;

    /** Room for the operands and results of the instruction at hand, one element for each lane. */
    public final long[][] staging;

    /** The address of the next instruction; it has advanced when an instruction executes. */
    public long pc;

    public boolean scc;
    public FloatMode mode;
    public Status status = Status.RUNNING;

    /** The mode of {@link wavesmith.isa.VgprBanks}. */
    public int vgprBanks;

    /** The instructions executed so far, without hints. It also serves as the wave's clock. */
    public long executed;

    /** The barriers that the wave has passed. */
    public int barriers;

    /** The barriers that it had passed when it last invalidated its vector cache. */
    public int barriersAtInvalidation;

    public boolean invalidatesScalarCache;

    /** How often it has handed the ordered counters on to the next wave. */
    public int orderedReleases;

    /** The two halves of FLAT_SCRATCH on gfx10, where they are hardware registers. */
    public final int[] scratchBase = new int[2];

    /** The parts of the latest memory instruction that go to LDS, and to any other memory. */
    public @Nullable IssuedAccess ldsAccess;

    public @Nullable IssuedAccess memoryAccess;

    /** Null unless the wave is timed. */
    public @Nullable Touches touches;

    private final int[] @Nullable [] vectors = new int[Registers.COUNT][];
    private final @Nullable Region[] scratch;

    public Wave(Workgroup workgroup, long number, int lanes, FloatMode mode) {
        this.workgroup = workgroup;
        this.number = number;
        this.lanes = lanes;
        this.mode = mode;
        this.sgprs = Garbage.words(Operand.SGPR_NUMBERS, number);
        this.scc = sgprs[0] < 0;
        this.scratch = new Region[lanes];
        this.staging = new long[5][lanes];
    }

    /** Returns the lanes of a vector register, by its index in {@link Registers}. */
    public int[] vector(int register) {
        int[] values = vectors[register];
        if (values == null) {
            values = Garbage.words(lanes, number + register);
            vectors[register] = values;
        }
        return values;
    }

    /** Returns one lane of a vector operand of one or two registers, extended with zeros. */
    public long lane(int operand, int lane) {
        int first = Registers.first(operand);
        return join(vector(first)[lane], Operand.width(operand) > 1 ? vector(first + 1)[lane] : 0);
    }

    public void setLane(int operand, int lane, long value) {
        int first = Registers.first(operand);
        vector(first)[lane] = (int) value;
        if (Operand.width(operand) > 1) {
            vector(first + 1)[lane] = (int) (value >>> Integer.SIZE);
        }
    }

    /** Returns a scalar operand of one or two registers, extended with zeros. Null and absent operands are zero. */
    public long scalar(int operand) {
        if (operand == Operand.NONE || Operand.isNull(operand)) {
            return 0;
        }
        int first = Operand.number(operand);
        return join(sgprs[first], Operand.width(operand) > 1 ? sgprs[first + 1] : 0);
    }

    public void setScalar(int operand, long value) {
        if (operand == Operand.NONE || Operand.isNull(operand)) {
            return;
        }
        int first = Operand.number(operand);
        sgprs[first] = (int) value;
        if (Operand.width(operand) > 1) {
            sgprs[first + 1] = (int) (value >>> Integer.SIZE);
        }
    }

    public long exec() {
        return laneMask(Operand.EXEC_LO);
    }

    public void setExec(long mask) {
        setScalar(Operand.sgpr(Operand.EXEC_LO, lanes / Integer.SIZE), mask);
    }

    public long vcc() {
        return laneMask(Operand.VCC_LO);
    }

    public int m0() {
        return sgprs[Operand.M0];
    }

    /** Returns the flat address of the first lane's scratch, where that names the wave. Adding to it soon carries. */
    public long flatScratchBase() {
        return (long) GlobalMemory.SCRATCH_TAG << GlobalMemory.SCRATCH_TAG_SHIFT
                | (number & 0xffff) << 33
                | 0xffff_fff0L;
    }

    public Region scratch(int lane) {
        Region region = scratch[lane];
        if (region == null) {
            region = Region.uninitialized("scratch", workgroup.scratchBytes(), number + lane);
            scratch[lane] = region;
        }
        return region;
    }

    public static long join(int low, int high) {
        return Integer.toUnsignedLong(low) | (long) high << Integer.SIZE;
    }

    private long laneMask(int first) {
        return join(sgprs[first], lanes > Integer.SIZE ? sgprs[first + 1] : 0);
    }
}
