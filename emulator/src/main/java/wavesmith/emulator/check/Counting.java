package wavesmith.emulator.check;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;
import wavesmith.isa.WaitCounter;

/** How a target counts memory accesses: what an instruction issues, what a wait awaits, and which uses must wait. */
public final class Counting {
    /** No counter goes higher: a wave stalls instead. */
    static final int LIMIT = 63;

    private static final int LOW_HALF = 1;
    private static final int HIGH_HALF = 2;
    private static final int WHOLE = LOW_HALF | HIGH_HALF;

    private final Target target;
    private final Errata errata;

    public Counting(Errata errata) {
        this.target = errata.target();
        this.errata = errata;
    }

    /** Returns the channel on which an instruction reaches LDS, if it can. */
    @Nullable
    public Channel ldsChannel(Step step) {
        if (step.isHint || step.opcode.has(Trait.ASYNC)) {
            return null;
        }
        return switch (step.opcode.format()) {
            case DS -> Channel.LDS;
            case FLAT -> target.has(Feature.UNORDERED_FLAT_COUNTS) ? Channel.FLAT_LDS : Channel.LDS;
            default -> null;
        };
    }

    /** As {@link #ldsChannel}, for code that is not run. Where flat accesses serve for global ones, they are taken for those. */
    @Nullable
    Channel likelyLdsChannel(Step step) {
        return step.opcode.format() == target.globalFormat() ? null : ldsChannel(step);
    }

    /** Returns the channel on which an instruction reaches anything else, if it is counted. */
    @Nullable
    public Channel memoryChannel(Step step) {
        Opcode opcode = step.opcode;
        if (opcode.has(Trait.ASYNC)) {
            return opcode.format() == Format.TENSOR ? Channel.TENSOR : Channel.ASYNC;
        } else if (step.isHint) {
            return null;
        } else if (!opcode.format().isVectorMemory()) {
            return opcode.format() == Format.SMEM
                            || step.stem.equals("sendmsg_rtn")
                            || step.stem.equals("get_barrier_state")
                    ? Channel.SCALAR
                    : null;
        } else if (step.stem.startsWith("gl")) {
            return null;
        } else if (opcode.format() == Format.FLAT
                && target.has(Feature.UNORDERED_FLAT_COUNTS)
                && target.globalFormat() != Format.FLAT) {
            return Channel.FLAT_MEMORY;
        } else if (opcode.has(Trait.BVH) && target.has(Feature.SPLIT_WAIT_COUNTERS)) {
            return Channel.RAY;
        } else if (isSample(step) && target.has(Feature.SPLIT_WAIT_COUNTERS)) {
            return Channel.SAMPLE;
        }
        boolean onlyWrites = (opcode.has(Trait.STORE) && step.writes.length == 0) || step.stem.startsWith("wb");
        return onlyWrites && target.has(Feature.STORE_COUNTER) ? Channel.STORE : Channel.LOAD;
    }

    /** Reports each channel that an instruction waits for, with the count that its counter falls to. */
    public void awaited(Step step, ObjIntConsumer<Channel> wait) {
        int count = step.instruction.offset & 0xffff;
        switch (step.stem) {
            case "waitcnt" -> {
                // The highest count asks for no wait.
                int loads = WaitCounter.VM.unpack(target, count);
                vectorMemory(wait, loads == WaitCounter.VM.limit(target) ? LIMIT : loads);
                ldsAndScalar(wait, WaitCounter.LGKM.unpack(target, count));
            }
            case "waitcnt_vmcnt", "wait_loadcnt" -> vectorMemory(wait, count);
            case "waitcnt_lgkmcnt" -> ldsAndScalar(wait, count);
            case "waitcnt_vscnt", "wait_storecnt" -> wait.accept(Channel.STORE, count);
            case "wait_samplecnt" -> wait.accept(Channel.SAMPLE, count);
            case "wait_bvhcnt" -> wait.accept(Channel.RAY, count);
            case "wait_asynccnt" -> wait.accept(Channel.ASYNC, count);
            case "wait_tensorcnt" -> wait.accept(Channel.TENSOR, count);
            // It takes effect after the copies before it, and whoever sees it may rely on those.
            case "atomic_async_barrier_arrive" -> wait.accept(Channel.ASYNC, 0);
            case "wait_dscnt" -> wait.accept(Channel.LDS, count);
            case "wait_kmcnt" -> wait.accept(Channel.SCALAR, count);
            case "wait_loadcnt_dscnt", "wait_storecnt_dscnt" -> {
                wait.accept(step.stem.contains("load") ? Channel.LOAD : Channel.STORE, count >> 8 & LIMIT);
                wait.accept(Channel.LDS, count & LIMIT);
            }
            case "wait_idle" -> everything(wait);
            default -> {}
        }
    }

