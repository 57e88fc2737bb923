package wavesmith.compiler.object.link;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.analysis.StrongComponents;
import wavesmith.compiler.ir.Frame;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.object.code.FinishedFunction;

/**
 * Adds up each function's {@link Demand} over the calls that its finished code makes, callees first. Functions that call each
 * other get the stack for one trip through all of them.
 */
final class CallGraphDemands {
    private static final int UNDEFINED = -1;

    private final List<FinishedFunction> functions;
    private final int[][] callees;
    private final Demand[] demands;
    private final boolean[] complete;

    private CallGraphDemands(List<FinishedFunction> functions) {
        int count = functions.size();
        this.functions = functions;
        callees = numberCallees(functions);
        demands = new Demand[count];
        Arrays.fill(demands, Demand.NONE);
        complete = new boolean[count];
    }

    /** The demands, in the order of the functions. */
    static Demand[] of(List<FinishedFunction> functions) {
        CallGraphDemands graph = new CallGraphDemands(functions);
        StrongComponents.of(graph.callees).forEach(graph::addUp);
        Demand anyCallable = Demand.NONE;
        for (int i = 0; i < functions.size(); i++) {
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

    private void addUp(int[] component) {
        Demand members = Demand.NONE;
        Demand beyond = Demand.NONE;
        long frames = 0;
        boolean recursive = false;
        for (int member : component) {
            Demand own = Demand.of(functions.get(member).resources());
            members = members.max(own);
            frames += callees[member].length == 0 ? own.stackBytes() : Type.alignUp(own.stackBytes(), Frame.ALIGNMENT);
            for (int callee : callees[member]) {
                beyond = beyond.max(callee == UNDEFINED ? Demand.UNKNOWN_CALLEE : demands[callee]);
                recursive |= callee != UNDEFINED && !complete[callee];
            }
        }
        Demand all = members.max(beyond);
        Demand total = all.withStack(frames + beyond.stackBytes(), recursive || all.unboundedStack());
        for (int member : component) {
            demands[member] = total;
            complete[member] = true;
        }
    }
}
