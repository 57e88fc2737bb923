package wavesmith.compiler.regalloc;

import wavesmith.compiler.ir.Block;

/** Forms {@link Groups} from ties, copies and phis, inner loops first, and drops the copies that this makes needless. */
final class Coalescer {
    private final Steps steps;
    private final Values values;
    private final Liveness liveness;
    private final Groups groups;

    private Coalescer(Steps steps, Liveness liveness) {
        this.steps = steps;
        this.values = steps.values;
        this.liveness = liveness;
        this.groups = new Groups(values, liveness);
    }

    static Groups run(Steps steps, Liveness liveness, RegisterFile file) {
        Coalescer coalescer = new Coalescer(steps, liveness);
        coalescer.addTuples(file);
        int deepest = 0;
        for (Block block : steps.blocks) {
            deepest = Math.max(deepest, block.loopDepth());
        }
        for (int depth = deepest; depth >= 0; depth--) {
            coalescer.mergeAtDepth(depth);
        }
        coalescer.dropCopies();
        return coalescer.groups;
    }

    private void addTuples(RegisterFile file) {
        for (int step = 0; step < steps.count(); step++) {
            if (steps.kind(step) == Steps.COPY) {
                int width = steps.function.width(steps.node(step));
                groups.addTuple(steps.firstValue(steps.lastOperand(step)), width, file.alignment(width));
                step += width - 1;
                continue;
            }
            for (int def = steps.lastOperand(step); def >= steps.firstOperand(step) && steps.is(def, Steps.DEF); def--) {
                if (steps.width(def) > 1) {
                    groups.addTuple(steps.firstValue(def), steps.width(def), file.alignment(steps.width(def)));
                }
            }
        }
    }

    private void mergeAtDepth(int depth) {
        for (Block block : steps.blocks) {
            if (block.loopDepth() == depth) {
                for (int step = steps.afterPhis(block); step < steps.endStep(block); step++) {
                    mergeOperands(step);
                }
            }
        }
        for (Block block : steps.blocks) {
            if (steps.kind(steps.firstStep(block)) == Steps.PHI) {
                for (int edge = 0; edge < block.predecessors().size(); edge++) {
                    if (Math.min(block.predecessor(edge).loopDepth(), block.loopDepth()) == depth) {
                        mergePhis(block, edge);
                    }
                }
            }
        }
    }

    private void mergeOperands(int step) {
        if (steps.kind(step) == Steps.COPY) {
            merge(steps.copied(step), steps.firstValue(steps.lastOperand(step)));
            return;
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

    private void merge(int source, int value) {
        if (source != Values.NONE && !liveness.isDead(value)) {
            groups.merge(source, value);
        }
    }

    private void dropCopies() {
        for (int step = 0; step < steps.count(); step++) {
            if (steps.kind(step) == Steps.COPY) {
                int original = steps.copied(step);
                int copy = steps.firstValue(steps.lastOperand(step));
                if (original != Values.NONE && !liveness.isDead(copy) && groups.shareColumn(original, copy)) {
                    values.alias(copy, original);
                    liveness.transfer(copy, original);
                }
            }
        }
    }
}
