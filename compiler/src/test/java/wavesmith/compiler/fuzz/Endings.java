package wavesmith.compiler.fuzz;

import wavesmith.compiler.ir.Type;

/**
 * Writes ways out of a kernel by {@code llvm.amdgcn.endpgm}, which ends a whole wave. The result is defined only if all lanes
 * of a wave take such a way, or none.
 */
final class Endings {
    private static final String CALLEE = "@finish";
    private static final String END = "  call void @llvm.amdgcn.endpgm()\n  unreachable";

    private final Choices choose;
    private final Draft draft;
    private final int waveSize;

    /** Writes a function that ends the wave. */
    Endings(Choices choose, Draft draft, int waveSize) {
        this.choose = choose;
        this.draft = draft;
        this.waveSize = waveSize;
        String inlining = choose.word("noinline nounwind");
        draft.line("define internal void " + CALLEE + "() cold noreturn " + inlining + " {\nentry:\n" + END + "\n}");
    }

    /** All work items must get here. */
    void writeTaken(Flow flow) {
        String number = choose.oneIn(2)
                ? draft.binary("udiv", Type.I32, "%item", "" + waveSize)
                : draft.binary("lshr", Type.I32, "%bits", "" + (29 + choose.below(2)));
        String turn = draft.binary("add", Type.I32, number, flow.uniformCounter());
        write(flow, draft.binary("icmp eq", Type.I32, turn, "" + (1 + choose.below(3))));
    }

    void write(Flow flow, String condition) {
        flow.writeDeadEnd(condition, choose.oneIn(3) ? "  call void " + CALLEE + "()\n  unreachable" : END);
    }
}
