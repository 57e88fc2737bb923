package wavesmith.isa.text;

import wavesmith.isa.Target;

/** The argument of {@code .amdgcn_target}, such as {@code "amdgcn-amd-amdhsa--gfx942:xnack-"}, in both directions. */
final class TargetId {
    private static final String PREFIX = "amdgcn-amd-amdhsa--";

    private TargetId() {}

    static Target parse(Cursor in) {
        Place start = in.place();
        String text = in.string();
        if (!text.startsWith(PREFIX)) {
            throw start.error("expected a target that starts with " + PREFIX);
        }
        try {
            return Target.parse(text.substring(PREFIX.length()));
        } catch (IllegalArgumentException e) {
            throw start.error(String.valueOf(e.getMessage()));
        }
    }

    static String quoted(Target target) {
        return '"' + PREFIX + target.id() + '"';
    }
}
