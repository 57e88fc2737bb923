package wavesmith.emulator.execute;

import org.jspecify.annotations.Nullable;
import wavesmith.emulator.state.Barriers;
import wavesmith.isa.Instruction;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/** The barrier instructions of gfx12, which signal and wait apart. */
final class BarrierOperations {
    private BarrierOperations() {}

    static @Nullable Operation of(Instruction instruction, String stem) {
        if (stem.equals("barrier_wait")) {
            // Arriving at the workgroup's barrier only here is one of the orders that hardware allows.
            return wave -> wave.workgroup.barriers().await(wave, (short) instruction.offset);
        } else if (stem.equals("barrier_leave")) {
            return wave -> wave.scc = wave.workgroup.barriers().leave(wave);
        } else if (!instruction.opcode.has(Trait.BARRIER_NUMBER)) {
            return null;
        }
        ScalarSource source = new ScalarSource(instruction, 0);
        boolean isInM0 = Operand.isSgpr(instruction.sources[0]);
        return wave -> {
            int bits = (int) source.read(wave);
            int number = isInM0 ? bits & 31 : bits;
            int members = isInM0 ? bits >> 16 & 0x7f : 0;
            Barriers barriers = wave.workgroup.barriers();
            switch (stem) {
                case "barrier_signal" -> barriers.signal(number, members);
                case "barrier_signal_isfirst" -> wave.scc = barriers.signal(number, members);
                case "barrier_init" -> barriers.initialize(number, members);
                case "barrier_join" -> barriers.join(wave, number);
                case "get_barrier_state" -> wave.setScalar(instruction.defs[0], barriers.state(number));
                default -> {} // A sleeping wave wakes at its next turn anyway.
            }
        };
    }
}
