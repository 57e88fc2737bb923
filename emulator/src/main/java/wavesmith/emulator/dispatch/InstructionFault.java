package wavesmith.emulator.dispatch;

import wavesmith.emulator.execute.Step;

/** A broken rule, and the instruction that broke it. */
public final class InstructionFault extends RuntimeException {
    private static final long serialVersionUID = 1;

    public final String reason;
    public final transient Step step;

    InstructionFault(String reason, Step step) {
        super(reason, null, false, false);
        this.reason = reason;
        this.step = step;
    }
}
