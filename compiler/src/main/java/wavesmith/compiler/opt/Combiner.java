package wavesmith.compiler.opt;

import wavesmith.compiler.analysis.DeadCode;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.analysis.LikelyDivergence;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.opt.address.AddressSharing;
import wavesmith.compiler.opt.flow.BlockMerging;
import wavesmith.compiler.opt.flow.Speculation;
import wavesmith.compiler.opt.loop.Counters;
import wavesmith.compiler.opt.memory.AccessMerging;
import wavesmith.compiler.opt.stack.StrayAccesses;

/** Simplifies sized code: a {@link Sweep}; then unneeded bits, short branches and narrow accesses; and a second sweep to tidy up. */
public final class Combiner {
    private Combiner() {}

    public static void run(Function function) {
        Sweep sweep = new Sweep(function);
        sweep.run();
        KnownBits known = sweep.rules().known();
        LikelyDivergence divergence = sweep.rules().divergence();
        DemandedBits.run(function, known);
        // Values have changed in the bits that nothing reads.
        known.forget();
        Speculation.run(function, divergence);
        BlockMerging.run(function);
        AddressSharing.run(function, known, divergence);
        AccessMerging.run(function, known, divergence);
        Counters.run(function, known, divergence);
        sweep.rules().values().hoistWith(new PartialRedundancy(function, divergence));
        sweep.addresses().allowFinalShapes();
        sweep.run();
        while (StrayAccesses.drop(function)) {
            sweep.run();
        }
        BlockMerging.run(function);
        DeadCode.remove(function);
    }
}
