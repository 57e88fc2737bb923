package wavesmith.emulator.check;

import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Target;

/** All the hazards of a target, applied to one running wave. */
public final class Hazards {
    private final TimedHazards timed;
    private final FlowRule<?>[] lasting;

    private Hazards(Target target) {
        this.timed = TimedHazards.of(target);
        this.lasting = FlowRule.hazardsOf(target).toArray(FlowRule<?>[]::new);
    }

    public static Hazards of(Target target) {
        return new Hazards(target);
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
