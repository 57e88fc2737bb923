package wavesmith.compiler.machine.regalloc;

import wavesmith.compiler.ir.Frame;
import wavesmith.compiler.ir.Function;

/**
 * Ends a compile in which a function spilled more scalars than its free VGPRs have lanes. It shows only when the vector
 * registers are long assigned, so the cure is to start again with the function's frame {@link Frame#isShortOfLanes}.
 */
public final class LaneShortage extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String function;

    LaneShortage(Function function) {
        this.function = function.name();
    }

    /** The name of the function. */
    public String function() {
        return function;
    }
}
