package wavesmith.compiler.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Variable;

/**
 * Which functions a function may call, in source or in sized code. A call through a pointer, or to another object, may reach
 * any that escapes.
 */
public final class CallGraph {
    private static final class Vertex {
        final Function function;
        final int number;
        final List<Vertex> callees = new ArrayList<>();
        final List<Vertex> callers = new ArrayList<>();
        /** The functions that it calls or takes the address of. */
        final List<Vertex> named = new ArrayList<>();

        boolean callsPointer;
        int references;
        int calls;

        Vertex(Function function, int number) {
            this.function = function;
            this.number = number;
        }
    }

    private final Map<Function, Vertex> vertices = new LinkedHashMap<>();
    private final boolean isRelocatable;

    public CallGraph(Program program) {
        isRelocatable = program.isRelocatable();
        program.functions().forEach(this::vertex);
        for (Function function : program.definitions()) {
            scan(vertex(function));
        }
        for (Variable variable : program.variables()) {
            for (Variable.Reference reference : variable.references()) {
                if (reference.symbol() instanceof Function function) {
                    vertex(function).references++;
                }
            }
        }
    }

    private Vertex vertex(Function function) {
        return vertices.computeIfAbsent(function, _ -> new Vertex(function, vertices.size()));
    }

    private void scan(Vertex caller) {
        Function function = caller.function;
        for (Node address :
                function.stage() == Function.Stage.SOURCE ? function.globals() : function.find(Op.ADDRESS)) {
            if (address.detail() instanceof Function other) {
                vertex(other).references += address.uses();
                caller.named.add(vertex(other));
            }
        }
        for (Node call : function.find(Op.CALL)) {
            Function callee = directCallee(call);
            if (callee == null) {
                caller.callsPointer = true;
            } else {
                // An address that is loaded from the global offset table may have other uses.
                vertex(callee).calls += call.arg(0).is(Op.LOAD) ? 0 : 1;
                caller.callees.add(vertex(callee));
                vertex(callee).callers.add(caller);
            }
        }
    }

    /** The function that a call names, also by way of the global offset table; null if it is indirect. */
    public static @Nullable Function directCallee(Node call) {
        Node target = call.arg(0);
        boolean isLoaded = target.is(Op.LOAD);
        Node address = isLoaded ? target.arg(0) : target;
        return (address.is(Op.ADDRESS) || address.is(Op.GLOBAL))
                        && address.immediate() == 0
                        && address.has(Flags.THROUGH_GOT) == isLoaded
                        && address.detail() instanceof Function callee
                ? callee
                : null;
    }

    /** How often code and data name a function. */
    public int references(Function function) {
        return vertex(function).references;
    }

    /** Whether a function is named other than to call it. */
    public boolean isAddressTaken(Function function) {
        return references(function) > vertex(function).calls;
    }

    public boolean callsPointer(Function function) {
        return vertex(function).callsPointer;
    }

    /** Whether a function's address is taken, or it has a name that other objects must be able to use. */
    public boolean escapes(Function function) {
        boolean isExported = isRelocatable && (function.isRetained() || function.linkage() == Symbol.Linkage.WEAK);
        return !function.isKernel() && (isExported || isAddressTaken(function));
    }

    /** The definitions, each after those that it names unless they name it in turn. */
    public List<Function> calleesFirst() {
        List<Vertex> all = List.copyOf(vertices.values());
        int[][] edges = new int[all.size()][];
        for (Vertex vertex : all) {
            edges[vertex.number] = new int[vertex.named.size()];
            Arrays.setAll(edges[vertex.number], i -> vertex.named.get(i).number);
        }
        List<Function> order = new ArrayList<>();
        for (int[] component : StrongComponents.of(edges)) {
            for (int member : component) {
                order.add(all.get(member).function);
            }
        }
        order.removeIf(function -> !function.isDefined());
        return order;
    }

    /** These functions, and all that reach one of them by direct calls. */
    public Set<Function> withCallers(List<Function> functions) {
        return closure(functions, true);
    }

    /** These functions, and all that they reach by direct calls. */
    public Set<Function> withCallees(List<Function> functions) {
        return closure(functions, false);
    }

    private Set<Function> closure(List<Function> start, boolean isUpwards) {
        Set<Function> reached = new LinkedHashSet<>();
        List<Function> pending = new ArrayList<>(start);
        while (!pending.isEmpty()) {
            Vertex vertex = vertex(pending.removeLast());
            if (reached.add(vertex.function)) {
                (isUpwards ? vertex.callers : vertex.callees).forEach(next -> pending.add(next.function));
            }
        }
        return reached;
    }

    /** Every definition that may run during a kernel, apart from the kernel itself. */
    public Set<Function> reachableFrom(Function kernel) {
        Set<Function> reached = withCallees(List.of(kernel));
        if (reached.stream().anyMatch(function -> callsPointer(function) || !function.isDefined())) {
            reached.addAll(
                    withCallees(vertices.keySet().stream().filter(this::escapes).toList()));
        }
        reached.removeIf(function -> function == kernel || !function.isDefined());
        return reached;
    }
}
