package wavesmith.emulator.timing;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.check.Channel;

/** A place for a wave on a SIMD, and how far the wave in it has come through its record. */
final class ReplayedWave {
    static final long NEVER = 1L << 40;

    private static final int CHANNELS = Channel.values().length;
    private static final int IN_FLIGHT = 64;

    final ReplayedWorkgroup workgroup;
    final Simd simd;

    /** Its place among the waves of its SIMD. */
    final int slot;

    /** Null where no latency is exposed. */
    final @Nullable Interlocks interlocks;

    /** When its next instruction could issue if it had the SIMD to itself, and why no sooner. */
    long readyAt;

    Cause cause = Cause.LAUNCH;
    int priority;
    boolean hasReleasedRegisters;

    /** Whether it has arrived at the barrier that is now filling, and whether it has signalled since it last waited. */
    boolean hasArrived;

    boolean hasSignalled;
    boolean isAtBarrier;

    private final TimedCode code;

    /** The latest accesses on each channel: when they and all before them are complete, and what delayed them. */
    private final long[] completions = new long[CHANNELS * IN_FLIGHT];

    private final Cause[] delays = new Cause[CHANNELS * IN_FLIGHT];
    private final int[] issued = new int[CHANNELS];
    private @Nullable WaveRecord record;
    private int position;
    private int traffic;

    ReplayedWave(ReplayedWorkgroup workgroup, Simd simd, TimedCode code, Architecture architecture) {
        this.workgroup = workgroup;
        this.simd = simd;
        this.code = code;
        this.slot = simd.nextSlot();
        this.interlocks = architecture.exposesLatency() ? new Interlocks(architecture) : null;
    }

    void start(WaveRecord replayed, int from, long time) {
        record = replayed;
        position = from;
        readyAt = time;
        cause = Cause.LAUNCH;
        priority = 0;
        hasReleasedRegisters = false;
        hasArrived = false;
        hasSignalled = false;
        Arrays.fill(issued, 0);
    }

    /** Moves on to the next instruction that has to issue, and finds out when it can. Returns null at the record's end. */
    @Nullable
    TimedInstruction advance() {
        while (record != null && position < record.size()) {
            TimedInstruction next = code.of(record.step(position));
            traffic = record.traffic(position++);
            holdUntil(readyAt + next.fetchCycles, Cause.FETCH);
            if (interlocks != null) {
                holdUntil(interlocks.issuableAt(next), Cause.DEPENDENCES);
            }
            for (int i = 0; i < next.awaited.length; i += 2) {
                await(next.awaited[i], next.awaited[i + 1]);
            }
            if (next.kind == TimedInstruction.Kind.END && !workgroup.freesEarly(this)) {
                for (int channel = 0; channel < CHANNELS; channel++) {
                    await(channel, 0);
                }
            }
            if (next.kind != TimedInstruction.Kind.DELAY && next.kind != TimedInstruction.Kind.ALU_WAIT) {
                return next;
            }
        }
        return null;
    }

    /** Returns the {@link Traffic} of the instruction at hand. */
    int traffic() {
        return traffic;
    }

    void holdUntil(long time, Cause reason) {
        if (time > readyAt) {
            readyAt = time;
            cause = reason;
        }
    }

    /** Counts an access. The wave stalls while the counter is full. */
    void expect(Channel channel, long completion, Cause delay) {
        int number = channel.ordinal();
        int previous = entry(number, 0);
        boolean isHeldUp = issued[number] > 0 && completions[previous] > completion;
        issued[number]++;
        completions[entry(number, 0)] = isHeldUp ? completions[previous] : completion;
        delays[entry(number, 0)] = isHeldUp ? delays[previous] : delay;
        await(number, IN_FLIGHT - 1);
    }

    private void await(int channel, int count) {
        if (count < Math.min(issued[channel], IN_FLIGHT)) {
            holdUntil(completions[entry(channel, count)], delays[entry(channel, count)]);
        }
    }

    private int entry(int channel, int age) {
        return channel * IN_FLIGHT + (issued[channel] - age & IN_FLIGHT - 1);
    }
}
