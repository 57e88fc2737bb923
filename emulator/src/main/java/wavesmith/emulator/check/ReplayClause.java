package wavesmith.emulator.check;

import java.util.ArrayDeque;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Format;

/**
 * A run of scalar loads, or of vector loads. After a page fault with XNACK on, any of them may be issued
 * again, so none may overwrite what one of them reads.
 */
final class ReplayClause {
    /** How far back a replay reaches is not documented. LLVM guards this many loads. */
    private static final int REACH = 5;

    private final ArrayDeque<Step> loads = new ArrayDeque<>();

    void add(Step step) {
        boolean isLoad = step.isMemory && step.opcode.format() != Format.DS && step.writes.length > 0;
        if (!loads.isEmpty() && (!isLoad || isScalar(loads.getLast()) != isScalar(step))) {
            loads.clear();
        }
        if (!isLoad) {
            return;
        }
        for (Step earlier : loads) {
            requireApart(earlier, earlier);
            requireApart(earlier, step);
            requireApart(step, earlier);
            requireApart(step, step);
        }
        if (loads.size() == REACH) {
            loads.removeFirst();
        }
        loads.addLast(step);
    }

    private static boolean isScalar(Step step) {
        return step.opcode.format() == Format.SMEM;
    }

    private static void requireApart(Step reader, Step writer) {
        for (int register : reader.reads) {
            if (Registers.contains(writer.instruction.defs[0], register)) {
                throw new Fault(
                        "hazard: this run of loads both reads and overwrites %s, so XNACK could not replay it; break it with s_nop"
                                .formatted(Registers.name(register)));
            }
        }
    }
}
