package wavesmith.compiler.machine.regalloc;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.analysis.Ints;
import wavesmith.compiler.ir.Block;

/** Forms {@link Groups} from ties, copies and phis, inner loops first, and drops the copies that this makes needless. */
final class Coalescer {
    private record Affinity(int argument, int phi, int edges) {}

    /** The binding steps at one loop depth, and the blocks with phis that lie or have an edge there. */
    private record Level(Ints steps, List<Block> joins) {
        void addJoin(Block join) {
            if (joins.isEmpty() || joins.getLast() != join) {
                joins.add(join);
            }
        }
    }

    private final Steps steps;
    private final BankValues values;
    private final Liveness liveness;
    private final Groups groups;
    private int[] edgeCounts = {};

    private Coalescer(Steps steps, Liveness liveness) {
        this.steps = steps;
        this.values = steps.values;
        this.liveness = liveness;
        this.groups = new Groups(values, liveness);
    }

    static Groups run(Steps steps, Liveness liveness, RegisterFile file) {
        Coalescer coalescer = new Coalescer(steps, liveness);
        coalescer.addTuples(file);
        List<Level> levels = coalescer.levels();
        for (int depth = levels.size() - 1; depth >= 0; depth--) {
            coalescer.mergeAtDepth(depth, levels.get(depth));
        }
        coalescer.dropCopies();
        return coalescer.groups;
    }

    private void addTuples(RegisterFile file) {
        for (int i = 0; i < steps.bindingSteps.size(); i++) {
            int step = steps.bindingSteps.get(i);
            if (steps.kind(step) == Steps.COPY) {
                int width = steps.function.width(steps.node(step));
                groups.addTuple(steps.firstValue(steps.lastOperand(step)), width, file.alignment(width));
                i += width - 1;
                continue;
            }
            for (int def = steps.lastOperand(step);
                    def >= steps.firstOperand(step) && steps.is(def, Steps.DEF);
                    def--) {
                if (steps.width(def) > 1) {
                    groups.addTuple(steps.firstValue(def), steps.width(def), file.alignment(steps.width(def)));
                }
            }
        }
    }

    /** By loop depth. */
    private List<Level> levels() {
        List<Level> levels = new ArrayList<>();
        Ints binding = steps.bindingSteps;
        int next = 0;
        for (Block block : steps.blocks) {
            while (levels.size() <= block.loopDepth()) {
                levels.add(new Level(new Ints(16), new ArrayList<>()));
            }
            for (; next < binding.size() && binding.get(next) < steps.endStep(block); next++) {
                levels.get(block.loopDepth()).steps.add(binding.get(next));
            }
            if (steps.kind(steps.firstStep(block)) == Steps.PHI) {
                levels.get(block.loopDepth()).addJoin(block);
                for (int edge = 0; edge < block.predecessors().size(); edge++) {
                    levels.get(depthOfEdge(block, edge)).addJoin(block);
                }
            }
        }
        return levels;
    }

    private static int depthOfEdge(Block join, int edge) {
        return Math.min(join.predecessor(edge).loopDepth(), join.loopDepth());
    }

    private void mergeAtDepth(int depth, Level level) {
        for (int i = 0; i < level.steps.size(); i++) {
            mergeOperands(level.steps.get(i));
        }
        for (Block join : level.joins) {
            if (join.predecessors().size() > 2 && join.loopDepth() == depth) {
                mergeCommonArguments(join);
            }
            for (int edge = 0; edge < join.predecessors().size(); edge++) {
                if (depthOfEdge(join, edge) == depth) {
                    mergePhis(join, edge);
                }
            }
        }
    }

    private void mergeOperands(int step) {
        if (steps.kind(step) == Steps.COPY) {
            merge(steps.copied(step), steps.firstValue(steps.lastOperand(step)));
            return;
        }
        int addend = steps.lastOperand(step) - 1;
        if (addend >= steps.firstOperand(step) && steps.is(addend, Steps.CONTINUES_SUM)) {
            merge(steps.firstValue(addend), steps.firstValue(addend + 1));
        }
        for (int def = steps.lastOperand(step); def >= steps.firstOperand(step) && steps.is(def, Steps.DEF); def--) {
            if (steps.tie(def) >= 0) {
                merge(steps.firstValue(steps.tie(def)), steps.firstValue(def));
            }
        }
    }

    private void mergePhis(Block block, int edge) {
        for (int step = steps.firstStep(block); steps.kind(step) == Steps.PHI; step++) {
            int def = steps.lastOperand(step);
            int dword = 0;
            while (dword < steps.width(def) - 1 && liveness.isDead(steps.value(def, dword))) {
                dword++;
            }
            merge(steps.incoming(step, edge, dword), steps.value(def, dword));
        }
    }

    /** A value that comes in on many edges saves as many moves, so the most common ones go first. */
    private void mergeCommonArguments(Block block) {
        if (edgeCounts.length == 0) {
            edgeCounts = new int[values.count()];
        }
        int edges = block.predecessors().size();
        List<Affinity> common = new ArrayList<>();
        for (int step = steps.firstStep(block); steps.kind(step) == Steps.PHI; step++) {
            for (int edge = 0; edge < edges; edge++) {
                edgeCounts[steps.incoming(step, edge, 0)]++;
            }
            for (int edge = 0; edge < edges; edge++) {
                int value = steps.incoming(step, edge, 0);
                if (edgeCounts[value] > 1) {
                    common.add(new Affinity(value, steps.firstValue(steps.lastOperand(step)), edgeCounts[value]));
                }
                edgeCounts[value] = 0;
            }
        }
        common.sort((a, b) -> b.edges() - a.edges());
        for (Affinity affinity : common) {
            merge(affinity.argument, affinity.phi);
        }
    }

    private void merge(int source, int value) {
        if (source != BankValues.NONE && !liveness.isDead(value)) {
            groups.merge(source, value);
        }
    }

    private void dropCopies() {
        for (int i = 0; i < steps.bindingSteps.size(); i++) {
            int step = steps.bindingSteps.get(i);
            if (steps.kind(step) == Steps.COPY) {
                int original = steps.copied(step);
                int copy = steps.firstValue(steps.lastOperand(step));
                if (original != BankValues.NONE && !liveness.isDead(copy) && groups.shareColumn(original, copy)) {
                    values.alias(copy, original);
                    liveness.transfer(copy, original);
                }
            }
        }
    }
}
