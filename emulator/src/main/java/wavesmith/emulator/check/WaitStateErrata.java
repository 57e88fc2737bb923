package wavesmith.emulator.check;

import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/** The wait states of GCN and CDNA that a manual or a measurement asks for, and that LLVM 22 leaves out. */
final class WaitStateErrata {
    private static final int BEFORE_ZERO_FLAG = 5;
    private static final int AFTER_VECTOR_SKIP = 2;
    private static final int MODE_REGISTER = 1;
    private static final int VECTOR_SKIP_BIT = 28;

    private final Errata errata;
    private final MatrixRules matrix;
    private final History writes;
    private @Nullable Step store;
    private long storeTime;
    private @Nullable Step skip;
    private long skipTime;

    /** Looks at a history that its owner keeps. */
    WaitStateErrata(Errata errata, MatrixRules matrix, History writes) {
        this.errata = errata;
        this.matrix = matrix;
        this.writes = writes;
    }

    /** Takes the next instruction, before the history does. */
    void check(Step step, long now) {
        if (skip != null && (step.isVectorAlu || step.opcode.format().isVectorMemory())) {
            require(Erratum.VECTOR_SKIP, step, skip, AFTER_VECTOR_SKIP, now - skipTime);
        }
        if (step.isVectorAlu) {
            checkSources(step, now);
            checkResults(step, now);
        } else if (isWideStoreWithOffset(step)) {
            store = step;
            storeTime = now + 1;
        } else if (writesVectorSkip(step)) {
            skip = step;
            skipTime = now + 1;
        }
    }

    private void checkSources(Step step, long now) {
        for (int source : step.instruction.sources) {
            if (source == Operand.special(Operand.VCCZ) || source == Operand.special(Operand.EXECZ)) {
                int mask = Operand.number(source) == Operand.VCCZ ? Operand.VCC_LO : Operand.EXEC_LO;
                Step writer = writes.step(mask);
                if (writer != null && writer.isVectorAlu) {
                    require(Erratum.ZERO_FLAG_SOURCE, step, writer, BEFORE_ZERO_FLAG, now - writes.time(mask));
                }
            }
        }
        if (step.opcode.has(Trait.MATRIX) && matrix instanceof MatrixWaitStates rules) {
            int accumulator = MatrixRules.accumulator(step);
            for (int register : Registers.of(accumulator)) {
                Step writer = writes.step(register);
                if (writer != null && writer.opcode.has(Trait.MATRIX)) {
                    boolean isExact = writer.instruction.defs[0] == accumulator;
                    require(
                            isExact ? Erratum.MIXED_ACCUMULATION : Erratum.SINGLE_ACCUMULATION,
                            step,
                            writer,
                            rules.safelyBeforeAccumulating(writer, step),
                            now - writes.time(register));
                }
            }
        }
    }

    private void checkResults(Step step, long now) {
        for (int register : step.writes) {
            if (store != null && storeTime == now && Registers.contains(store.instruction.sources[3], register)) {
                require(Erratum.WIDE_STORE, step, store, 1, 0);
            }
            Step writer = writes.step(register);
            if (writer != null && writer.isDouble && matrix instanceof MatrixWaitStates rules) {
                int needed = rules.safelyBeforeOverwrite(writer, step);
                require(Erratum.DOUBLE_OVERWRITE, step, writer, needed, now - writes.time(register));
            }
        }
    }

    /** The manuals exempt these from the wait states of other wide stores. */
    private static boolean isWideStoreWithOffset(Step step) {
        return step.opcode.format().isBuffer()
                && step.opcode.has(Trait.STORE)
                && Operand.isSgpr(step.instruction.sources[2])
                && Operand.width(step.instruction.sources[3]) > 2;
    }

    private static boolean writesVectorSkip(Step step) {
        if (!step.stem.startsWith("setreg")) {
            return false;
        }
        int field = step.instruction.offset;
        int first = field >> 6 & 31;
        int last = first + (field >> 11 & 31);
        return (field & 63) == MODE_REGISTER && first <= VECTOR_SKIP_BIT && VECTOR_SKIP_BIT <= last;
    }

    private void require(Erratum erratum, Step step, Step earlier, int needed, long elapsed) {
        if (elapsed < needed && errata.has(erratum)) {
            errata.report(erratum, step, earlier.get(), needed, elapsed);
        }
    }
}
