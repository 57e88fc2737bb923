package wavesmith.emulator.check;

import wavesmith.emulator.execute.Step;
import wavesmith.isa.Generation;
import wavesmith.isa.Target;

/** The rules of one generation about how closely instructions may follow each other, applied to one wave. */
public interface Hazards {
    /**
     * Takes the next instruction that the wave executes.
     *
     * @throws Fault if it comes too soon after an earlier one
     */
    void check(Step step);

    /** Returns the time that has passed, in the unit in which the rules measure distances. */
    long now();

    /** Returns the time after which an instruction can cause no more hazards. */
    int horizon();

    /**
     * Returns the rules of a target.
     *
     * @param replays whether the code must survive the replay of memory instructions after a page fault
     */
    static Hazards of(Target target, boolean replays) {
        return target.generation() == Generation.GFX9 ? new WaitStates(target, replays) : new RdnaHazards(target);
    }
}
