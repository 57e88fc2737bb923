package wavesmith.compiler.ir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import wavesmith.isa.AssemblyException;
import wavesmith.isa.Target;
import wavesmith.isa.object.ObjectUnit;
import wavesmith.isa.text.Assembler;
import wavesmith.isa.text.AssemblyScope;

/** The assembly text of a module. What stands outside of functions may hold code and data, and define macros for the rest. */
public final class ModuleAssembly {
    /**
     * The code and data outside of functions.
     *
     * @param used the symbols of the IR that it names, by those names
     */
    public record Contents(String text, ObjectUnit unit, Map<String, Symbol> used, int location) {
        public boolean defines(String name) {
            ObjectUnit.Symbol symbol = unit.symbols().get(name);
            return symbol != null && symbol.section() != null;
        }
    }

    /** The text outside of functions, and where each of its lines comes from. */
    private final List<String> lines = new ArrayList<>();

    private final List<Integer> locations = new ArrayList<>();
    private final AssemblyScope outside = new AssemblyScope();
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

    /** Assembles the text outside of functions, and gives the program what it holds beyond macros and variables. */
    public synchronized void assemble(Program program) {
        if (lines.isEmpty()) {
            return;
        }
        Map<String, Symbol> defined = new LinkedHashMap<>();
        program.definitions().forEach(function -> defined.put(function.name(), function));
        for (Variable variable : program.variables()) {
            if (variable.isDefined() && variable.addressSpace() != AddressSpace.LDS) {
                defined.put(variable.name(), variable);
            }
        }
        String text = String.join("\n", lines);
        ObjectUnit unit;
        try {
            unit = new Assembler(program.target()).assembleOutside(text, outside, defined::containsKey);
        } catch (AssemblyException fault) {
            int index = Math.min(fault.line(), lines.size()) - 1;
            throw new Refusal(
                    locations.get(index),
                    "module assembly: " + fault.getMessage(),
                    "in '" + lines.get(index).strip() + "'");
        }
        if (Arrays.stream(ObjectUnit.Section.values()).anyMatch(unit::uses)) {
            defined.keySet().retainAll(unit.symbols().keySet());
            program.setAssembly(new Contents(text, unit, defined, locations.getFirst()));
            program.variables().add(addressesOf(defined.values()));
        }
    }

    /** A table that is never loaded, by which every pass sees that the addresses are taken. */
    private Variable addressesOf(Collection<Symbol> used) {
        Variable table = new Variable(
                "llvm.used.by.assembly", locations.getFirst(), Type.array(Type.I64, used.size()), AddressSpace.GLOBAL);
        table.define(new byte[0], false);
        table.retain();
        for (Symbol symbol : used) {
            symbol.retain();
            table.references()
                    .add(new Variable.Reference(Long.BYTES * table.references().size(), Long.BYTES, symbol, 0));
        }
        return table;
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
        return new Assembler(target).moduleScope(outside, statements);
    }
}
