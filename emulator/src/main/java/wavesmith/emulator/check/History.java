package wavesmith.emulator.check;

import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Registers;

/** The latest instruction to do something to each register, and when. Time is counted in wait states. */
final class History {
    private final @Nullable Step[] steps = new Step[Registers.COUNT];
    private final long[] times = new long[Registers.COUNT];

    void record(int[] registers, Step step, long time) {
        for (int register : registers) {
            steps[register] = step;
            times[register] = time;
        }
    }

    @Nullable
    Step step(int register) {
        return steps[register];
    }

    long time(int register) {
        return times[register];
    }
}
