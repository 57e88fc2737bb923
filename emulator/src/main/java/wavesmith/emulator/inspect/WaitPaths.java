package wavesmith.emulator.inspect;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import wavesmith.emulator.check.Counting;
import wavesmith.emulator.check.PossibleLoads;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.inspect.FlowGraph.Block;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Operand;

/** Finds missing waits by forward data flow. */
final class WaitPaths {
    /** Where the calling convention keeps the return address. */
    private static final int RETURN_ADDRESS = Operand.sgpr(30, 2);

    private WaitPaths() {}

    /** Returns the calls that leave it to the callee to wait. */
    static List<Step> check(FlowGraph graph, Counting counting, BiConsumer<Step, Fault> report) {
        List<Step> calls = new ArrayList<>();
        Map<Block, PossibleLoads> atStart = solve(graph, counting);
        for (Block block : graph.blocks()) {
            PossibleLoads loads = Objects.requireNonNull(atStart.get(block));
            for (Step step : block.steps) {
                try {
                    loads.check(step);
                    if (step.stem.equals("setpc") && step.instruction.sources[0] == RETURN_ADDRESS) {
                        loads.checkReturn();
                    }
                } catch (Fault fault) {
                    report.accept(step, fault);
                    // One missing wait is reported once in a block.
                    loads = new PossibleLoads(counting);
                }
                if (step.isCall() && !loads.isEmpty()) {
                    calls.add(step);
                }
                loads.advance(step);
            }
        }
        return calls;
    }

    private static Map<Block, PossibleLoads> solve(FlowGraph graph, Counting counting) {
        Map<Block, PossibleLoads> atStart = new HashMap<>();
        graph.blocks().forEach(block -> atStart.put(block, new PossibleLoads(counting)));
        LinkedHashSet<Block> work = new LinkedHashSet<>(graph.blocks());
        while (!work.isEmpty()) {
            Block block = work.removeFirst();
            PossibleLoads loads = Objects.requireNonNull(atStart.get(block)).copy();
            block.steps.forEach(loads::advance);
            for (Block successor : block.successors) {
                if (Objects.requireNonNull(atStart.get(successor)).merge(loads)) {
                    work.add(successor);
                }
            }
        }
        return atStart;
    }
}
