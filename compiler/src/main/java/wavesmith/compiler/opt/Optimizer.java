package wavesmith.compiler.opt;

import wavesmith.compiler.analysis.DeadCode;
import wavesmith.compiler.analysis.Loops;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.opt.flow.BlockMerging;
import wavesmith.compiler.opt.flow.EmptyBlocks;
import wavesmith.compiler.opt.flow.NormalForm;
import wavesmith.compiler.opt.flow.TailMerging;
import wavesmith.compiler.opt.flow.Threading;
import wavesmith.compiler.opt.loop.CounterBounds;
import wavesmith.compiler.opt.loop.Hoisting;
import wavesmith.compiler.opt.loop.PartialUnrolling;
import wavesmith.compiler.opt.loop.Rotation;
import wavesmith.compiler.opt.loop.Unrolling;
import wavesmith.compiler.opt.loop.Unswitching;
import wavesmith.compiler.opt.memory.Forwarding;
import wavesmith.compiler.opt.memory.LoopMemory;
import wavesmith.compiler.opt.stack.SlotReplacement;

/**
 * Optimizes one function of source code, whether or not another optimizer has seen it. There is always a {@link Sweep}. Each
 * other pass runs only where that finds something for it, and is followed by another sweep only if it changed something.
 */
public final class Optimizer {
    /** Each round undoes one level of loops, or of slots that hold the addresses of others. */
    private static final int MAX_ROUNDS = 8;

    /** Each doubles a loop. */
    private static final int MAX_UNSWITCHES = 2;

    private final Function function;
    private final SlotReplacement slots;
    private Sweep.Findings findings = new Sweep.Findings();

    public Optimizer(Function function) {
        this.function = function;
        this.slots = new SlotReplacement(function);
    }

    /** Promotes stack slots and sweeps. Folding makes addresses constant, which may free more slots. */
    public void simplify() {
        NormalForm.run(function);
        slots.run();
        for (int round = 0; round == 0 || (round < MAX_ROUNDS && slots.run()); round++) {
            AggregateSplitting.run(function);
            findings = new Sweep(function).run();
            BlockMerging.run(function);
            DeadCode.remove(function);
            NormalForm.run(function);
        }
    }

    /** Straightens the control flow and the memory traffic of a simplified function, so that callers see its true size. */
    public void restructure() {
        for (int round = 0; round < MAX_ROUNDS && (findings.hasConstantEdge || findings.hasLoop); round++) {
            EmptyBlocks.run(function);
            NormalForm.run(function);
            boolean hasThreaded = findings.hasConstantEdge && Threading.run(function);
            if (hasThreaded) {
                BlockMerging.run(function);
                NormalForm.run(function);
            }
            if (!(findings.hasLoop && unrollNests()) && !hasThreaded) {
                break;
            }
            simplify();
        }
        simplifyIf(findings.hasAccess && Forwarding.run(function));
    }

    /** The copies come out with their counters folded, so the loops around them need not wait for a sweep. */
    private boolean unrollNests() {
        int levels = 0;
        for (; levels < MAX_ROUNDS && Unrolling.run(function); levels++) {
            NormalForm.run(function);
        }
        return levels > 0;
    }

    /** This waits until all is inlined, since a loop that is still as it was written is the easiest to unroll. */
    public static void shapeLoops(Function function) {
        NormalForm.run(function);
        if (!Loops.innerFirst(function).isEmpty()) {
            Optimizer optimizer = new Optimizer(function);
            optimizer.simplifyIf(Rotation.run(function));
            if (LoopMemory.run(function)) {
                Forwarding.run(function);
                optimizer.simplify();
            }
            Hoisting.run(function);
            for (int round = 0; round < MAX_UNSWITCHES && Unswitching.run(function); round++) {
                optimizer.simplify();
            }
            optimizer.simplifyIf(CounterBounds.run(function));
            optimizer.simplifyIf(PartialUnrolling.run(function));
        }
        EmptyBlocks.run(function);
        TailMerging.run(function);
    }

    private void simplifyIf(boolean hasChanged) {
        if (hasChanged) {
            simplify();
        }
    }
}
