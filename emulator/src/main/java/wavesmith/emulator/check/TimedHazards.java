package wavesmith.emulator.check;

import java.util.List;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Feature;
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

    /** Returns the rules of the target whose errata these are. */
    static TimedHazards of(Errata errata) {
        List<Target> processors = errata.processors();
        return processors.size() == 1 ? of(processors.getFirst(), errata) : new FamilyHazards(errata);
    }

    static TimedHazards of(Target processor, Errata errata) {
        return processor.has(Feature.MANUAL_WAIT_STATES)
                ? new WaitStates(processor, errata)
                : new RdnaHazards(processor, errata);
    }
}
