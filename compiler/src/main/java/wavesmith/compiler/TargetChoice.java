package wavesmith.compiler;

import wavesmith.isa.Target;

/** Turns a user's words for a target into a {@link Target}, or says why there is none. */
final class TargetChoice {
    private static final String BEFORE_GFX9 = "gfx[678]\\d\\d|tahiti|pitcairn|verde|oland|hainan|kaveri|hawaii|kabini"
            + "|mullins|bonaire|carrizo|iceland|tonga|fiji|polaris1[01]|stoney|tongapro";
    private static final String R600 =
            "r6\\d\\d|r[sv][6-8]\\d\\d|cedar|cypress|juniper|redwood|sumo|barts|caicos|cayman|turks";

    private TargetChoice() {}

    static Target parse(String id) {
        int colon = id.indexOf(':');
        String name = colon < 0 ? id : id.substring(0, colon);
        if (Target.find(name) == null) {
            throw new IllegalArgumentException(whyNot(name));
        }
        return Target.parse(id);
    }

    private static String whyNot(String name) {
        if (name.matches(BEFORE_GFX9) || name.matches(R600)) {
            return name + " is not supported: the oldest targets are those of gfx9";
        } else if (name.matches("gfx101\\d|gfx10-1-generic")) {
            return name + " is not supported: of gfx10, only the gfx10.3 family is";
        } else if (name.matches("gfx125\\d")) {
            return name + " is not supported: the newest targets are those of gfx12.0";
        }
        return "unknown target '" + name + "'; the targets are " + String.join(", ", Compiler.targets());
    }

    /** Applies a list in the form of llc's -mattr. */
    static Target with(Target target, String attributes) {
        Target changed = target;
        for (String attribute : attributes.split(",", -1)) {
            try {
                changed = attribute.isBlank() ? changed : changed.with(attribute.strip());
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        e.getMessage()
                                + "; an attribute is + or -, then wavefrontsize32, wavefrontsize64, cumode, xnack"
                                + " or sramecc",
                        e);
            }
        }
        return changed;
    }
}
