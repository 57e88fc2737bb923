package wavesmith.emulator.check;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Format;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/** RDNA's errata that take two instructions. */
final class RdnaErrata {
    /** The report gives no distance. This is as far back as {@code s_delay_alu} can name a VALU result. */
    private static final int DPP_REACH = 4;

    private static final int LONG_IMAGE_BYTES = 16;

    // Hardware registers of gfx12.
    private static final int STATUS = 2;
    private static final int PRIVILEGED_STATE = 4;

    private final Errata errata;

    /** The VALU's results, where a pair must keep its distance from those of DPP. */
    private final @Nullable History results;

    private @Nullable Step previous;

    /** An {@code s_getpc_b64} whose high half nothing has touched yet. */
    private @Nullable Step bareCounter;

    /** An ordered count or a global wave sync among the last two instructions. */
    private @Nullable Step globalCount;

    RdnaErrata(Errata errata) {
        this.errata = errata;
        this.results = errata.has(Erratum.PAIR_AFTER_DPP) ? new History() : null;
    }

    /** Takes the next instruction. Times count VALU instructions, and all up to {@code drainedAt} are complete. */
    void check(Step step, long now, long drainedAt) {
        checkProgramCounter(step);
        checkGlobalCount(step);
        if (step.size >= LONG_IMAGE_BYTES && step.opcode.format() == Format.MIMG) {
            checkLongImage(step);
        } else if (step.opcode.id() == Opcodes.S_GETREG_B32) {
            checkStateRead(step);
        } else if (results != null && step.isVectorAlu) {
            if (step.instruction.partner != null) {
                checkPair(step, results, Math.max(drainedAt, now - DPP_REACH));
            }
            results.record(step.writes, step, now + 1);
        }
        previous = step;
    }

    int horizon() {
        return results == null ? 0 : DPP_REACH;
    }

    void reset() {
        previous = null;
        bareCounter = null;
        globalCount = null;
    }

    /** A jump takes only 48 bits, so it needs no sign. */
    private void checkProgramCounter(Step step) {
        if (bareCounter != null) {
            int high = bareCounter.writes[1];
            if (has(step.reads, high) && step.opcode.id() != Opcodes.S_SEXT_I32_I16 && !step.opcode.has(Trait.JUMP)) {
                errata.report(Erratum.UNEXTENDED_PC, step, Registers.name(high), bareCounter.get());
            }
            bareCounter = has(step.reads, high) || has(step.writes, high) ? null : bareCounter;
        }
        if (step.opcode.id() == Opcodes.S_GETPC_B64 && step.writes.length == 2 && errata.has(Erratum.UNEXTENDED_PC)) {
            bareCounter = step;
        }
    }

    private void checkGlobalCount(Step step) {
        if (globalCount != null) {
            boolean isNext = globalCount.equals(previous);
            if (isNext
                    ? !new Counting(errata).startsWithWaitFor(List.of(step), Channel.LDS)
                    : step.opcode.has(Trait.ENDS_PROGRAM)) {
                errata.report(Erratum.ORDERED_COUNT_WAIT, step, globalCount.get());
                globalCount = null;
            } else if (!isNext) {
                globalCount = null;
            }
        }
        if (step.opcode.has(Trait.NEEDS_GDS) && (step.stem.equals("ordered_count") || step.stem.startsWith("gws"))) {
            globalCount = step;
        }
    }

    private void checkStateRead(Step step) {
        int register = step.instruction.offset & 63;
        if (previous != null
                && ((previous.stem.equals("setprio") && register == PRIVILEGED_STATE)
                        || (previous.stem.equals("sethalt") && (register == PRIVILEGED_STATE || register == STATUS)))) {
            errata.report(Erratum.PRIORITY_READ, step, previous.get());
        }
    }

    private void checkLongImage(Step step) {
        if (previous != null
                && !previous.isVectorAlu
                && (has(previous.writes, Operand.EXEC_LO) || has(previous.writes, Operand.EXEC_HI))) {
            errata.report(Erratum.IMAGE_AFTER_EXEC, step, previous.get());
        }
    }

    private void checkPair(Step step, History history, long settledAt) {
        for (int register : step.reads) {
            Step writer = history.step(register);
            if (writer != null && writer.instruction.encoding.isDpp() && history.time(register) > settledAt) {
                errata.report(Erratum.PAIR_AFTER_DPP, step, Registers.name(register), writer.get());
            }
        }
    }

    private static boolean has(int[] registers, int wanted) {
        for (int register : registers) {
            if (register == wanted) {
                return true;
            }
        }
        return false;
    }
}
