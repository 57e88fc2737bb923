package wavesmith.emulator.timing;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The room for one workgroup in a compute unit, with its barrier. When a workgroup ends, the next one moves in. */
final class ReplayedWorkgroup {
    final List<ReplayedWave> waves = new ArrayList<>();
    private final Architecture architecture;
    private final Supplier<WorkgroupRecord> queue;
    private final boolean isShortOfRegisters;
    private int running;
    private int arrived;
    private long opensAt;
    private long endsAt;

    ReplayedWorkgroup(Architecture architecture, Supplier<WorkgroupRecord> queue, boolean isShortOfRegisters) {
        this.architecture = architecture;
        this.queue = queue;
        this.isShortOfRegisters = isShortOfRegisters;
    }

    /** Takes the next workgroup from the queue, as if it had already done a part of its work. */
    void start(long time, double progress) {
        WorkgroupRecord record = queue.get();
        int count = record.waves.size();
        int[] positions = progress == 0 ? new int[count] : record.positionsAt(progress);
        running = count;
        arrived = 0;
        for (int i = 0; i < count; i++) {
            waves.get(i).start(record.waves.get(i), positions[i], time);
        }
        for (int i = 0; i < count; i++) {
            waves.get(i).simd.resume(waves.get(i));
        }
    }

    /** Returns whether a wave's successor need not wait for its stores. */
    boolean freesEarly(ReplayedWave wave) {
        return isShortOfRegisters && wave.hasReleasedRegisters;
    }

    void signal(ReplayedWave wave) {
        wave.hasSignalled = true;
        if (!wave.hasArrived) {
            wave.hasArrived = true;
            arrived++;
            openIfFull(wave.readyAt);
        }
    }

    /** Returns whether a wave may pass the barrier. If not, it is resumed when it may. */
    boolean pass(ReplayedWave wave) {
        if (!wave.hasSignalled) {
            signal(wave);
        }
        wave.hasSignalled = false;
        wave.isAtBarrier = wave.hasArrived;
        wave.holdUntil(opensAt, Cause.BARRIERS);
        return !wave.isAtBarrier;
    }

    void end(ReplayedWave wave) {
        arrived -= wave.hasArrived ? 1 : 0;
        wave.hasArrived = false;
        endsAt = Math.max(endsAt, wave.readyAt);
        if (--running == 0) {
            start(endsAt + architecture.get(Figure.LAUNCH), 0);
        } else {
            openIfFull(wave.readyAt);
        }
    }

    private void openIfFull(long time) {
        if (arrived < running) {
            return;
        }
        arrived = 0;
        // Hardware drops the barriers of a workgroup that has one wave.
        opensAt = time + (waves.size() > 1 ? architecture.get(Figure.BARRIER) : 0);
        for (ReplayedWave wave : waves) {
            wave.hasArrived = false;
        }
        for (ReplayedWave wave : waves) {
            if (wave.isAtBarrier && !wave.hasArrived) {
                wave.isAtBarrier = false;
                wave.holdUntil(opensAt, Cause.BARRIERS);
                wave.simd.resume(wave);
            }
        }
    }
}
