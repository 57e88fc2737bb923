package wavesmith.emulator.check;

import java.util.Arrays;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Operand;

/** gfx11 issues a VALU instruction for 64 lanes in two passes, and may forward the halves of its sources wrongly. */
final class PartialForwarding {
    private final History vectorWrites = new History();

    /** The VALU instructions that came before the latest scalar write of EXEC. */
    private long execWrittenAt = -1;

    /** Takes the next instruction, after {@code now} VALU instructions of which the first {@code drained} are complete. */
    void check(Step step, long now, long drained) {
        if (step.isVectorAlu) {
            checkSources(step, now, drained);
            vectorWrites.record(step.writes, step, now + 1);
        } else if (Arrays.stream(step.writes)
                .anyMatch(register -> register == Operand.EXEC_LO || register == Operand.EXEC_HI)) {
            execWrittenAt = now;
        }
    }

    /** Two sources written shortly before, one on each side of a scalar write of EXEC, are forwarded under one mask. */
    private void checkSources(Step step, long now, long drained) {
        if (execWrittenAt < now - 5) {
            return;
        }
        for (int early : step.reads) {
            for (int late : step.reads) {
                long first = vectorWrites.time(early);
                long second = vectorWrites.time(late);
                boolean close = Registers.isVector(early)
                        && Registers.isVector(late)
                        && first > drained
                        && second - first <= 3
                        && now - second <= 4;
                if (close && first <= execWrittenAt && execWrittenAt < second) {
                    throw new Fault(
                            "hazard: reads %s and %s, which were just written on either side of a change of exec; that needs s_waitcnt_depctr with va_vdst(0)"
                                    .formatted(Registers.name(early), Registers.name(late)));
                }
            }
        }
    }
}
