package wavesmith.emulator.check;

import java.util.ArrayDeque;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Format;
import wavesmith.isa.Trait;

/**
 * A run of scalar accesses, or of vector accesses. After a page fault with XNACK on, any of them may be issued
 * again, so none may overwrite what one of them reads, in a register or in memory.
 */
final class ReplayClause {
    /** How far back a replay reaches is not documented. LLVM guards this many accesses. */
    private static final int REACH = 5;

    private final ArrayDeque<Step> run = new ArrayDeque<>();

    void add(Step step) {
        boolean isReplayed = step.isMemory && step.opcode.format() != Format.DS;
        if (!run.isEmpty() && (!isReplayed || isScalar(run.getLast()) != isScalar(step))) {
            end();
        }
        if (!isReplayed) {
            return;
        }
        boolean hasLoaded = false;
        for (Step earlier : run) {
            hasLoaded |= earlier.writes.length > 0;
        }
        run.addLast(step);
        if (hasLoaded) {
            requireReplayable(step);
        }
        if (run.size() > REACH) {
            run.removeFirst();
        }
    }

    void end() {
        run.clear();
    }

    private void requireReplayable(Step last) {
        if (last.opcode.has(Trait.STORE)) {
            throw new Fault("hazard: stores in a run of loads, so XNACK could not replay it; break it with s_nop");
        }
        for (Step reader : run) {
            for (Step writer : run) {
                if (writer.writes.length > 0) {
                    requireApart(reader, writer);
                }
            }
        }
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
