package wavesmith.emulator.timing;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.check.Channel;
import wavesmith.isa.Trait;

/**
 * Issues the instructions of its waves. Of those that can go first, it takes the one of the highest priority, and
 * then the one that has waited longest.
 */
final class Simd {
    /** Is told of each instruction that issues. */
    interface Observer {
        /**
         * Takes note of an instruction that a cause has held up until a time.
         *
         * @param start when it begins to execute, which is later than its issue if it stalls the pipeline
         * @param end when its unit is free again
         */
        void issued(ReplayedWave wave, TimedInstruction instruction, Cause delay, long time, long start, long end);
    }

    private static final int SLOTS = 32;
    private static final int LONGEST_WAIT = 0xfff;

    final int number;
    private final Architecture architecture;
    private final MemoryPath path;
    private final int issueCycles;
    private final long[] opensAt = new long[Port.values().length];

    /** By slot. The choice of a wave reads only the last three. */
    private final ReplayedWave[] waves = new ReplayedWave[SLOTS];

    private final TimedInstruction[] pending = new TimedInstruction[SLOTS];
    private final long[] readyAt = new long[SLOTS];
    private final int[] ports = new int[SLOTS];
    private final int[] ranks = new int[SLOTS];
    private int slots;

    /** On RDNA, the wave that last used the VALU keeps it for as long as it can issue, as the traces show. */
    private int favourite = -1;

    /** The time, the rank and the slot of the next instruction, packed so that less is sooner; negative if unknown. */
    private long choice = -1;

    Simd(int number, Architecture architecture, MemoryPath path) {
        this.number = number;
        this.architecture = architecture;
        this.path = path;
        this.issueCycles = architecture.get(Figure.ISSUE);
        Arrays.fill(readyAt, ReplayedWave.NEVER);
    }

    int nextSlot() {
        return slots++;
    }

    /** Lets a wave go on to its next instruction. */
    void resume(ReplayedWave wave) {
        TimedInstruction next = wave.advance();
        if (next == null) {
            wave.workgroup.end(wave);
            return;
        }
        waves[wave.slot] = wave;
        pending[wave.slot] = next;
        readyAt[wave.slot] = wave.readyAt;
        ports[wave.slot] = next.port.ordinal();
        ranks[wave.slot] = (3 - wave.priority) << 17 | wave.slot;
        choice = -1;
    }

    /** Returns when the next instruction issues. */
    long nextTime() {
        if (choice < 0) {
            long best = Long.MAX_VALUE;
            for (int slot = 0; slot < slots; slot++) {
                long time = Math.max(readyAt[slot], opensAt[ports[slot]]);
                long patience = slot == favourite ? 0 : Math.max(LONGEST_WAIT - (time - readyAt[slot]), 0);
                best = Math.min(best, time << 19 | patience << 5 | ranks[slot]);
            }
            choice = best;
        }
        return choice >> 19;
    }

    /** Issues the next instruction, and returns it. */
    TimedInstruction issue(@Nullable Observer observer) {
        long time = nextTime();
        int slot = (int) choice & SLOTS - 1;
        ReplayedWave wave = waves[slot];
        TimedInstruction instruction = pending[slot];
        readyAt[slot] = ReplayedWave.NEVER;
        choice = -1;
        long start = instruction.isVectorAlu() && wave.interlocks != null
                ? Math.max(time, wave.interlocks.operandsAt(instruction))
                : time;
        if (observer != null) {
            Cause delay = time > wave.readyAt ? contention(instruction.port, wave) : wave.cause;
            observer.issued(wave, instruction, delay, time, start, start + instruction.cycles);
        }
        wave.readyAt = time + issueCycles;
        wave.cause = Cause.ISSUE;
        if (execute(wave, instruction, start)) {
            resume(wave);
        }
        return instruction;
    }

    /** Returns whether the wave can go on. */
    private boolean execute(ReplayedWave wave, TimedInstruction instruction, long time) {
        switch (instruction.kind) {
            case VECTOR, TRANSCENDENTAL, MATRIX -> vector(wave, instruction, time);
            case SCALAR -> {
                close(Port.SCALAR, time + issueCycles);
                if (wave.interlocks != null) {
                    wave.interlocks.startScalar(instruction, time);
                }
            }
            case SCALAR_MEMORY -> {
                close(Port.SCALAR, time + issueCycles);
                wave.expect(Channel.SCALAR, path.scalar(time, wave.traffic()), Cause.SCALAR_MEMORY);
            }
            case MEMORY -> memory(wave, instruction, time);
            case BRANCH -> {
                boolean jumped = Traffic.has(wave.traffic(), Traffic.JUMPED);
                wave.holdUntil(
                        time + architecture.get(jumped ? Figure.TAKEN_BRANCH : Figure.UNTAKEN_BRANCH), Cause.BRANCHES);
            }
            case PRIORITY -> wave.priority = instruction.immediate & 3;
            case RELEASE -> wave.hasReleasedRegisters = true;
            case BARRIER_SIGNAL -> wave.workgroup.signal(wave);
            case BARRIER -> {
                return wave.workgroup.pass(wave);
            }
            default -> wave.holdUntil(time + instruction.cycles, Cause.DEPENDENCES);
        }
        return true;
    }

    private void vector(ReplayedWave wave, TimedInstruction instruction, long start) {
        long vectorFreeAt = start + instruction.vectorCycles;
        close(Port.VECTOR, vectorFreeAt);
        close(Port.TRANSCENDENTAL, vectorFreeAt);
        close(Port.MATRIX, vectorFreeAt);
        close(instruction.port, start + instruction.cycles);
        if (wave.interlocks != null) {
            wave.interlocks.startVector(instruction, start);
            favourite = wave.slot;
        } else if (instruction.kind != TimedInstruction.Kind.MATRIX) {
            wave.holdUntil(vectorFreeAt, Cause.VALU);
        }
    }

    private void memory(ReplayedWave wave, TimedInstruction instruction, long time) {
        int traffic = wave.traffic();
        long inLds = Traffic.ldsCycles(traffic) > 0 ? path.lds(time, traffic) : time;
        if (instruction.ldsChannel != null) {
            wave.expect(instruction.ldsChannel, inLds, path.ldsCause(time));
            close(Port.LDS, Math.max(time + issueCycles, path.ldsAcceptsAt()));
        }
        if (instruction.memoryChannel != null) {
            boolean onlyStores = instruction.step.opcode.has(Trait.STORE) && instruction.step.writes.length == 0;
            Cause delay = Traffic.has(traffic, Traffic.SCRATCH) ? Cause.SCRATCH : Cause.MEMORY;
            wave.expect(instruction.memoryChannel, Math.max(inLds, path.memory(time, traffic, onlyStores)), delay);
            close(Port.MEMORY, Math.max(time + issueCycles, path.memoryAcceptsAt()));
        }
        if (wave.interlocks != null) {
            wave.interlocks.startMemory(time);
        }
    }

    private void close(Port port, long until) {
        opensAt[port.ordinal()] = Math.max(opensAt[port.ordinal()], until);
    }

    private Cause contention(Port port, ReplayedWave wave) {
        return switch (port) {
            case VECTOR, TRANSCENDENTAL -> Cause.VALU;
            case MATRIX -> Cause.MATRIX;
            case SCALAR, NONE -> Cause.ISSUE;
            case LDS -> path.ldsCause(wave.readyAt);
            case MEMORY -> path.memoryCause(wave.readyAt);
        };
    }
}
