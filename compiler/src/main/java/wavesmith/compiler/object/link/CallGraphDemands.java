package wavesmith.compiler.object.link;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.ir.Frame;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.object.code.FinishedFunction;

/**
 * Adds up each function's {@link Demand} over the call graph, callees first. Functions that call each other are found
 * as strongly connected components (Tarjan, 1972), and get the stack for one trip through all of them.
 */
final class CallGraphDemands {
    private static final int UNDEFINED = -1;

    private final List<FinishedFunction> functions;
    private final int[][] callees;
    private final Demand[] demands;
    /** When the search reached each function, from 1. */
    private final int[] visit;
    /** The earliest visit among the open functions that each can reach. */
    private final int[] earliest;
    /** The visited functions whose component is not complete. */
    private final int[] open;

    private final boolean[] complete;
    private final int[] path;
    private final int[] nextCallee;
    private int openCount;
    private int visitCount;

    private CallGraphDemands(List<FinishedFunction> functions) {
        int count = functions.size();
        this.functions = functions;
        callees = numberCallees(functions);
        demands = new Demand[count];
        Arrays.fill(demands, Demand.NONE);
        visit = new int[count];
        earliest = new int[count];
        open = new int[count];
        complete = new boolean[count];
        path = new int[count];
        nextCallee = new int[count];
    }

    /** The demands, in the order of the functions. */
    static Demand[] of(List<FinishedFunction> functions) {
        CallGraphDemands graph = new CallGraphDemands(functions);
        Demand anyCallable = Demand.NONE;
        for (int i = 0; i < functions.size(); i++) {
            graph.search(i);
            if (!functions.get(i).isKernel()) {
                anyCallable = anyCallable.max(graph.demands[i]);
            }
        }
        // An unknown callee may be any function here. Its stack comes out of the allowance that the launcher adds.
        anyCallable = anyCallable.withStack(0, true);
        for (int i = 0; i < functions.size(); i++) {
            if (graph.demands[i].callsUnknown()) {
                graph.demands[i] = graph.demands[i].max(anyCallable);
            }
        }
        return graph.demands;
    }

    private static int[][] numberCallees(List<FinishedFunction> functions) {
        Map<String, Integer> numbers = new HashMap<>();
        for (int i = 0; i < functions.size(); i++) {
            numbers.put(functions.get(i).name(), i);
        }
        int[][] callees = new int[functions.size()][];
        for (int i = 0; i < callees.length; i++) {
            List<String> names = functions.get(i).resources().callees();
            callees[i] = new int[names.size()];
            for (int k = 0; k < names.size(); k++) {
                callees[i][k] = numbers.getOrDefault(names.get(k), UNDEFINED);
            }
        }
        return callees;
    }

    private void search(int root) {
        int depth = visit[root] == 0 ? enter(root, 0) : 0;
        while (depth > 0) {
            int function = path[depth - 1];
            if (nextCallee[function] < callees[function].length) {
                int callee = callees[function][nextCallee[function]++];
                if (callee != UNDEFINED && visit[callee] == 0) {
                    depth = enter(callee, depth);
                } else if (callee != UNDEFINED && !complete[callee]) {
                    earliest[function] = Math.min(earliest[function], visit[callee]);
                }
            } else {
                depth--;
                if (earliest[function] == visit[function]) {
                    completeComponent(function);
                } else {
                    earliest[path[depth - 1]] = Math.min(earliest[path[depth - 1]], earliest[function]);
                }
            }
        }
    }

    private int enter(int function, int depth) {
        visit[function] = earliest[function] = ++visitCount;
        open[openCount++] = function;
        path[depth] = function;
        return depth + 1;
    }

    private void completeComponent(int first) {
        int end = openCount;
        Demand members = Demand.NONE;
        Demand beyond = Demand.NONE;
        long frames = 0;
        boolean recursive = false;
        do {
            int member = open[--openCount];
            Demand own = Demand.of(functions.get(member).resources());
            members = members.max(own);
            frames += callees[member].length == 0 ? own.stackBytes() : Type.alignUp(own.stackBytes(), Frame.ALIGNMENT);
            for (int callee : callees[member]) {
                beyond = beyond.max(callee == UNDEFINED ? Demand.UNKNOWN_CALLEE : demands[callee]);
                recursive |= callee != UNDEFINED && !complete[callee];
            }
        } while (open[openCount] != first);
        Demand all = members.max(beyond);
        Demand total = all.withStack(frames + beyond.stackBytes(), recursive || all.unboundedStack());
        for (int i = openCount; i < end; i++) {
            demands[open[i]] = total;
            complete[open[i]] = true;
        }
    }
}
