package wavesmith.emulator.timing;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A compute unit that is kept full: it replays some recorded workgroups in turn, without end. */
final class ComputeUnit {
    private final Simd[] simds;
    private final List<WorkgroupRecord> records;
    private int started;
    private long now;

    /** Starts each resident workgroup at another point of its work, as in the middle of a long launch. A phase below 1 shifts them all. */
    ComputeUnit(
            Architecture architecture,
            Residency residency,
            List<WorkgroupRecord> records,
            TimedCode code,
            double phase) {
        this.records = records;
        this.simds = new Simd[residency.replayedSimds()];
        int sharing = architecture.get(Figure.SIMDS_PER_CACHE);
        for (int first = 0; first < simds.length; first += sharing) {
            MemoryPath path = new MemoryPath(architecture, Math.max(sharing / simds.length, 1));
            for (int i = first; i < Math.min(first + sharing, simds.length); i++) {
                simds[i] = new Simd(i, architecture, path);
            }
        }
        int resident = residency.replayedWorkgroups();
        for (int room = 0; room < resident; room++) {
            ReplayedWorkgroup workgroup =
                    new ReplayedWorkgroup(architecture, this::next, residency.limit() == Residency.Limit.VGPRS);
            // First waves often have more to do, so they must not all meet on one SIMD.
            int first = residency.waves() % simds.length == 0 ? room : room * residency.waves();
            for (int i = 0; i < residency.waves(); i++) {
                workgroup.waves.add(new ReplayedWave(workgroup, simds[(first + i) % simds.length], code, architecture));
            }
            workgroup.start(0, (room + phase) / resident);
        }
    }

    /** Issues so many instructions, not counting hints, and returns the cycles that this took. */
    long run(long instructions, Simd.@Nullable Observer observer) {
        long before = now;
        for (long left = instructions; left > 0; ) {
            Simd first = simds[0];
            now = first.nextTime();
            for (int i = 1; i < simds.length; i++) {
                if (simds[i].nextTime() < now) {
                    first = simds[i];
                    now = first.nextTime();
                }
            }
            left -= first.issue(observer).step.isHint ? 0 : 1;
        }
        return now - before;
    }

    private WorkgroupRecord next() {
        return records.get(started++ % records.size());
    }
}
