package wavesmith.emulator.timing;

import wavesmith.emulator.state.Registers;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/**
 * When the ALU results of one RDNA wave are ready, and what has to wait for them: by the hardware's interlocks, by
 * s_delay_alu and by s_wait_alu.
 */
final class Interlocks {
    private static final int HISTORY = 4;

    private final Architecture architecture;
    private final long[] readyAt = new long[Registers.COUNT];

    /** When what the VALU wrote to each SGPR reaches the scalar unit. */
    private final long[] crossesAt = new long[Registers.FIRST_VGPR];

    private final long[] vectorResults = new long[HISTORY];
    private final long[] transcendentalResults = new long[HISTORY];
    private int vectors;
    private int transcendentals;
    private long lastScalar = Integer.MIN_VALUE;
    private long vectorDrainsAt;
    private long maskDrainsAt;
    private long operandsReadAt;

    /** The second dependence of the last s_delay_alu, and the instructions until it applies. */
    private int laterDelay;

    private int laterDistance = -1;

    Interlocks(Architecture architecture) {
        this.architecture = architecture;
    }

    /** Returns when an instruction may issue. It is asked once for each, in order. */
    long issuableAt(TimedInstruction next) {
        long delayed = laterDistance-- == 0 ? resultAt(laterDelay) : 0;
        long interlocked = switch (next.kind) {
            case VECTOR, TRANSCENDENTAL, MATRIX ->
                Math.max(operandsReadAt, architecture.stallsInPipeline() ? 0 : operandsAt(next));
            case SCALAR -> Math.max(operandsAt(next), crossedAt(next.reads));
            case SCALAR_MEMORY -> Math.max(scalarDrainsAt(), crossedAt(next.step.reads));
            case MEMORY -> Math.max(scalarDrainsAt(), vectorDrainsAt);
            case BRANCH -> next.step.opcode.has(Trait.CONDITIONAL) ? conditionAt(next) : 0;
            case DELAY -> delay(next.immediate);
            case ALU_WAIT -> counted(next.immediate);
            default -> 0;
        };
        return Math.max(delayed, interlocked);
    }

    long operandsAt(TimedInstruction instruction) {
        long latest = 0;
        for (int register : instruction.reads) {
            latest = Math.max(latest, readyAt[register]);
        }
        return latest;
    }

    void startVector(TimedInstruction instruction, long start) {
        long ready = write(instruction, start);
        long drained = start + instruction.cycles + architecture.get(Figure.VECTOR_DRAIN);
        vectorDrainsAt = Math.max(vectorDrainsAt, drained);
        if (instruction.kind == TimedInstruction.Kind.TRANSCENDENTAL) {
            transcendentalResults[transcendentals++ & HISTORY - 1] = ready;
        } else {
            vectorResults[vectors++ & HISTORY - 1] = ready;
        }
        if (instruction.writesScalar) {
            maskDrainsAt = drained;
            for (int register : instruction.writes) {
                if (!Registers.isVector(register)) {
                    crossesAt[register] = drained;
                }
            }
        }
    }

    void startScalar(TimedInstruction instruction, long start) {
        write(instruction, start);
        lastScalar = start;
    }

    void startMemory(long start) {
        operandsReadAt = start + architecture.get(Figure.OPERAND_READ);
    }

    private long write(TimedInstruction instruction, long start) {
        long ready = start + instruction.latency;
        for (int register : instruction.writes) {
            readyAt[register] = ready;
        }
        return ready;
    }

    private long crossedAt(int[] scalars) {
        long latest = 0;
        for (int register : scalars) {
            latest = Math.max(latest, crossesAt[register]);
        }
        return latest;
    }

    private long scalarDrainsAt() {
        return lastScalar + architecture.get(Figure.SCALAR_DRAIN);
    }

    private long conditionAt(TimedInstruction branch) {
        boolean onScc = branch.step.opcode.has(Trait.READS_SCC);
        return Math.max(scalarDrainsAt(), onScc ? 0 : Math.max(crossedAt(branch.reads), crossesAt[Operand.EXEC_LO]));
    }

    private long delay(int immediate) {
        laterDelay = immediate >> 7 & 15;
        laterDistance = immediate >> 4 & 7;
        return resultAt(immediate & 15);
    }

    /** Decodes a dependence of s_delay_alu. */
    private long resultAt(int code) {
        return switch (code) {
            case 1, 2, 3, 4 -> vectorResults[vectors - code & HISTORY - 1];
            case 5, 6, 7 -> transcendentalResults[transcendentals - (code - 4) & HISTORY - 1];
            case 9, 10, 11 -> lastScalar + code - 7;
            default -> 0;
        };
    }

    /** Decodes s_wait_alu, whose counters are va_vdst, va_sdst, va_vcc, vm_vsrc and sa_sdst. */
    private long counted(int immediate) {
        long vector = immediate >> 12 == 0 ? vectorDrainsAt : 0;
        long mask = (immediate >> 9 & 7) == 0 ? maskDrainsAt : 0;
        long vcc = (immediate & 2) == 0 ? crossesAt[Operand.VCC_LO] : 0;
        long operands = (immediate >> 2 & 7) == 0 ? operandsReadAt : 0;
        long scalar = (immediate & 1) == 0 ? scalarDrainsAt() : 0;
        return Math.max(Math.max(vector, mask), Math.max(vcc, Math.max(operands, scalar)));
    }
}
