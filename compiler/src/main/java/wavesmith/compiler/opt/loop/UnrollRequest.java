package wavesmith.compiler.opt.loop;

import wavesmith.compiler.analysis.Loops;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;

/**
 * What the source says about unrolling a loop. It rides on the branch back to the loop's start.
 *
 * @param flags {@link Flags#UNROLL}, {@link Flags#NO_UNROLL} or neither
 * @param factor 0 if that is left to the compiler
 */
record UnrollRequest(int flags, int factor) {
    static final UnrollRequest NONE = new UnrollRequest(0, 0);
    static final UnrollRequest NEVER = new UnrollRequest(Flags.NO_UNROLL, 0);

    /** The size that a loop may reach where the source asks for it. */
    static final int BUDGET = 32_000;

    private static final int FLAGS = Flags.UNROLL | Flags.NO_UNROLL;

    static UnrollRequest of(Node branch) {
        return branch.has(FLAGS) ? new UnrollRequest(branch.flags() & FLAGS, (int) branch.immediate()) : NONE;
    }

    /** Normal form may have put a block that only jumps behind the branch that had it. */
    static UnrollRequest of(Loop loop) {
        Block latch = Loops.latchOf(loop);
        UnrollRequest request = of(latch.terminator());
        for (Block source : latch.predecessors()) {
            request = request.flags == 0 && source.loop() == loop ? of(source.terminator()) : request;
        }
        return request;
    }

    boolean asks() {
        return flags == Flags.UNROLL;
    }

    boolean forbids() {
        return (flags & Flags.NO_UNROLL) != 0;
    }

    void attachTo(Block latch) {
        Node branch = latch.terminator();
        branch.clearFlags(FLAGS);
        branch.addFlags(flags);
        branch.setImmediate(factor);
    }
}
