package wavesmith.emulator.state;

import java.util.function.Supplier;

/**
 * One execution of a memory instruction. The emulator moves the data at once; this records for how
 * long hardware might still be at it, which is until the wave has waited.
 */
public final class IssuedAccess {
    private static final int IN_FLIGHT = Integer.MAX_VALUE;

    /** The instruction, for messages. */
    public final Supplier<String> origin;

    /** Whether any lane took part. A flat instruction counts only where its lanes went. */
    public boolean used;

    final long wave;
    final long workgroup;
    final int barriersAtIssue;
    final boolean passesThroughLds;
    final boolean isCached;
    int barriersAtCompletion = IN_FLIGHT;

    /** An access that passes through the LDS unit is ordered with the other ones of its wave that do. */
    public IssuedAccess(Wave wave, Supplier<String> origin, boolean passesThroughLds, boolean isCached) {
        this.isCached = isCached;
        this.origin = origin;
        this.wave = wave.number;
        this.workgroup = wave.workgroup.number();
        this.barriersAtIssue = wave.barriers;
        this.passesThroughLds = passesThroughLds;
    }

    public boolean isInFlight() {
        return barriersAtCompletion == IN_FLIGHT;
    }

    public void complete(Wave issuer) {
        barriersAtCompletion = issuer.barriers;
    }

    /** Returns whether the program order or a barrier puts this before what a wave does now. */
    boolean precedes(Wave other) {
        return wave == other.number || (workgroup == other.workgroup.number() && barriersAtIssue < other.barriers);
    }
}
