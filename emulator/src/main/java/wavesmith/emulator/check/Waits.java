package wavesmith.emulator.check;

import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.IssuedAccess;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Format;
import wavesmith.isa.Trait;

/** The memory accesses that one running wave has in flight, and the check that no result is touched before its wait. */
public final class Waits {
    /** A write to a register that is under way. A register may have several, by half and by channel. */
    private record Pending(
            IssuedAccess access,
            Step load,
            Channel channel,
            @Nullable Pending next) {}

    private final Wave wave;
    private final Counting counting;

    private final Map<Channel, ArrayDeque<IssuedAccess>> inFlight = new EnumMap<>(Channel.class);
    private final @Nullable Pending[] pending = new Pending[Registers.COUNT];
    private boolean hasStored;

    /** The latest cache write-back that had stores of this wave to publish. */
    private @Nullable IssuedAccess writeBack;

    public Waits(Wave wave, Counting counting) {
        this.wave = wave;
        this.counting = counting;
    }

    /** Checks the registers of an instruction that is about to execute, and opens its accesses. */
    public void before(Step step) {
        check(step, step.reads, false);
        check(step, step.writes, true);
        if (step.isVectorAlu) {
            return;
        }
        wave.ldsAccess = counting.ldsChannel(step) == null ? null : new IssuedAccess(wave, step, true, false);
        wave.memoryAccess = counting.memoryChannel(step) == null
                ? null
                : new IssuedAccess(wave, step, false, counting.isCached(step));
        if (writeBack != null && writeBack.isInFlight() && storesGlobally(step)) {
            throw new Fault("missing wait: may overtake the cache write-back " + writeBack.origin.get());
        }
    }

    /** Takes note of an instruction that has executed. */
    public void after(Step step) {
        if (step.isVectorAlu) {
            return;
        }
        issue(step, wave.ldsAccess, counting.ldsChannel(step));
        issue(step, wave.memoryAccess, counting.memoryChannel(step));
        counting.awaited(step, this::retire);
        hasStored |= storesGlobally(step);
        if (hasStored && (step.stem.equals("wbl2") || step.stem.equals("wb"))) {
            writeBack = wave.memoryAccess;
        } else if (step.opcode.has(Trait.ENDS_PROGRAM)) {
            inFlight.values().forEach(accesses -> accesses.forEach(access -> access.complete(wave)));
        }
    }

    private void check(Step step, int[] registers, boolean writes) {
        for (int register : registers) {
            if (pending[register] != null) {
                pending[register] = stillInFlight(pending[register]);
                for (Pending write = pending[register]; write != null; write = write.next) {
                    counting.requireIndependent(step, register, writes, write.load, write.channel);
                }
            }
        }
    }

    private static @Nullable Pending stillInFlight(@Nullable Pending write) {
        if (write == null) {
            return null;
        }
        Pending rest = stillInFlight(write.next);
        return write.access.isInFlight() ? new Pending(write.access, write.load, write.channel, rest) : rest;
    }

    private static boolean storesGlobally(Step step) {
        return step.opcode.has(Trait.STORE)
                && step.opcode.format().isVectorMemory()
                && step.opcode.format() != Format.SCRATCH;
    }

    private void issue(Step step, @Nullable IssuedAccess access, @Nullable Channel channel) {
        if (access == null || channel == null || (channel == Channel.FLAT_LDS && !access.used)) {
            return;
        }

        inFlight.computeIfAbsent(channel, _ -> new ArrayDeque<>()).add(access);
        retire(channel, Counting.LIMIT);
        if (access.used || step.opcode.format() != Format.FLAT) {
            for (int register : step.writes) {
                pending[register] = new Pending(access, step, channel, stillInFlight(pending[register]));
            }
        }
    }

    /** Completes what must be complete when the channel's counter is at most a count. */
    private void retire(Channel channel, int count) {
        ArrayDeque<IssuedAccess> accesses = inFlight.get(channel);
        while (accesses != null && accesses.size() > count && (channel.isOrdered || count == 0)) {
            accesses.remove().complete(wave);
        }
    }
}
