package wavesmith.compiler.library;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Variable;
import wavesmith.isa.Target;

/** Copies, compares and names the symbols of modules that are linked. */
final class LinkedSymbols {
    private LinkedSymbols() {}

    /** A copy of a symbol, without a function's body and without the references in a variable. */
    static Symbol twin(Symbol symbol, int location, Target target) {
        Symbol twin;
        if (symbol instanceof Variable variable) {
            Variable copy = new Variable(symbol.name(), location, variable.type(), variable.addressSpace());
            if (variable.isDefined()) {
                copy.define(variable.contents().clone(), variable.isConstant());
            }
            if (variable.hasAbsoluteAddress()) {
                copy.setAbsoluteAddress(variable.absoluteAddress());
            }
            twin = copy;
        } else {
            Function function = (Function) symbol;
            Function copy = new Function(symbol.name(), location, target);
            copy.declare(function.isKernel(), function.parameters(), function.result(), function.isVariadic());
            copy.setAttributes(function.attributes());
            twin = copy;
        }
        twin.setSection(symbol.section());
        twin.setAlignment(symbol.alignment());
        twin.setLinkage(symbol.linkage());
        twin.setVisibility(symbol.visibility());
        return twin;
    }

    /** Whether the host or another object may look for a symbol by its name, so that it cannot become internal. */
    static boolean isSharedState(Symbol symbol) {
        return symbol instanceof Variable variable
                ? !variable.isConstant() && variable.addressSpace() != AddressSpace.LDS
                : ((Function) symbol).isKernel();
    }

    /** Refuses two symbols of one name that cannot be the same thing. */
    static void checkAgree(Symbol used, int location, Symbol chosen) {
        if (!agree(used, chosen)) {
            throw new Refusal(
                    location,
                    used + " is " + describe(used) + " here, but " + describe(chosen) + " in a linked module");
        }
    }

    private static boolean agree(Symbol first, Symbol second) {
        if (first instanceof Variable a && second instanceof Variable b) {
            return a.addressSpace() == b.addressSpace();
        }
        if (!(first instanceof Function a && second instanceof Function b)
                || a.isKernel() != b.isKernel()
                || a.parameters().size() != b.parameters().size()) {
            return false;
        }
        boolean agree = arePassedAlike(a.result(), b.result());
        for (int i = 0; agree && i < a.parameters().size(); i++) {
            agree = arePassedAlike(a.parameters().get(i), b.parameters().get(i));
        }
        return agree;
    }

    /** Front ends differ in the address space that they give to opaque handles, such as OpenCL's events. */
    private static boolean arePassedAlike(Parameter first, Parameter second) {
        return first.type().equals(second.type())
                || (first.type().isPointer()
                        && first.type().bits() == second.type().bits()
                        && second.type().isPointer());
    }

    private static String describe(Symbol symbol) {
        if (symbol instanceof Function function) {
            return (function.isKernel() ? "a kernel" : "a function") + " of type "
                    + function.result().type()
                    + function.parameters().stream()
                            .map(parameter -> parameter.type().toString())
                            .collect(Collectors.joining(", ", " (", ")"));
        }
        return "a variable in address space " + ((Variable) symbol).addressSpace();
    }

    /** Of two symbols with one name, a local one gets a number after it; of two local ones, the later. */
    static void makeNamesUnique(Program program) {
        List<Symbol> symbols = new ArrayList<>(program.functions());
        symbols.addAll(program.variables());
        Set<String> taken = new HashSet<>();
        program.aliases().forEach(alias -> taken.add(alias.name()));
        List<Symbol> clashing = new ArrayList<>();
        symbols.stream().filter(symbol -> !symbol.linkage().isLocal()).forEach(symbol -> taken.add(symbol.name()));
        for (Symbol symbol : symbols) {
            if (symbol.linkage().isLocal() && !taken.add(symbol.name())) {
                clashing.add(symbol);
            }
        }
        int number = 0;
        for (Symbol symbol : clashing) {
            do {
                number++;
            } while (!taken.add(symbol.name() + "." + number));
            symbol.rename(symbol.name() + "." + number);
        }
    }
}
