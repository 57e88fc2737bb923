package wavesmith.emulator.check;

import java.util.List;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Target;

/** The hazards of all members of a generic target. Those of the first are faults, and what the others add are errata. */
final class FamilyHazards implements TimedHazards {
    private final Errata errata;
    private final List<Target> members;
    private final List<TimedHazards> rules;

    FamilyHazards(Errata errata) {
        this.errata = errata;
        this.members = errata.processors();
        this.rules =
                members.stream().map(member -> TimedHazards.of(member, errata)).toList();
    }

    @Override
    public void check(Step step) {
        rules.getFirst().check(step);
        for (int i = 1; i < rules.size(); i++) {
            try {
                rules.get(i).check(step);
            } catch (Fault fault) {
                errata.report(Erratum.FAMILY_MEMBER, step, members.get(i).name(), fault.reason());
                rules.get(i).reset();
            }
        }
    }

    @Override
    public long now() {
        return rules.getFirst().now();
    }

    @Override
    public int horizon() {
        int longest = 0;
        for (TimedHazards member : rules) {
            longest = Math.max(longest, member.horizon());
        }
        return longest;
    }

    @Override
    public void reset() {
        rules.forEach(TimedHazards::reset);
    }
}
