package wavesmith.emulator;

import java.util.List;

/** What a finished launch reports, besides the buffers that it updated. */
public final class LaunchResult {
    private final long instructions;
    private final long cycles;
    private final List<Finding> warnings;

    LaunchResult(long instructions, long cycles, List<Finding> warnings) {
        this.warnings = warnings;
        this.cycles = cycles;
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
     * Returns an estimate of the cycles that the waves take, added up, each as if it had a SIMD to
     * itself. It serves to compare two versions of a kernel, and does not predict a running time.
     */
    public long cycles() {
        return cycles;
    }

    /**
     * Returns the hardware errata that the executed code has met, once for each place, by ascending address. The buffers
     * hold what the code means; a real GPU may give something else.
     */
    public List<Finding> warnings() {
        return warnings;
    }

    @Override
    public String toString() {
        return instructions + " instructions";
    }
}