    /** Returns whether a run of instructions starts by waiting for all accesses on a channel. */
    public boolean startsWithWaitFor(List<Step> steps, Channel wanted) {
        Set<Channel> drained = EnumSet.noneOf(Channel.class);
        for (int i = 0; i < steps.size() && steps.get(i).opcode.has(Trait.WAIT); i++) {
            awaited(steps.get(i), (channel, count) -> {
                if (count == 0) {
                    drained.add(channel);
                }
            });
        }
        return drained.contains(wanted);
    }

    /** Returns whether an instruction jumps to where the calling convention keeps the return address. */
    public static boolean returns(Step step) {
        return step.stem.equals("setpc") && step.instruction.sources[0] == Operand.sgpr(30, 2);
    }

    /** Returns whether a wave must not enter a barrier with any access in flight, as it could not be replayed there. */
    boolean barrierNeedsIdleMemory() {
        return !target.has(Feature.BARRIER_LEAVES_COUNTERS);
    }

    String counter(Channel channel) {
        return channel.counter(target);
    }

    /** Fails if an instruction may not read or write a register while a load into it is in flight. */
    void requireIndependent(Step step, int register, boolean writes, Step load, Channel channel) {
        if ((halves(load, register, true) & halves(step, register, writes)) == 0) {
            return;
        } else if (!writes || !followsInOrder(step, load, channel)) {
            throw missingWait(writes ? "overwrites" : "reads", register, load, channel);
        } else if (errata.has(Erratum.POINT_SAMPLE) && (mayBypassSampler(step) || mayBypassSampler(load))) {
            errata.report(Erratum.POINT_SAMPLE, step, Registers.name(register), load.get());
        }
    }

    Fault missingWait(String verb, int register, Step load, Channel channel) {
        return new Fault("missing wait for %s: %s %s, which %s may still be loading"
                .formatted(channel.counter(target), verb, Registers.name(register), load.get()));
    }

    /** Returns whether an access may hit in the cache of its compute unit. */
    boolean isCached(Step step) {
        long coherent = target.has(Feature.SPLIT_WAIT_COUNTERS) ? Modifiers.SCOPE : Modifiers.GLC | Modifiers.DLC;
        return !step.opcode.has(Trait.ATOMIC) && !Modifiers.has(step.instruction.modifiers, coherent);
    }

    /** A load may target the register of an earlier one that is sure to return first. */
    private boolean followsInOrder(Step step, Step earlier, Channel channel) {
        if (step.opcode.format() == Format.DS) {
            return channel == Channel.LDS;
        }
        // A flat load is out of order on its counter only: what it gets from memory arrives in turn.
        boolean bothFromMemory =
                step.opcode.format().isVectorMemory() && (channel == Channel.LOAD || channel == Channel.FLAT_MEMORY);
        // Vega's manual has all reads return in order, and LLVM lets a sample follow a flat load there.
        boolean sharePath = isSameKind(step, earlier) || !target.generation().atLeast(Generation.GFX10);
        return bothFromMemory && sharePath && !target.has(Feature.SPLIT_WAIT_COUNTERS);
    }

    /** Memory instructions keep to their half of a register. The ALU does not: a 16-bit load may undo its write to the other. */
    private int halves(Step step, int register, boolean writes) {
        int half = step.stem.contains("d16_hi") ? HIGH_HALF : LOW_HALF;
        boolean narrow = step.opcode.accessBytes() > 0 && step.opcode.accessBytes() <= 2;
        if (!narrow || target.has(Feature.SRAM_ECC)) {
            return WHOLE;
        } else if (writes) {
            return step.stem.contains("d16") ? half : WHOLE;
        }
        return step.opcode.has(Trait.STORE) && !Registers.contains(step.instruction.sources[0], register)
                ? half
                : WHOLE;
    }

    private static boolean mayBypassSampler(Step step) {
        return switch (step.opcode.id()) {
            case Opcodes.IMAGE_SAMPLE, Opcodes.IMAGE_SAMPLE_L, Opcodes.IMAGE_SAMPLE_LZ -> true;
            default -> false;
        };
    }

    /** Samples, rays and other vector accesses each take a path of their own. */
    static boolean isSameKind(Step first, Step second) {
        return isSample(first) == isSample(second) && first.opcode.has(Trait.BVH) == second.opcode.has(Trait.BVH);
    }

    private static boolean isSample(Step step) {
        return step.opcode.has(Trait.SAMPLER) || step.opcode.has(Trait.GATHER);
    }

    private static void vectorMemory(ObjIntConsumer<Channel> wait, int count) {
        wait.accept(Channel.LOAD, count);
        wait.accept(Channel.FLAT_MEMORY, count);
    }

    private static void ldsAndScalar(ObjIntConsumer<Channel> wait, int count) {
        wait.accept(Channel.LDS, count);
        wait.accept(Channel.FLAT_LDS, count);
        wait.accept(Channel.SCALAR, count);
    }

    private static void everything(ObjIntConsumer<Channel> wait) {
        for (Channel channel : Channel.values()) {
            wait.accept(channel, 0);
        }
    }
}
