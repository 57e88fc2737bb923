package wavesmith.emulator.check;

import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Access;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;
import wavesmith.isa.WaitCounter;

/** The memory accesses that one wave has in flight, and the check that no result is touched before its wait. */
public final class Waits {
    private static final int LOW_HALF = 1;
    private static final int HIGH_HALF = 2;
    private static final int WHOLE = LOW_HALF | HIGH_HALF;

    /** No counter goes higher: a wave stalls instead. */
    private static final int COUNTER_LIMIT = 63;

    /** A write to a register that is under way. A register may have several, by half and by channel. */
    private record Pending(
            Access access,
            Step step,
            Channel channel,
            int halves,
            @Nullable Pending next) {}

    private final Wave wave;
    private final Target target;
    private final CycleEstimate clock;
    private final Map<Channel, ArrayDeque<Access>> inFlight = new EnumMap<>(Channel.class);
    private final @Nullable Pending[] pending = new Pending[Registers.COUNT];
    private boolean hasStored;

    /** The latest cache write-back that had stores of this wave to publish. */
    private @Nullable Access writeBack;

    public Waits(Wave wave, Target target, CycleEstimate clock) {
        this.wave = wave;
        this.target = target;
        this.clock = clock;
    }

    /** Checks the registers of an instruction that is about to execute. */
    public void before(Step step) {
        for (int register : step.reads) {
            if (pending[register] != null) {
                check(step, register, false);
            }
        }
        for (int register : step.writes) {
            if (pending[register] != null) {
                check(step, register, true);
            }
        }
        if (step.isMemory) {
            Format format = step.opcode.format();
            wave.ldsAccess = format == Format.DS || format == Format.FLAT ? new Access(wave, step, true) : null;
            wave.memoryAccess = format == Format.DS ? null : memoryAccess(step);
            if (writeBack != null
                    && writeBack.isInFlight()
                    && step.opcode.has(Trait.STORE)
                    && format.isVectorMemory()) {
                throw new Fault("missing wait: may overtake the cache write-back " + writeBack.origin.get());
            }
        }
    }

    /** Takes note of an instruction that has executed. */
    public void after(Step step) {
        if (step.isMemory) {
            issueAccesses(step);
        } else if (step.opcode.has(Trait.WAIT)) {
            await(step);
        } else if (step.stem.equals("sendmsg_rtn")) {
            issue(step, new Access(wave, step, false), Channel.SCALAR);
        } else if (step.stem.equals("barrier") && !target.has(Feature.BARRIER_LEAVES_COUNTERS)) {
            awaitAll();
        } else if (step.opcode.has(Trait.ENDS_PROGRAM)) {
            inFlight.values().forEach(accesses -> accesses.forEach(access -> access.complete(wave)));
        }
    }

    private Access memoryAccess(Step step) {
        Access access = new Access(wave, step, false);
        long coherent = target.has(Feature.SPLIT_WAIT_COUNTERS) ? Modifiers.SCOPE : Modifiers.GLC | Modifiers.DLC;
        access.bypassesCache = step.opcode.has(Trait.ATOMIC) || Modifiers.has(step.instruction.modifiers, coherent);
        return access;
    }

    private void check(Step step, int register, boolean writes) {
        pending[register] = stillInFlight(pending[register]);
        for (Pending write = pending[register]; write != null; write = write.next) {
            if ((write.halves & halves(step, register, writes)) != 0 && !(writes && followsInOrder(step, write))) {
                throw new Fault("missing wait for %s: %s %s, which %s may still be loading"
                        .formatted(
                                write.channel.counter(target),
                                writes ? "overwrites" : "reads",
                                Registers.name(register),
                                write.step.get()));
            }
        }
    }

    private static @Nullable Pending stillInFlight(@Nullable Pending write) {
        if (write == null) {
            return null;
        }
        Pending rest = stillInFlight(write.next);
        return write.access.isInFlight()
                ? new Pending(write.access, write.step, write.channel, write.halves, rest)
                : rest;
    }

    /** A load may target the register of an earlier one that is sure to return first. */
    private boolean followsInOrder(Step step, Pending earlier) {
        return step.isMemory
                && step.opcode.format() != Format.FLAT
                && earlier.channel.isOrdered
                && earlier.channel == channel(step)
                && step.opcode.has(Trait.SAMPLER) == earlier.step.opcode.has(Trait.SAMPLER)
                && (earlier.channel == Channel.LDS || !target.has(Feature.SPLIT_WAIT_COUNTERS));
    }

