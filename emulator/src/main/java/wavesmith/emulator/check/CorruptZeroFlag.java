package wavesmith.emulator.check;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Format;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;
import wavesmith.isa.WaitCounter;

/** On gfx6 and gfx7 a scalar load that returns may corrupt vccz, until VCC is written with no such load in flight. */
final class CorruptZeroFlag implements FlowRule<CorruptZeroFlag> {
    private final Target target;
    private @Nullable Step load;
    private boolean isInFlight;

    CorruptZeroFlag(Target target) {
        this.target = target;
    }

    @Override
    public void check(Step step) {
        if (load != null && step.opcode.has(Trait.BRANCH) && step.opcode.has(Trait.READS_VCC)) {
            throw new Fault(
                    "hazard: branches on vccz, which %s may corrupt; that needs lgkmcnt(0) and then a write of vcc"
                            .formatted(load.get()));
        }
    }

    @Override
    public void advance(Step step) {
        if (step.opcode.format() == Format.SMEM && step.writes.length > 0) {
            load = step;
            isInFlight = true;
        } else if (step.opcode.id() == Opcodes.S_WAITCNT) {
            isInFlight &= WaitCounter.LGKM.unpack(target, step.instruction.offset) != 0;
        } else if (!isInFlight && Arrays.stream(step.writes).anyMatch(register -> register == Operand.VCC_LO)) {
            load = null;
        }
    }

    @Override
    public void followUnseenCode() {
        load = null;
        isInFlight = false;
    }

    @Override
    public CorruptZeroFlag copy() {
        CorruptZeroFlag copy = new CorruptZeroFlag(target);
        copy.merge(this);
        return copy;
    }

    @Override
    public boolean merge(CorruptZeroFlag other) {
        boolean changes = (load == null && other.load != null) || (!isInFlight && other.isInFlight);
        load = load == null ? other.load : load;
        isInFlight |= other.isInFlight;
        return changes;
    }
}
