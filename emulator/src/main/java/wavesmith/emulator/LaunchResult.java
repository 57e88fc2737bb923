package wavesmith.emulator;

/** What a finished launch reports, besides the buffers that it updated. */
public final class LaunchResult {
    private final long instructions;

    LaunchResult(long instructions) {
        this.instructions = instructions;
    }

    /**
     * Returns how many instructions were executed, each counted once a wave. Hints are left out:
     * {@code s_delay_alu}, {@code s_clause}, prefetch, priority and register release.
     */
    public long instructions() {
        return instructions;
    }

    @Override
    public String toString() {
        return instructions + " instructions";
    }
}
