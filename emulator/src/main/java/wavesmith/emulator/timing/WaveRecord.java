package wavesmith.emulator.timing;

import java.util.Arrays;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Touches;
import wavesmith.isa.Opcodes;

/** The instructions that one wave executed, each with its {@link Traffic}. */
public final class WaveRecord {
    /** A long record is thinned in stretches of so many instructions, or of so many barriers if those come sooner. */
    private static final int STRETCH = 1024;

    private static final int BARRIERS_PER_STRETCH = 8;

    private final WorkgroupRecord workgroup;
    private Step[] steps = new Step[64];
    private int[] traffic = new int[64];

    /** How many thinnings each entry survives. The waves of a workgroup agree on it, so their barriers still match. */
    private byte[] ranks = new byte[64];

    private int size;
    private long barriers;
    private long sinceBarrier;

    WaveRecord(WorkgroupRecord workgroup) {
        this.workgroup = workgroup;
    }

    /** Takes note of an instruction that has executed, and forgets what it touched. */
    public void add(Step step, boolean jumped, Touches touches) {
        int measured = jumped ? Traffic.JUMPED : 0;
        if (step.isMemory) {
            measured = workgroup.meter.measure(step, touches);
            touches.clear();
        }
        add(step, measured);
    }

    void add(Step step, int measured) {
        boolean isBarrier = isBarrier(step);
        sinceBarrier = isBarrier ? 0 : sinceBarrier + 1;
        int rank = rank((barriers / BARRIERS_PER_STRETCH) << 32 | (sinceBarrier / STRETCH));
        barriers += isBarrier ? 1 : 0;
        if (rank < workgroup.thinnings()) {
            return;
        } else if (size == steps.length) {
            resize(2 * size);
        }
        steps[size] = step;
        traffic[size] = measured;
        ranks[size++] = (byte) rank;
        workgroup.grew();
    }

    int size() {
        return size;
    }

    Step step(int index) {
        return steps[index];
    }

    int traffic(int index) {
        return traffic[index];
    }

    /** Returns where the run of instructions after each barrier starts, between zero and the size. */
    int[] intervals() {
        int[] starts = new int[size + 2];
        int count = 1;
        for (int i = 0; i < size; i++) {
            if (isBarrier(steps[i])) {
                starts[count++] = i + 1;
            }
        }
        starts[count++] = size;
        return Arrays.copyOf(starts, count);
    }

    void thin(int leastRank) {
        int kept = 0;
        for (int i = 0; i < size; i++) {
            if (ranks[i] >= leastRank) {
                steps[kept] = steps[i];
                traffic[kept] = traffic[i];
                ranks[kept++] = ranks[i];
            }
        }
        size = kept;
        resize(2 * size + 1);
    }

    private void resize(int capacity) {
        steps = Arrays.copyOf(steps, capacity);
        traffic = Arrays.copyOf(traffic, capacity);
        ranks = Arrays.copyOf(ranks, capacity);
    }

    /** Half of all stretches have rank 0, a quarter rank 1, and so on, evenly spread but with no period. */
    private static int rank(long stretch) {
        return Long.numberOfLeadingZeros((stretch + (stretch >>> 32)) * 0x9e37_79b9_7f4a_7c15L);
    }

    private static boolean isBarrier(Step step) {
        return step.opcode.id() == Opcodes.S_BARRIER || step.opcode.id() == Opcodes.S_BARRIER_WAIT;
    }
}
