package wavesmith.emulator.inspect;

import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import wavesmith.emulator.check.Channel;
import wavesmith.emulator.check.Counting;
import wavesmith.emulator.check.Errata;
import wavesmith.emulator.check.FlowRule;
import wavesmith.emulator.check.InstructionErrata;
import wavesmith.emulator.check.PossibleAccesses;
import wavesmith.emulator.check.PossibleLoads;
import wavesmith.emulator.check.TimedHazards;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Target;

/**
 * A kernel or a function, and the checks that need to see no other.
 *
 * @param errata collects those that the checks come across
 */
record Routine(String name, boolean isKernel, FlowGraph graph, Target target, Errata errata) {
    /** Adds, for each channel, a call that leaves it to the callee to wait for a load. */
    void collectHastyCalls(Map<Channel, Step> calls) {
        if (graph.calls()) {
            loads().visitJumps((jump, loads) -> {
                if (!Counting.returns(jump)) {
                    loads.channels().forEach(channel -> calls.putIfAbsent(channel, jump));
                }
            });
        }
    }

    void checkWaits(Map<Channel, Step> hastyCalls, BiConsumer<Step, Fault> report) {
        List<Step> steps = graph.entry().steps;
        Counting counting = new Counting(errata);
        hastyCalls.forEach((channel, call) -> {
            if (!isKernel && !steps.isEmpty() && !counting.startsWithWaitFor(steps, channel)) {
                report.accept(
                        steps.getFirst(),
                        new Fault("missing wait: the function does not wait for its caller's loads, and calls such as "
                                + call.get() + " leave that to the callee"));
            }
        });
        loads().check(report);
    }

    void checkHazards(BiConsumer<Step, Fault> report) {
        new HazardPaths(TimedHazards.of(errata), report).check(graph);
        FlowRule.hazardsOf(target).forEach(rule -> solve(rule).check(report));
    }

    void checkInstructions() {
        InstructionErrata rules = new InstructionErrata(errata);
        for (FlowGraph.Block block : graph.blocks()) {
            Step previous = null;
            for (Step step : block.steps) {
                rules.check(step, previous);
                previous = step;
            }
        }
    }

    void checkOrdering(BiConsumer<Step, Fault> report) {
        solve(new PossibleAccesses(new Counting(errata))).check(report);
    }

    DataFlow<PossibleLoads> loads() {
        return solve(new PossibleLoads(new Counting(errata)));
    }

    <R extends FlowRule<R>> DataFlow<R> solve(FlowRule<R> rule) {
        return new DataFlow<>(graph, rule, isKernel);
    }
}
