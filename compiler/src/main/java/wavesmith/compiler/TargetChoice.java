package wavesmith.compiler;

import java.util.Optional;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.read.ModuleReader;
import wavesmith.compiler.settings.SubtargetFeatures;
import wavesmith.isa.Target;

/** Turns a user's words for a target into a {@link Target}, or says why there is none. */
final class TargetChoice {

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
        if (name.matches(R600)) {
            return name + " is not supported: the oldest targets are those of gfx6";
        }
        return "unknown target '" + name + "'; the targets are " + String.join(", ", Compiler.targets());
    }

    /** Applies a list in the form of llc's -mattr. */
    static Target with(Target target, String attributes) {
        SubtargetFeatures features = SubtargetFeatures.parse(attributes);
        Target changed = target.without(features.turnedOff());
        for (String mode : features.modes()) {
            changed = changed.with(mode);
        }
        return changed;
    }

    /** The "target-cpu" of a module's definitions. */
    static Optional<String> namedIn(byte[] module) {
        String agreed = null;
        // Any target serves for reading, as long as it has both wave sizes.
        for (Function function :
                ModuleReader.read(module, Target.named("gfx1100")).definitions()) {
            String name = function.attributes().all().getOrDefault("target-cpu", "");
            if (name.isEmpty() || name.equals(agreed)) {
                continue;
            }
            if (agreed != null) {
                throw new Refusal(
                        function.location(), function + " was built for " + name + ", but others for " + agreed);
            }
            if (Target.find(name) == null) {
                throw new Refusal(function.location(), whyNot(name));
            }
            agreed = name;
        }
        return Optional.ofNullable(agreed);
    }
}
