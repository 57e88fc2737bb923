package wavesmith.emulator;

import java.util.List;
import java.util.Optional;
import wavesmith.emulator.timing.Timing;

/** What a finished launch reports, besides the buffers that it updated. */
public final class LaunchResult {
    private final long instructions;
    private final Timing timing;
    private final List<Finding> warnings;

    /** Zero until it is asked for, because the replay takes time. */
    private volatile long cycles;

    LaunchResult(long instructions, Timing timing, List<Finding> warnings) {
        this.warnings = warnings;
        this.timing = timing;
        this.instructions = instructions;
    }

    /**
     * Returns how many instructions were executed, each counted once a wave. Hints are left out:
     * {@code s_delay_alu}, {@code s_clause}, prefetch, priority and register release.
     */
    public long instructions() {
        return instructions;
    }

    /**
     * Returns an estimate of the cycles that one compute unit (on RDNA, a workgroup processor) spends on this launch
     * while it is kept full of such workgroups. It serves to compare two versions of a kernel.
     */
    public long cycles() {
        if (cycles == 0) {
            cycles = timing.replay(instructions, null);
        }
        return cycles;
    }

    /**
     * Returns the hardware errata that the executed code has met, once for each place, by ascending address. The buffers
     * hold what the code means; a real GPU may give something else.
     */
    public List<Finding> warnings() {
        return warnings;
    }

    /** Returns where the cycles go, if the launch {@linkplain Launch#profile asked} for that. */
    public Optional<Profile> profile() {
        return timing.executed().isEmpty() ? Optional.empty() : Optional.of(Profile.of(timing, instructions));
    }

    @Override
    public String toString() {
        return instructions + " instructions";
    }
}
