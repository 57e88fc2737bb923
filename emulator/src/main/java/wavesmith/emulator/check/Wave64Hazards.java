package wavesmith.emulator.check;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/** gfx11's hazards between the two passes in which it issues a VALU instruction for 64 lanes. */
final class Wave64Hazards {
    private static final int VECTOR_WRITES_OF_VCC = 0x2;
    private static final int VECTOR_WRITES_OF_SGPRS = 0xe00;

    private final History vectorWrites = new History();

    /** The VALU instructions that came before the latest scalar write of EXEC. */
    private long execWrittenAt = -1;

    /** The lane mask of the latest VALU instruction that read anything scalar, or none. */
    private int mask;

    /** Whether a later VALU instruction has written that mask. Once its write is waited for, the earlier read is over. */
    private boolean isMaskRewritten;

    /** Scalar writes to a register that was still being read as a lane mask. */
    private final Map<Integer, Step> unsettled = new TreeMap<>();

    /** Takes the next instruction, after {@code now} VALU instructions of which the first {@code drained} are complete. */
    void check(Step step, long now, long drained) {
        checkMaskWrites(step);
        if (step.isVectorAlu) {
            checkPartialForwarding(step, now, drained);
            vectorWrites.record(step.writes, step, now + 1);
        } else if (Arrays.stream(step.writes)
                .anyMatch(register -> register == Operand.EXEC_LO || register == Operand.EXEC_HI)) {
            execWrittenAt = now;
        }
    }

    /** Two sources written shortly before, one on each side of a scalar write of EXEC, are forwarded under one mask. */
    private void checkPartialForwarding(Step step, long now, long drained) {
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

    /** A scalar write to a lane mask that a VALU instruction still reads may be missed by later readers. */
    private void checkMaskWrites(Step step) {
        if (step.stem.equals("waitcnt_depctr") && (step.instruction.offset & 1) == 0) {
            unsettled.clear();
            mask = Operand.NONE;
        }
        int counter = Operand.number(mask) >= Operand.VCC_LO ? VECTOR_WRITES_OF_VCC : VECTOR_WRITES_OF_SGPRS;
        if (isMaskRewritten && step.stem.equals("waitcnt_depctr") && (step.instruction.offset & counter) == 0) {
            mask = Operand.NONE;
        }
        for (int register : step.reads) {
            Step writer = unsettled.get(register);
            if (writer != null && !step.isMemory) {
                throw new Fault(
                        "hazard: reads %s, which %s wrote while it was in use as a lane mask; that needs s_waitcnt_depctr with sa_sdst(0)"
                                .formatted(Registers.name(register), writer.get()));
            }
        }
        if (step.isVectorAlu) {
            noteScalarSources(step);
            isMaskRewritten |= Arrays.stream(step.writes).anyMatch(register -> Registers.contains(mask, register));
        } else if (!step.isMemory) {
            for (int register : step.writes) {
                if (Registers.contains(mask, register) && register < Operand.EXEC_LO) {
                    unsettled.put(register, step);
                }
            }
        }
    }

    private void noteScalarSources(Step step) {
        int[] sources = step.instruction.sources;
        for (int i = 0; i < sources.length; i++) {
            if (Operand.isSgpr(sources[i]) || Operand.isLiteral(sources[i])) {
                mask = step.opcode.source(i).isLaneMask() ? sources[i] : Operand.NONE;
                isMaskRewritten = false;
            }
        }
        if (step.opcode.has(Trait.READS_VCC)) {
            mask = Operand.sgpr(Operand.VCC_LO, 2);
            isMaskRewritten = false;
        }
    }
}
