package wavesmith.emulator.check;

import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Generation;
import wavesmith.isa.Target;

/** The rules of one generation about how closely instructions may follow each other. */
public interface TimedHazards {
    /**
     * Takes the next instruction of a path.
     *
     * @throws Fault if it comes too soon after an earlier one
     */
    void check(Step step);

    /** Returns the time that has passed, in the unit in which the rules measure distances. */
    long now();

    /** Returns the time after which an instruction can cause no more hazards. */
    int horizon();

    /** Forgets all instructions so far. */
    void reset();

    static TimedHazards of(Target target) {
        return target.generation() == Generation.GFX9 ? new WaitStates(target) : new RdnaHazards(target);
    }
}
