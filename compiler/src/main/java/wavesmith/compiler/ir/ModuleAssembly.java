package wavesmith.compiler.ir;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The assembly text of a module that may define macros and variables for its inline assembly statements. */
public final class ModuleAssembly {
    private record Line(String text, int location) {}

    private final List<Line> outside = new ArrayList<>();
    private final Set<String> statements = new LinkedHashSet<>();

    /** Adds text that stands outside of functions: {@code module asm}. */
    public synchronized void add(String text, int location) {
        text.lines().forEach(line -> outside.add(new Line(line, location)));
    }

    /** The detail of a statement of this module. */
    public synchronized Detail.AssemblyText statement(String template, String constraints, List<Parameter> parameters) {
        if (template.indexOf('.') >= 0 || template.indexOf('=') >= 0) {
            statements.add(template);
        }
        return new Detail.AssemblyText(template, constraints, parameters, this);
    }
}
