package wavesmith.compiler.layout;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.CallGraph;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Variable;

/** The variables that the callees of each kernel use, found in one sweep over the call graph. */
final class CalleeVariables {
    private final List<Variable> numbered = new ArrayList<>();
    private final Map<Function, BitSet> reached;
    private final IdentityHashMap<BitSet, List<Variable>> lists = new IdentityHashMap<>();

    /** Takes what each callable function uses itself. The call graph may be left out if that is nothing. */
    CalleeVariables(Map<Function, Set<Variable>> uses, @Nullable CallGraph calls) {
        Map<Variable, Integer> numbers = new LinkedHashMap<>();
        Map<Function, BitSet> own = new HashMap<>();
        uses.forEach((function, variables) -> {
            BitSet set = new BitSet();
            variables.forEach(variable -> set.set(numbers.computeIfAbsent(variable, _ -> numbers.size())));
            own.put(function, set);
        });
        numbered.addAll(numbers.keySet());
        reached = calls == null || numbered.isEmpty() ? Map.of() : calls.gather(own);
    }

    /** Kernels that reach the same variables get the same list. */
    List<Variable> of(Function kernel) {
        BitSet set = reached.get(kernel);
        return set == null
                ? List.of()
                : lists.computeIfAbsent(
                        set, _ -> set.stream().mapToObj(numbered::get).toList());
    }
}
