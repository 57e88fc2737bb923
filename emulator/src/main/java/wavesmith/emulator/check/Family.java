package wavesmith.emulator.check;

import java.util.List;
import java.util.Map;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/** The processors that a target's code may run on, from the table of generic processors in LLVM's AMDGPU guide. */
final class Family {
    private static final Map<String, String> MEMBERS = Map.of(
            "gfx9-generic",
            "gfx90[02469c]",
            "gfx9-4-generic",
            "gfx9[45].",
            "gfx10-1-generic",
            "gfx101.",
            "gfx10-3-generic",
            "gfx103.",
            "gfx11-generic",
            "gfx11[05].",
            "gfx11-7-generic",
            "gfx117.",
            "gfx12-generic",
            "gfx120.");

    private Family() {}

    /** Returns the members of a generic target, oldest first and in its modes, or else the target itself. */
    static List<Target> of(Target target) {
        if (!target.isGeneric()) {
            return List.of(target);
        }
        String names = MEMBERS.get(target.name());
        if (names == null) {
            throw new IllegalStateException("the members of " + target.name() + " are not listed");
        }
        return Target.all().stream()
                .filter(member -> member.name().matches(names))
                .map(member -> member.withWaveSize(target.waveSize()))
                .map(member -> target.has(Feature.XNACK) ? member : member.with("-xnack"))
                .toList();
    }
}
