package wavesmith.emulator.check;

import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;

/** All the hazards of a target, applied to one running wave. */
public final class Hazards {
    private final TimedHazards timed;
    private final FlowRule<?>[] lasting;

    public Hazards(Errata errata) {
        this.timed = TimedHazards.of(errata);
        this.lasting = FlowRule.hazardsOf(errata.target()).toArray(FlowRule<?>[]::new);
    }

    /** Takes the next instruction that the wave executes, or fails with a {@link Fault}. */
    public void check(Step step) {
        timed.check(step);
        for (FlowRule<?> rule : lasting) {
            rule.check(step);
            rule.advance(step);
        }
    }
}