    /** Memory instructions keep to their half of a register. The ALU does not: a 16-bit load may undo its write to the other. */
    private int halves(Step step, int register, boolean writes) {
        int half = step.stem.endsWith("d16_hi") ? HIGH_HALF : LOW_HALF;
        if (!step.isMemory || wave.workgroup.sramEcc()) {
            return WHOLE;
        } else if (writes) {
            return step.stem.contains("d16") ? half : WHOLE;
        }
        int[] sources = step.instruction.sources;
        boolean narrowStore =
                step.opcode.has(Trait.STORE) && step.opcode.accessBytes() > 0 && step.opcode.accessBytes() <= 2;
        return narrowStore && !Registers.contains(sources[0], register) ? half : WHOLE;
    }

    private void issueAccesses(Step step) {
        Access lds = wave.ldsAccess;
        Access memory = wave.memoryAccess;
        if (lds != null && memory != null) {
            // An instruction without active lanes is still counted, and a compiler must assume that it has some.
            boolean ordered = target.generation() != Generation.GFX9;
            issue(step, lds, ordered ? Channel.LDS : Channel.FLAT_LDS, lds.used);
            issue(step, memory, ordered ? channel(step) : Channel.FLAT_MEMORY, memory.used);
        } else if (lds != null) {
            issue(step, lds, Channel.LDS);
        } else if (memory != null && !step.stem.startsWith("gl")) {
            issue(step, memory, channel(step));
            hasStored |= step.opcode.has(Trait.STORE) && step.opcode.format() != Format.SCRATCH;
            if (hasStored && (step.stem.equals("wbl2") || step.stem.equals("wb"))) {
                writeBack = memory;
            }
        }
    }

    private Channel channel(Step step) {
        Opcode opcode = step.opcode;
        if (!opcode.format().isVectorMemory()) {
            return opcode.format() == Format.DS ? Channel.LDS : Channel.SCALAR;
        } else if (opcode.has(Trait.SAMPLER) && target.has(Feature.SPLIT_WAIT_COUNTERS)) {
            return Channel.SAMPLE;
        }
        boolean onlyWrites = (opcode.has(Trait.STORE) && step.writes.length == 0) || step.stem.startsWith("wb");
        return onlyWrites && target.has(Feature.STORE_COUNTER) ? Channel.STORE : Channel.LOAD;
    }

    private void issue(Step step, Access access, Channel channel) {
        issue(step, access, channel, true);
    }

    private void issue(Step step, Access access, Channel channel, boolean deliversResult) {
        access.readyAt = clock.completion(channel);
        inFlight.computeIfAbsent(channel, _ -> new ArrayDeque<>()).add(access);
        retire(channel, COUNTER_LIMIT);
        for (int i = 0; deliversResult && i < step.writes.length; i++) {
            int register = step.writes[i];
            pending[register] =
                    new Pending(access, step, channel, halves(step, register, true), stillInFlight(pending[register]));
        }
    }

    private void await(Step step) {
        int count = step.instruction.offset & 0xffff;
        switch (step.stem) {
            case "waitcnt" -> {
                awaitVectorMemory(WaitCounter.VM.unpack(target, count));
                awaitLdsAndScalar(WaitCounter.LGKM.unpack(target, count));
            }
            case "waitcnt_vmcnt", "wait_loadcnt" -> awaitVectorMemory(count);
            case "waitcnt_lgkmcnt" -> awaitLdsAndScalar(count);
            case "waitcnt_vscnt", "wait_storecnt" -> retire(Channel.STORE, count);
            case "wait_samplecnt" -> retire(Channel.SAMPLE, count);
            case "wait_dscnt" -> retire(Channel.LDS, count);
            case "wait_kmcnt" -> retire(Channel.SCALAR, count);
            case "wait_loadcnt_dscnt", "wait_storecnt_dscnt" -> {
                retire(step.stem.contains("load") ? Channel.LOAD : Channel.STORE, count >> 8 & 63);
                retire(Channel.LDS, count & 63);
            }
            case "wait_idle" -> awaitAll();
            default -> {}
        }
    }

    private void awaitAll() {
        inFlight.keySet().forEach(channel -> retire(channel, 0));
    }

    private void awaitVectorMemory(int count) {
        retire(Channel.LOAD, count);
        retire(Channel.FLAT_MEMORY, count);
    }

    private void awaitLdsAndScalar(int count) {
        retire(Channel.LDS, count);
        retire(Channel.FLAT_LDS, count);
        retire(Channel.SCALAR, count);
    }

    /** Completes what must be complete when the channel's counter is at most a count. */
    private void retire(Channel channel, int count) {
        ArrayDeque<Access> accesses = inFlight.get(channel);
        while (accesses != null && accesses.size() > count && (channel.isOrdered || count == 0)) {
            Access access = accesses.remove();
            access.complete(wave);
            clock.stallUntil(access.readyAt);
        }
    }
}
