package wavesmith.emulator.check;

import java.util.Arrays;
import java.util.BitSet;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Format;

/**
 * A run of scalar loads, or of vector loads. After a page fault with XNACK on, any of them may be issued
 * again, so none may overwrite what one of them reads.
 */
final class ReplayClause {
    private final BitSet read = new BitSet();
    private final BitSet written = new BitSet();
    private boolean isScalar;

    void add(Step step) {
        Format format = step.opcode.format();
        boolean joins = (format == Format.SMEM || format.isVectorMemory()) && step.writes.length > 0;
        if (!joins || isScalar != (format == Format.SMEM)) {
            read.clear();
            written.clear();
            isScalar = format == Format.SMEM;
        }
        if (!joins) {
            return;
        }
        boolean followsLoad = !written.isEmpty();
        Arrays.stream(step.reads).forEach(read::set);
        Arrays.stream(step.writes).forEach(written::set);
        if (followsLoad && written.intersects(read)) {
            written.and(read);
            throw new Fault(
                    "hazard: this run of loads both reads and overwrites %s, so XNACK could not replay it; break it with s_nop"
                            .formatted(Registers.name(written.nextSetBit(0))));
        }
    }
}
