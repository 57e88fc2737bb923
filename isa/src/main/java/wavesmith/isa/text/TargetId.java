package wavesmith.isa.text;

import java.util.List;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/**
 * A processor and the settings that its code needs, as in {@code amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-}.
 *
 * @param flags the same as a code object's header says it
 */
record TargetId(Target target, int flags) {
    private static final String PREFIX = "amdgcn-amd-amdhsa--";

    /** Two bits of the flags: 0 if the processor lacks the feature, then any, off and on. */
    private record Setting(String name, Feature feature, int mask) {}

    private static final List<Setting> SETTINGS =
            List.of(new Setting("sramecc", Feature.SRAM_ECC, 0xc00), new Setting("xnack", Feature.XNACK, 0x300));
    private static final int ANY = 1;
    private static final int OFF = 2;
    private static final int ON = 3;

    /** The id of code that runs with any settings. */
    static TargetId of(Target target) {
        int flags = target.elfMachine();
        for (Setting setting : SETTINGS) {
            flags |= target.has(setting.feature) ? Integer.expand(ANY, setting.mask) : 0;
        }
        return new TargetId(target, flags);
    }

    /** Parses the string after {@code .amdgcn_target}. */
    static TargetId parse(Cursor in) {
        Place start = in.place();
        String text = in.string();
        if (!text.startsWith(PREFIX)) {
            throw start.error("expected a target that starts with " + PREFIX);
        }
        List<String> parts = List.of(text.substring(PREFIX.length()).split(":", -1));
        Target target = Target.find(parts.getFirst());
        if (target == null) {
            throw start.error("unknown target '" + parts.getFirst() + "'");
        }
        TargetId id = of(target);
        for (String part : parts.subList(1, parts.size())) {
            id = id.with(part, start);
        }
        return id;
    }

    private TargetId with(String choice, Place place) {
        for (Setting setting : SETTINGS) {
            if (target.has(setting.feature)
                    && (choice.equals(setting.name + "+") || choice.equals(setting.name + "-"))) {
                return new TargetId(
                        target,
                        (flags & ~setting.mask) | Integer.expand(choice.endsWith("+") ? ON : OFF, setting.mask));
            }
        }
        throw place.error(target + " has no setting '" + choice + "'");
    }

    String text() {
        StringBuilder text = new StringBuilder(PREFIX).append(target.name());
        for (Setting setting : SETTINGS) {
            int state = Integer.compress(flags, setting.mask);
            text.append(state < OFF ? "" : ":" + setting.name + (state == ON ? "+" : "-"));
        }
        return text.toString();
    }
}
