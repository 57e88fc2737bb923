package wavesmith.compiler.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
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

    /**
     * For each function, the union of the sets of all that may run during it, itself included. Equal sets are one object,
     * which must not be changed.
     */
    public Map<Function, BitSet> gather(Map<Function, BitSet> own) {
        List<Vertex> all = List.copyOf(vertices.values());
        int unknown = all.size();
        int[][] edges = new int[unknown + 1][];
        edges[unknown] = new int[unknown];
        for (Vertex vertex : all) {
            int[] callees = new int[vertex.callees.size() + 1];
            int last = vertex.callsPointer || !vertex.function.isDefined() ? unknown : -1;
            Arrays.setAll(callees, i -> i < vertex.callees.size() ? vertex.callees.get(i).number : last);
            edges[vertex.number] = callees;
            edges[unknown][vertex.number] = escapes(vertex.function) ? vertex.number : -1;
        }
        BitSet[] unions = new BitSet[edges.length];
        Map<BitSet, BitSet> distinct = new HashMap<>();
        for (int[] component : StrongComponents.of(edges)) {
            BitSet union = new BitSet();
            for (int member : component) {
                if (member != unknown && own.containsKey(all.get(member).function)) {
                    union.or(own.get(all.get(member).function));
                }
                for (int callee : edges[member]) {
                    if (callee >= 0 && unions[callee] != null) {
                        union.or(unions[callee]);
                    }
                }
            }
            for (int member : component) {
                unions[member] = distinct.computeIfAbsent(union, first -> first);
            }
        }
        Map<Function, BitSet> gathered = new HashMap<>();
        all.forEach(vertex -> gathered.put(vertex.function, unions[vertex.number]));
        return gathered;
    }
}
