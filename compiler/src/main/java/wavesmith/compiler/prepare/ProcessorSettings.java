package wavesmith.compiler.prepare;

import java.util.List;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.isa.Target;

/**
 * Applies the modes that functions ask for in their "target-features". CU mode and the kind of stack are each function's own. XNACK and SRAM ECC
 * are set for a whole code object, so one function's wish holds for all, and two wishes must agree.
 */
public final class ProcessorSettings {
    private static final List<String> OBJECT_SETTINGS = List.of("sramecc", "xnack");

    private ProcessorSettings() {}

    public static void run(Program program) {
        for (String setting : OBJECT_SETTINGS) {
            String agreed = "";
            for (Function function : program.functions()) {
                String wish = wish(function, setting);
                if (!wish.isEmpty()) {
                    require(program, function, wish);
                    agreed = wish;
                }
            }
            for (Function function : program.functions()) {
                function.setTarget(with(function.target(), agreed));
            }
        }
        for (Function function : program.functions()) {
            function.setTarget(with(function.target(), wish(function, "cumode")));
            function.setTarget(with(function.target(), wish(function, "enable-flat-scratch")));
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

    private static Target with(Target target, String wish) {
        return wish.isEmpty() ? target : target.with(wish);
    }

    /** The name with the sign that a definition gives it last; empty if it gives none. */
    private static String wish(Function function, String name) {
        String features = function.isDefined() ? function.attributes().get("target-features") : null;
        if (features == null) {
            return "";
        }
        String wish = "";
        for (int at = features.indexOf(name, 1); at > 0; at = features.indexOf(name, at + 1)) {
            int end = at + name.length();
            boolean whole = (at == 1 || features.charAt(at - 2) == ',')
                    && (end == features.length() || features.charAt(end) == ',');
            if (whole && "+-".indexOf(features.charAt(at - 1)) >= 0) {
                wish = features.substring(at - 1, end);
            }
        }
        return wish;
    }
}
