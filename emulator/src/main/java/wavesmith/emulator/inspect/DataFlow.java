package wavesmith.emulator.inspect;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import wavesmith.emulator.check.FlowRule;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.inspect.FlowGraph.Block;
import wavesmith.emulator.state.Fault;

/** A rule's state at each point of a function, over all the paths that lead there, by forward data flow. */
final class DataFlow<R extends FlowRule<R>> {
    private final FlowGraph graph;
    private final Map<Block, R> atStart = new HashMap<>();

    /** Solves a function for a rule, given in the state in which a wave starts. */
    DataFlow(FlowGraph graph, FlowRule<R> rule, boolean isKernel) {
        this.graph = graph;
        R entry = rule.copy();
        if (!isKernel) {
            entry.followUnseenCode();
        }
        atStart.put(graph.entry(), entry);
        // In the order of addresses, most blocks come after all their predecessors.
        TreeSet<Block> work = new TreeSet<>(Block.BY_ADDRESS);
        work.add(graph.entry());
        while (!work.isEmpty()) {
            Block block = work.removeFirst();
            R state = start(block);
            block.steps.forEach(step -> advance(state, step));
            for (Block successor : block.successors) {
                R known = atStart.putIfAbsent(successor, state.copy());
                if (known == null || known.merge(state)) {
                    work.add(successor);
                }
            }
        }
    }

    /** Reports the instructions that break the rule. Within a block, one cause is reported once. */
    void check(BiConsumer<Step, Fault> report) {
        for (Block block : graph.blocks()) {
            R state = start(block);
            for (Step step : block.steps) {
                try {
                    state.check(step);
                    if (block.leavesFunctionAt(step)) {
                        state.checkJump(step);
                    }
                } catch (Fault fault) {
                    report.accept(step, fault);
                    state.forgive();
                }
                advance(state, step);
            }
        }
    }

    /** Shows the state before each call and return. */
    void visitJumps(BiConsumer<Step, R> visitor) {
        for (Block block : graph.calls() ? graph.blocks() : List.<Block>of()) {
            R state = start(block);
            for (Step step : block.steps) {
                if (block.leavesFunctionAt(step)) {
                    visitor.accept(step, state);
                }
                advance(state, step);
            }
        }
    }

    private R start(Block block) {
        return Objects.requireNonNull(atStart.get(block)).copy();
    }

    private void advance(R state, Step step) {
        state.advance(step);
        if (step.isCall()) {
            state.followUnseenCode();
        }
    }
}
