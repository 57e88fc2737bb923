package wavesmith.emulator.check;

import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/**
 * The cycles that a wave would take with a SIMD to itself: the cost of issuing each instruction, the
 * latency of results, and the latency of memory at the waits. The figures are round numbers for
 * comparing two versions of a kernel, not a prediction.
 */
public final class CycleEstimate {
    private static final int SCALAR_MEMORY_LATENCY = 40;
    private static final int LDS_LATENCY = 64;
    private static final int VECTOR_MEMORY_LATENCY = 320;
    private static final int CYCLES_PER_PASS = 4;
    private static final int TAKEN_BRANCH = 16;

    private final Target target;

    /** GCN visits a wave every fourth cycle, which hides the latency of its ALUs. RDNA issues in every cycle. */
    private final int slot;

    private final long[] readyAt = new long[Registers.COUNT];
    private long matrixUnitFreeAt;
    private long now;

    public CycleEstimate(Target target) {
        this.target = target;
        this.slot = target.has(Feature.FOUR_CYCLE_ISSUE) ? 4 : 1;
    }

    public long now() {
        return now;
    }

    public void stallUntil(long cycle) {
        now = Math.max(now, cycle);
    }

    public void issue(Step step, boolean jumped) {
        if (step.opcode.has(Trait.HINT)) {
            return;
        }
        for (int register : step.reads) {
            stallUntil(readyAt[register]);
        }
        long ready;
        if (step.opcode.has(Trait.MATRIX)) {
            stallUntil(matrixUnitFreeAt);
            matrixUnitFreeAt = now + (long) CYCLES_PER_PASS * step.opcode.passes(target, step.instruction.modifiers);
            ready = matrixUnitFreeAt;
            now += slot;
        } else {
            now += jumped ? TAKEN_BRANCH : issueCost(step);
            ready = now + latency(step);
        }
        for (int register : step.writes) {
            readyAt[register] = ready;
        }
    }

    long completion(Channel channel) {
        return now
                + switch (channel) {
                    case SCALAR -> SCALAR_MEMORY_LATENCY;
                    case LDS, FLAT_LDS -> LDS_LATENCY;
                    case LOAD, STORE, SAMPLE, RAY, FLAT_MEMORY -> VECTOR_MEMORY_LATENCY;
                };
    }

    private int issueCost(Step step) {
        if (!step.isVectorAlu) {
            return slot * step.waitStates;
        }
        int full = slot > 1 ? slot : target.waveSize() / 32;
        if (step.isDouble && !target.has(Feature.UNIFIED_REGISTER_FILE)) {
            return 16 * full;
        }
        return step.isQuarterRate ? 4 * full : full;
    }

    private int latency(Step step) {
        return slot > 1 || step.isMemory ? 0 : !step.isVectorAlu ? 1 : step.opcode.has(Trait.TRANS) ? 6 : 4;
    }
}
