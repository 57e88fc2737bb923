package wavesmith.compiler.opt.inline;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Variable;

/** Drops the functions and variables that neither a launch, the host nor another object can reach. */
public final class DeadSymbols {
    private final Set<Symbol> live = new HashSet<>();
    private final List<Symbol> pending = new ArrayList<>();

    private DeadSymbols() {}

    public static void remove(Program program) {
        remove(program, _ -> {});
    }

    /** Takes a step for each function that is reached, before it looks at what that function still mentions. */
    static void remove(Program program, Consumer<Function> step) {
        DeadSymbols search = new DeadSymbols();
        for (Function function : program.functions()) {
            if (isRoot(function)) {
                search.reach(function);
            }
        }
        for (Variable variable : program.variables()) {
            if (isRoot(variable)) {
                search.reach(variable);
            }
        }
        while (!search.pending.isEmpty()) {
            Symbol symbol = search.pending.removeLast();
            if (symbol instanceof Function function && function.isDefined()) {
                step.accept(function);
            }
            search.follow(symbol);
        }
        program.functions().retainAll(search.live);
        program.variables().retainAll(search.live);
    }

    /** The host finds kernels and variables by name, even those that a linker could drop, but none that is local. */
    static boolean isRoot(Symbol symbol) {
        boolean isDiscardable = symbol.linkage().isLocal()
                || (symbol instanceof Function function
                        && !function.isKernel()
                        && symbol.linkage() == Symbol.Linkage.LINK_ONCE);
        return symbol.isDefined() && (symbol.isRetained() || !isDiscardable);
    }

    private void reach(Symbol symbol) {
        if (live.add(symbol)) {
            pending.add(symbol);
        }
    }

    private void follow(Symbol symbol) {
        if (symbol instanceof Function function) {
            for (Node global : function.globals()) {
                reach(global.detail(Symbol.class));
            }
        } else if (symbol instanceof Variable variable) {
            for (Variable.Reference reference : variable.references()) {
                reach(reference.symbol());
                if (reference.base() != null) {
                    reach(reference.base());
                }
            }
        }
    }
}
