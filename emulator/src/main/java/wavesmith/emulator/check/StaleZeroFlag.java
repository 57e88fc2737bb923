package wavesmith.emulator.check;

import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/** gfx9 updates vccz only when the whole of VCC is written. The manuals omit this; LLVM's code works around it. */
final class StaleZeroFlag implements FlowRule<StaleZeroFlag> {
    private @Nullable Step halfWrite;

    @Override
    public void check(Step step) {
        if (halfWrite != null && step.opcode.has(Trait.BRANCH) && step.opcode.has(Trait.READS_VCC)) {
            throw new Fault("hazard: branches on vccz, which %s did not update; that needs s_mov_b64 vcc, vcc"
                    .formatted(halfWrite.get()));
        }
    }

    @Override
    public void advance(Step step) {
        int halves = 0;
        for (int register : step.writes) {
            halves += register == Operand.VCC_LO || register == Operand.VCC_HI ? 1 : 0;
        }
        if (halves > 0) {
            halfWrite = halves == 1 ? step : null;
        }
    }

    @Override
    public void followUnseenCode() {
        halfWrite = null;
    }

    @Override
    public StaleZeroFlag copy() {
        StaleZeroFlag copy = new StaleZeroFlag();
        copy.halfWrite = halfWrite;
        return copy;
    }

    @Override
    public boolean merge(StaleZeroFlag other) {
        boolean changes = halfWrite == null && other.halfWrite != null;
        halfWrite = changes ? other.halfWrite : halfWrite;
        return changes;
    }
}
