package wavesmith.emulator.inspect;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import wavesmith.emulator.check.Allocation;

/** Answers for a kernel and all that it calls, without going through shared callees again for each kernel. */
final class Callees {
    private final List<Routine> routines;
    private final Map<Routine, List<Routine>> callees = new HashMap<>();
    private final Map<Routine, List<Routine>> callers = new HashMap<>();
    private final Map<Allocation, Set<Routine>> held = new HashMap<>();
    private final Map<Integer, Set<Routine>> writers = new HashMap<>();

    Callees(Map<Long, Routine> byAddress) {
        routines = List.copyOf(byAddress.values());
        for (Routine caller : routines) {
            for (long address : caller.graph().calls() ? caller.graph().referenced() : Set.<Long>of()) {
                Routine callee = byAddress.get(address);
                if (callee != null) {
                    callees.computeIfAbsent(caller, _ -> new ArrayList<>()).add(callee);
                    callers.computeIfAbsent(callee, _ -> new ArrayList<>()).add(caller);
                }
            }
        }
    }

    /** Returns a kernel and the functions that it reaches, apart from those returned for the same allocation before. */
    List<Routine> notYetHeldAgainst(Allocation allocation, Routine kernel) {
        return reach(List.of(kernel), callees, held.computeIfAbsent(allocation, _ -> new HashSet<>()));
    }

    /** Returns whether a routine, or one that it reaches, writes a register. */
    boolean mayWrite(Routine routine, int register) {
        return writers.computeIfAbsent(register, this::writersOf).contains(routine);
    }

    private Set<Routine> writersOf(int register) {
        Set<Routine> found = new HashSet<>();
        reach(routines.stream().filter(routine -> writes(routine, register)).toList(), callers, found);
        return found;
    }

    private static boolean writes(Routine routine, int register) {
        return routine.graph().steps().stream()
                .flatMapToInt(step -> Arrays.stream(step.writes))
                .anyMatch(written -> written == register);
    }

    /** Adds to a set all that the edges lead to, and returns what is new in it. */
    private static List<Routine> reach(List<Routine> start, Map<Routine, List<Routine>> edges, Set<Routine> seen) {
        List<Routine> found = new ArrayList<>();
        ArrayDeque<Routine> work = new ArrayDeque<>(start);
        while (!work.isEmpty()) {
            Routine routine = work.pop();
            if (seen.add(routine)) {
                found.add(routine);
                work.addAll(edges.getOrDefault(routine, List.of()));
            }
        }
        return found;
    }
}
