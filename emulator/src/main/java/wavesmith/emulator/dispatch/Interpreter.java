package wavesmith.emulator.dispatch;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.check.Allocation;
import wavesmith.emulator.check.Counting;
import wavesmith.emulator.check.Hazards;
import wavesmith.emulator.check.Waits;
import wavesmith.emulator.execute.DecodedCode;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.GlobalMemory;
import wavesmith.emulator.state.Touches;
import wavesmith.emulator.state.Wave;
import wavesmith.emulator.state.Workgroup;
import wavesmith.emulator.timing.WaveRecord;
import wavesmith.isa.Opcodes;

/** Takes one wave through its instructions, with every check between them. */
final class Interpreter {
    private static final int TURN = 20_000;

    private final Wave wave;
    private final DecodedCode program;
    private final Allocation allocation;
    private final Hazards hazards;
    private final ErrataWatch errata;
    private final @Nullable WaveRecord record;
    private final @Nullable Consumer<Step> counter;
    private final Waits waits;
    private final @Nullable Trace trace;
    private @Nullable Step current;

    Interpreter(
            Wave wave,
            DecodedCode program,
            Allocation allocation,
            Counting counting,
            Hazards hazards,
            ErrataWatch errata,
            @Nullable WaveRecord record,
            @Nullable Consumer<Step> counter,
            @Nullable Consumer<String> trace) {
        this.wave = wave;
        this.program = program;
        this.allocation = allocation;
        this.hazards = hazards;
        this.errata = errata;
        this.record = record;
        this.counter = counter;
        wave.touches = record == null ? null : new Touches();
        this.waits = new Waits(wave, counting);
        this.trace = trace == null ? null : new Trace(wave, trace);
    }

    /** Runs the wave for a while, and returns how many instructions it executed. */
    long takeTurn(long allowance, long limit) {
        long start = wave.executed;
        if (wave.status == Wave.Status.AT_OTHER_BARRIER && !isBlocked()) {
            wave.workgroup.barriers().pass(wave);
        } else if (wave.status == Wave.Status.SLEEPING) {
            wave.status = Wave.Status.RUNNING;
        }
        try {
            for (int left = TURN; left > 0 && wave.status == Wave.Status.RUNNING; left--) {
                advance();
                if (wave.executed - start > allowance) {
                    throw new Fault("the limit of %d instructions is reached; the kernel may be in an endless loop"
                            .formatted(limit));
                }
            }
        } catch (Fault fault) {
            throw current == null
                    ? fault
                    : new InstructionFault("wave " + wave.number + ": " + fault.reason(), current);
        }
        return wave.executed - start;
    }

    boolean hasEnded() {
        return wave.status == Wave.Status.ENDED;
    }

    boolean isAtBarrier() {
        return wave.status == Wave.Status.AT_BARRIER;
    }

    /** Returns whether the wave waits for a named barrier or that of its cluster, which has not completed. */
    boolean isBlocked() {
        return wave.status == Wave.Status.AT_OTHER_BARRIER
                && !wave.workgroup.barriers().letsPass(wave);
    }

    Workgroup workgroup() {
        return wave.workgroup;
    }

    void leaveBarrier() {
        wave.status = Wave.Status.RUNNING;
        wave.barriers++;
    }

    private void advance() {
        Step previous = current;
        current = program.at(wave.pc - GlobalMemory.IMAGE_BASE).inBanks(wave.vgprBanks);
        Step step = current.in(wave);
        if (step.opcode.id() == Opcodes.DS_ORDERED_COUNT
                && !wave.workgroup.gds().isTurnOf(wave)) {
            wave.status = Wave.Status.SLEEPING;
            return;
        }
        allocation.check(step);
        waits.before(step);
        hazards.check(step);
        errata.visit(current, previous);
        long next = wave.pc + step.size;
        wave.pc = next;
        step.operation.execute(wave);
        if (record != null && wave.touches != null) {
            record.add(current, wave.pc != next, wave.touches);
        }
        if (counter != null) {
            counter.accept(current);
        }
        waits.after(step);
        wave.executed += step.isHint ? 0 : 1;
        if (trace != null) {
            trace.after(step);
        }
    }
}
