package wavesmith.compiler.settings;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.isa.Target;

/**
 * Applies the "target-features" of functions, but for the wave size, which is settled in reading. CU mode, the kind of stack and
 * the extensions that are turned off are each function's own. XNACK and SRAM ECC
 * are set for a whole code object, so one function's wish holds for all, and two wishes must agree.
 */
public final class ProcessorSettings {
    private static final List<String> OBJECT_SETTINGS = List.of("sramecc", "xnack");
    private static final List<String> FUNCTION_MODES = List.of("cumode", "enable-flat-scratch");

    // Most functions of a module have the same features, and each target works out its instructions' rules anew.
    private final Map<String, SubtargetFeatures> parsed = new HashMap<>();
    /** By the target that a function had, and the text of its features. */
    private final Map<List<Object>, Target> targets = new HashMap<>();

    private ProcessorSettings() {}

    public static void run(Program program) {
        program.functions().forEach(function -> function.setCodeObjectVersion(program.codeObjectVersion()));
        ProcessorSettings settings = new ProcessorSettings();
        List<String> agreed = settings.agree(program);
        for (Function function : program.functions()) {
            function.setTarget(settings.targetOf(function, agreed));
        }
        if (program.target().isGeneric() && program.codeObjectVersion() < 6) {
            throw new Refusal(
                    0,
                    program.target() + " needs code object version 6, but this module is for version "
                            + program.codeObjectVersion());
        }
    }

    private static void require(Program program, Function function, String wish) {
        String opposite = ":" + wish.substring(1) + (wish.startsWith("+") ? "-" : "+");
        if (program.target().id().contains(opposite)) {
            throw new Refusal(
                    function.location(),
                    function + " was built with " + wish + ", but the code object is for "
                            + program.target().id());
        }
        try {
            program.setTarget(program.target().with(wish));
        } catch (IllegalArgumentException e) {
            throw new Refusal(function.location(), function + " was built with " + wish + ", but " + e.getMessage());
        }
    }

    /** Gives the program the settings that any function wishes for, and returns them. */
    private List<String> agree(Program program) {
        List<String> agreed = new ArrayList<>();
        for (Function function : program.functions()) {
            for (String setting : OBJECT_SETTINGS) {
                String wish = features(function).mode(setting);
                if (!wish.isEmpty() && !agreed.contains(wish)) {
                    require(program, function, wish);
                    agreed.add(wish);
                }
            }
        }
        return agreed;
    }

    private Target targetOf(Function function, List<String> agreed) {
        List<Object> request = List.of(function.target(), text(function));
        Target target = targets.get(request);
        if (target == null) {
            SubtargetFeatures features = features(function);
            target = function.target().without(features.turnedOff());
            for (String setting : agreed) {
                target = target.with(setting);
            }
            for (String name : FUNCTION_MODES) {
                target = features.mode(name).isEmpty() ? target : target.with(features.mode(name));
            }
            targets.put(request, target);
        }
        return target;
    }

    private SubtargetFeatures features(Function function) {
        String text = text(function);
        SubtargetFeatures features = parsed.get(text);
        if (features == null) {
            try {
                features = SubtargetFeatures.parse(text);
            } catch (IllegalArgumentException e) {
                throw new Refusal(
                        function.location(), "in the \"target-features\" of " + function + ", " + e.getMessage());
            }
            parsed.put(text, features);
        }
        return features;
    }

    private static String text(Function function) {
        return function.isDefined() ? function.attributes().all().getOrDefault("target-features", "") : "";
    }
}
