package wavesmith.compiler.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import wavesmith.isa.AssemblyException;
import wavesmith.isa.Target;
import wavesmith.isa.text.Assembler;
import wavesmith.isa.text.AssemblyScope;

/** The assembly text of a module that may define macros and variables for its inline assembly statements. */
public final class ModuleAssembly {
    /** The text outside of functions, and where each of its lines comes from. */
    private final List<String> lines = new ArrayList<>();

    private final List<Integer> locations = new ArrayList<>();
    private final Set<String> templates = new LinkedHashSet<>();
    private final Map<Target, AssemblyScope> scopes = new HashMap<>();

    /** Adds text that stands outside of functions: {@code module asm}. */
    public synchronized void add(String text, int location) {
        for (String line : text.lines().toList()) {
            lines.add(line);
            locations.add(location);
        }
    }

    /** The detail of a statement of this module. */
    public synchronized Detail.AssemblyText statement(String template, String constraints, List<Parameter> parameters) {
        if ((template.indexOf('.') >= 0 || template.indexOf('=') >= 0) && templates.add(template)) {
            scopes.clear();
        }
        return new Detail.AssemblyText(template, constraints, parameters, this);
    }

    /** Refuses text outside of functions that is faulty, or does more than define. */
    public synchronized void check(Target target) {
        if (!lines.isEmpty()) {
            newScope(target);
        }
    }

    /** The scope for the statements of one function. */
    public synchronized AssemblyScope newScope(Target target) {
        return scopes.computeIfAbsent(target, this::define).copy();
    }

    private AssemblyScope define(Target target) {
        List<String> statements = new ArrayList<>();
        for (String template : templates) {
            try {
                // An operand becomes a name that is not defined.
                statements.add(AssemblyTemplate.expand(template, 0, "$", (number, _) -> "$" + number));
            } catch (Refusal _) {
                // It is reported where the statement is compiled.
            }
        }
        try {
            return new Assembler(target).moduleScope(String.join("\n", lines), statements);
        } catch (AssemblyException fault) {
            int index = fault.line() - 1;
            throw new Refusal(
                    locations.get(index),
                    "module assembly: " + fault.getMessage(),
                    "in '" + lines.get(index).strip() + "'");
        }
    }
}
