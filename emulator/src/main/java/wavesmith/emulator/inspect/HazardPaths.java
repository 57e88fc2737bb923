package wavesmith.emulator.inspect;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import wavesmith.emulator.check.Hazards;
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

    private final Supplier<Hazards> rules;
    private final BiConsumer<Step, Fault> report;

    HazardPaths(Supplier<Hazards> rules, BiConsumer<Step, Fault> report) {
        this.rules = rules;
        this.report = report;
    }

    void check(FlowGraph graph) {
        for (Block block : graph.blocks()) {
            Hazards hazards = rules.get();
            for (Step step : block.steps) {
                hazards = step(hazards, step) ? hazards : rules.get();
            }
            leave(block);
        }
    }

    private void leave(Block origin) {
        List<Step> tail = origin.steps.subList(Math.max(0, origin.steps.size() - TAIL), origin.steps.size());
        Set<Arrival> seen = new HashSet<>();
        ArrayDeque<List<Block>> paths = new ArrayDeque<>();
        origin.successors.forEach(successor -> paths.add(List.of(successor)));
        while (!paths.isEmpty()) {
            List<Block> path = paths.remove();
            long elapsed = replay(tail, path);
            for (Block next : path.getLast().successors) {
                if (elapsed >= 0 && seen.add(new Arrival(next, elapsed))) {
                    paths.add(Stream.concat(path.stream(), Stream.of(next)).toList());
                }
            }
        }
    }

    /** Returns the time that the path takes, or -1 if nothing from before it can matter after it. */
    private long replay(List<Step> tail, List<Block> path) {
        Hazards hazards = rules.get();
        for (Step step : tail) {
            hazards = step(hazards, step) ? hazards : rules.get();
        }
        long start = hazards.now();
        int length = 0;
        for (Block block : path) {
            for (Step step : block.steps) {
                if (!step(hazards, step) || hazards.now() - start >= hazards.horizon() || ++length > TAIL) {
                    return -1;
                }
            }
        }
        return hazards.now() - start;
    }

    /** Returns whether the history is still good: it is not after a fault, nor after a callee has run. */
    private boolean step(Hazards hazards, Step step) {
        try {
            hazards.check(step);
            return !step.isCall();
        } catch (Fault fault) {
            report.accept(step, fault);
            return false;
        }
    }
}
