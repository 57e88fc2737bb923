package wavesmith.emulator.inspect;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import wavesmith.emulator.check.TimedHazards;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.inspect.FlowGraph.Block;
import wavesmith.emulator.state.Fault;

/**
 * Finds hazards on all paths. A hazard reaches only a short way, so each block is checked by itself, and
 * its end is then replayed along every path that leaves it, up to the rules' horizon.
 */
final class HazardPaths {
    /** More instructions than any hazard that is measured in time spans, in code that does any work. */
    private static final int TAIL = 64;

    /** Two paths that reach a block after the same time are taken to be alike. */
    private record Arrival(Block block, long elapsed) {}

    private final TimedHazards hazards;
    private final BiConsumer<Step, Fault> report;

    HazardPaths(TimedHazards hazards, BiConsumer<Step, Fault> report) {
        this.hazards = hazards;
        this.report = report;
    }

    void check(FlowGraph graph) {
        for (Block block : graph.blocks()) {
            hazards.reset();
            List<Step> steps = block.steps;
            long[] times = new long[steps.size()];
            for (int i = 0; i < times.length; i++) {
                step(steps.get(i));
                times[i] = hazards.now();
            }
            int first = Math.max(0, times.length - TAIL);
            while (first < times.length && hazards.now() - times[first] > hazards.horizon()) {
                first++;
            }
            leave(block, steps.subList(first, steps.size()));
        }
    }

    private void leave(Block origin, List<Step> tail) {
        Set<Arrival> seen = new HashSet<>();
        ArrayDeque<List<Block>> paths = new ArrayDeque<>();
        origin.successors.forEach(successor -> paths.add(List.of(successor)));
        while (!paths.isEmpty()) {
            List<Block> path = paths.remove();
            long elapsed = replay(tail, path);
            for (Block next : path.getLast().successors) {
                if (elapsed >= 0 && seen.add(new Arrival(next, elapsed))) {
                    List<Block> longer = new ArrayList<>(path);
                    longer.add(next);
                    paths.add(longer);
                }
            }
        }
    }

    /** Returns the time that the path takes, or -1 if nothing from before it can matter after it. */
    private long replay(List<Step> tail, List<Block> path) {
        hazards.reset();
        tail.forEach(this::step);
        long start = hazards.now();
        int length = 0;
        for (Block block : path) {
            for (Step step : block.steps) {
                if (!step(step) || hazards.now() - start >= hazards.horizon() || ++length > TAIL) {
                    return -1;
                }
            }
        }
        return hazards.now() - start;
    }

    /** Returns whether the history is still good: it is not after a fault, nor after a callee has run. */
    private boolean step(Step step) {
        try {
            hazards.check(step);
            if (!step.isCall()) {
                return true;
            }
        } catch (Fault fault) {
            report.accept(step, fault);
        }
        hazards.reset();
        return false;
    }
}
