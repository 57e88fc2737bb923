package wavesmith.compiler.layout;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Variable;

/** The variables in global memory that hold absolute addresses of static LDS. */
final class LdsTables {
    private final Map<Symbol, Set<Variable>> entries = new HashMap<>();

    LdsTables(Program program) {
        for (Variable table : program.variables()) {
            for (Variable.Reference reference : table.references()) {
                if (reference.symbol() instanceof Variable variable
                        && variable.hasAbsoluteAddress()
                        && !LdsVariables.isDynamic(variable)) {
                    entries.computeIfAbsent(table, _ -> new LinkedHashSet<>()).add(variable);
                }
            }
        }
    }

    /** The variables whose addresses a function can load from a table. */
    Set<Variable> reachedBy(Function function) {
        if (entries.isEmpty()) {
            return Set.of();
        }
        Set<Variable> variables = new LinkedHashSet<>();
        for (Node global : function.globals()) {
            variables.addAll(entries.getOrDefault(global.detail(Symbol.class), Set.of()));
        }
        return variables;
    }
}
