package wavesmith.compiler.analysis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Variable;

/** Which functions a function may call. A call through a pointer, or to another object, may reach any that escapes. */
public final class CallGraph {
    private final Map<Function, Set<Function>> callees = new LinkedHashMap<>();
    private final Set<Function> indirectCallers = new HashSet<>();
    private final Set<Function> escaping = new LinkedHashSet<>();

    public CallGraph(Program program) {
        for (Function function : program.functions()) {
            scan(function);
            if (program.isRelocatable() && (function.isRetained() || function.linkage() == Symbol.Linkage.WEAK)) {
                escaping.add(function);
            }
        }
        for (Variable variable : program.variables()) {
            for (Variable.Reference reference : variable.references()) {
                if (reference.symbol() instanceof Function function) {
                    escaping.add(function);
                }
            }
        }
        escaping.removeIf(Function::isKernel);
    }

    private void scan(Function function) {
        Set<Function> direct = new LinkedHashSet<>();
        int[] callCounts = new int[function.nodeCount()];
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (!node.is(Op.CALL)) {
                    continue;
                }
                if (node.arg(0).detail() instanceof Function callee
                        && node.arg(0).is(Op.GLOBAL)
                        && callee.isDefined()) {
                    direct.add(callee);
                    callCounts[node.arg(0).id()]++;
                } else {
                    indirectCallers.add(function);
                }
            }
        }
        for (Node global : function.globals()) {
            if (global.detail() instanceof Function other && global.uses() > callCounts[global.id()]) {
                escaping.add(other);
            }
        }
        callees.put(function, direct);
    }

    /** Whether a function's address is taken, or it has a name that other objects must be able to use. */
    public boolean escapes(Function function) {
        return escaping.contains(function);
    }

    /** These functions, and all that reach one of them by direct calls. */
    public Set<Function> withCallers(List<Function> functions) {
        Map<Function, List<Function>> callers = new HashMap<>();
        callees.forEach((caller, called) -> called.forEach(callee ->
                callers.computeIfAbsent(callee, _ -> new ArrayList<>()).add(caller)));
        Set<Function> reached = new LinkedHashSet<>();
        List<Function> pending = new ArrayList<>(functions);
        while (!pending.isEmpty()) {
            Function function = pending.removeLast();
            if (reached.add(function)) {
                pending.addAll(callers.getOrDefault(function, List.of()));
            }
        }
        return reached;
    }

    /** Everything that may run during a kernel, apart from the kernel itself. */
    public List<Function> reachableFrom(Function kernel) {
        Set<Function> seen = new HashSet<>();
        List<Function> reached = new ArrayList<>(List.of(kernel));
        for (int i = 0; i < reached.size(); i++) {
            List<Function> next = new ArrayList<>(callees.getOrDefault(reached.get(i), Set.of()));
            if (indirectCallers.contains(reached.get(i))) {
                next.addAll(escaping);
            }
            for (Function callee : next) {
                if (seen.add(callee)) {
                    reached.add(callee);
                }
            }
        }
        return reached.subList(1, reached.size());
    }
}
