package wavesmith.emulator.timing;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.check.Counting;
import wavesmith.emulator.execute.Step;
import wavesmith.isa.Target;

/**
 * The time of one launch. It records a sample of the workgroups while they run, replays them on a full compute unit,
 * and scales the cycles of an instruction there to the whole launch. docs/reference/timing.md has the method.
 */
public final class Timing {
    private static final int SAMPLED_WORKGROUPS = 16;

    /** The most instructions that are kept of all workgroups together, and of one. */
    private static final int ROOM = 1 << 22;

    private static final int WORKGROUP_ROOM = 1 << 19;

    /** The replay is repeated while it stays below this multiple of the launch, or below so many instructions. */
    private static final int EFFORT = 5;

    private static final int LEAST_EFFORT = 150_000;
    private static final int MOST_ROUNDS = 48;

    private static final int ROUNDS_PER_START = 3;

    private final Target target;
    private final Counting counting;
    private final Residency residency;

    /** The numbers of the workgroups in the sample, ascending. They depend on the grid alone. */
    private final long[] sampled;

    private final @Nullable WorkgroupRecord[] records;
    private final Map<Step, Long> executed = new TreeMap<>(Comparator.comparingLong(step -> step.address));

    public Timing(Target target, Counting counting, Residency residency, long workgroups) {
        this.target = target;
        this.counting = counting;
        this.residency = residency;
        this.sampled = new long[(int) Math.min(workgroups, SAMPLED_WORKGROUPS)];
        this.records = new WorkgroupRecord[sampled.length];
        // One from each equal part of the grid, at varying places, so that they do not all lie on one of its edges.
        for (int i = 0; i < sampled.length; i++) {
            long first = (long) ((double) workgroups * i / sampled.length);
            long end = (long) ((double) workgroups * (i + 1) / sampled.length);
            sampled[i] = first + (long) ((end - first) * (i * 0.618_034 % 1));
        }
    }

    /** Returns a fresh record for a workgroup that is about to run, or null if it is not in the sample. */
    public @Nullable WorkgroupRecord record(long workgroup) {
        int index = Arrays.binarySearch(sampled, workgroup);
        if (index < 0) {
            return null;
        }
        TrafficMeter meter = new TrafficMeter(Architecture.of(target), target.waveSize());
        records[index] = new WorkgroupRecord(meter, Math.min(ROOM / sampled.length, WORKGROUP_ROOM));
        return records[index];
    }

    public Residency residency() {
        return residency;
    }

    /** Counts an instruction for the profile. A profiled launch has one thread. */
    public void count(Step step) {
        executed.merge(step, 1L, Long::sum);
    }

    /** Returns the counts, by ascending address. */
    public Map<Step, Long> executed() {
        return executed;
    }

    /** Returns the cycles of a launch that has ended after so many instructions, and notes where they go. */
    public long replay(long instructions, @Nullable Attribution observer) {
        List<WorkgroupRecord> sample =
                Arrays.stream(records).filter(Objects::nonNull).toList();
        TimedCode code = new TimedCode(sample, target, counting);
        // In a round, each workgroup of the sample runs equally often, and each resident one is replaced.
        long round = code.instructions() * Math.ceilDiv(residency.replayedWorkgroups(), sample.size());
        long rounds = Math.clamp(Math.max(EFFORT * instructions, LEAST_EFFORT) / round, 1, MOST_ROUNDS);
        // Workgroups fall into step in one of several ways, and stay so. The mean of fresh starts is far steadier.
        long starts = Math.ceilDiv(rounds, ROUNDS_PER_START);
        long measured = rounds / starts * round;
        long cycles = 0;
        for (int start = 0; start < starts; start++) {
            ComputeUnit unit =
                    new ComputeUnit(Architecture.of(target), residency, sample, code, (double) start / starts);
            unit.run(measured / 4, null);
            if (observer != null) {
                observer.restart();
            }
            cycles += unit.run(measured, observer);
        }
        double perInstruction = (double) cycles / (starts * measured);
        return Math.max(Math.round(perInstruction * instructions * residency.replayedSimds() / Residency.SIMDS), 1);
    }
}
