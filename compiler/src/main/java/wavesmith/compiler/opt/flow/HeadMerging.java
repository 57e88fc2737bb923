package wavesmith.compiler.opt.flow;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Moves a load that both sides of a branch begin with to before the branch. One side may be a join, as in
 * {@code if (a || p[i] < n) use(p[i])}; its own load then finds the value on every edge.
 */
public final class HeadMerging {
    private static final int MAX_DEPTH = 6;

    private HeadMerging() {}

    /** Control flow must be analysed, and is not changed. */
    public static void run(Function function) {
        for (Block fork : function.blocks()) {
            if (fork.terminator().is(Op.BRANCH)) {
                int own = fork.successor(0).predecessors().size() == 1 ? 0 : 1;
                merge(fork, fork.successor(own), fork.successor(1 - own));
            }
        }
    }

    private static void merge(Block fork, Block arm, Block other) {
        if (arm.predecessors().size() != 1
                || other.dominator() != fork
                || other.isLoopHeader()
                || arm.loop() != other.loop()) {
            return;
        }
        Node load = firstLoad(arm);
        Node twin = load == null ? null : firstLoad(other);
        if (load != null
                && twin != null
                && load.access().equals(twin.access())
                && TailMerging.areAlike(load.arg(0), twin.arg(0), MAX_DEPTH)) {
            TailMerging.lift(load.arg(0), fork);
            fork.insertBefore(fork.terminator(), load);
            twin.setArg(0, load.arg(0));
        }
    }

    /** The first effect of a block, if that is a plain load. */
    private static @Nullable Node firstLoad(Block block) {
        Node node = block.afterPhis();
        for (int i = 0; i < MAX_DEPTH && node != null && !node.has(Flags.EFFECTS); i++) {
            node = node.next();
        }
        return node != null && node.is(Op.LOAD) && Aliasing.isPlain(node) ? node : null;
    }
}
