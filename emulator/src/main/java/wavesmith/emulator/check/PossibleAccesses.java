package wavesmith.emulator.check;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Format;
import wavesmith.isa.Trait;

/**
 * The memory accesses that may be in flight where other waves could tell: at a barrier, around a cache operation, and on
 * return to a caller that takes them for complete. A fence waits for these. Code without one may still be right, since
 * that depends on addresses.
 */
public final class PossibleAccesses implements FlowRule<PossibleAccesses> {
    private enum Kind {
        LDS,
        LOAD,
        STORE,
        STORE_BEFORE_BARRIER,
        WRITE_BACK
    }

    private record Group(Kind kind, Channel channel) {}

    private record Youngest(Step step, int followers) {}

    private final Counting counting;

    /** A wait completes the oldest accesses first, so the youngest speaks for its group. */
    private final Map<Group, Youngest> inFlight = new LinkedHashMap<>();

    /** A write-back has something to publish only after a store. */
    private boolean mayHaveStored;

    public PossibleAccesses(Counting counting) {
        this.counting = counting;
    }

    @Override
    public void check(Step step) {
        if (isBarrier(step)) {
            requireComplete(
                    group -> group.kind == Kind.LDS || counting.barrierNeedsIdleMemory(),
                    "lets other waves pass the barrier");
        } else if (invalidates(step)) {
            requireComplete(
                    group -> group.kind == Kind.LOAD || group.kind == Kind.STORE_BEFORE_BARRIER, "invalidates a cache");
        } else if (step.opcode.has(Trait.STORE) && isShared(step)) {
            requireComplete(group -> group.kind == Kind.WRITE_BACK, "stores");
        }
    }

    /** Stores with a counter of their own are exempt by the calling convention. */
    @Override
    public void checkJump(Step jump) {
        if (Counting.returns(jump)) {
            requireComplete(group -> group.channel != Channel.STORE, "returns");
        }
    }

    private void requireComplete(Predicate<Group> needed, String action) {
        inFlight.forEach((group, youngest) -> {
            if (needed.test(group)) {
                throw new Fault("no wait for %s: %s while %s may be in flight"
                        .formatted(counting.counter(group.channel), action, youngest.step.get()));
            }
        });
    }

    @Override
    public void advance(Step step) {
        if (step.isVectorAlu) {
            return;
        }
        issue(step, counting.likelyLdsChannel(step), accessesLds(step) ? Kind.LDS : null);
        issue(step, counting.memoryChannel(step), kindInMemory(step));
        counting.awaited(step, this::retire);
        mayHaveStored |= step.opcode.has(Trait.STORE) && isShared(step);
        if (isBarrier(step)) {
            for (Channel channel : Channel.values()) {
                Youngest store = inFlight.remove(new Group(Kind.STORE, channel));
                if (store != null) {
                    inFlight.put(new Group(Kind.STORE_BEFORE_BARRIER, channel), store);
                }
            }
        }
    }

    private void issue(Step step, @Nullable Channel channel, @Nullable Kind kind) {
        if (channel == null) {
            return;
        }
        inFlight.replaceAll((group, youngest) -> group.channel == channel && channel.isOrdered
                ? new Youngest(youngest.step, youngest.followers + 1)
                : youngest);
        if (kind != null) {
            inFlight.put(new Group(kind, channel), new Youngest(step, 0));
        }
        retire(channel, Counting.LIMIT);
    }

    private void retire(Channel channel, int count) {
        inFlight.entrySet().removeIf(entry -> entry.getKey().channel == channel && entry.getValue().followers >= count);
    }

    private @Nullable Kind kindInMemory(Step step) {
        if (step.opcode.has(Trait.CACHE_CONTROL)) {
            return mayHaveStored && (step.stem.equals("wbl2") || step.stem.equals("wb")) ? Kind.WRITE_BACK : null;
        } else if (!isShared(step)) {
            return null;
        }
        return step.writes.length > 0 ? Kind.LOAD : step.opcode.has(Trait.STORE) ? Kind.STORE : null;
    }

    private static boolean isShared(Step step) {
        return step.opcode.format().isVectorMemory()
                && step.opcode.format() != Format.SCRATCH
                && !step.opcode.has(Trait.ASYNC);
    }

    private static boolean accessesLds(Step step) {
        return step.opcode.has(Trait.LOAD) || step.opcode.has(Trait.STORE);
    }

    private static boolean isBarrier(Step step) {
        return step.stem.equals("barrier") || step.stem.equals("barrier_signal");
    }

    private static boolean invalidates(Step step) {
        return step.opcode.has(Trait.CACHE_CONTROL)
                && step.opcode.format().isVectorMemory()
                && step.stem.contains("inv");
    }

    @Override
    public void followUnseenCode() {
        inFlight.keySet().removeIf(group -> group.channel != Channel.STORE);
        mayHaveStored = true;
    }

    @Override
    public void forgive() {
        inFlight.clear();
    }

    @Override
    public PossibleAccesses copy() {
        PossibleAccesses copy = new PossibleAccesses(counting);
        copy.merge(this);
        return copy;
    }

    @Override
    public boolean merge(PossibleAccesses other) {
        boolean changed = other.mayHaveStored && !mayHaveStored;
        mayHaveStored |= changed;
        for (Map.Entry<Group, Youngest> entry : other.inFlight.entrySet()) {
            Youngest known = inFlight.get(entry.getKey());
            if (known == null || entry.getValue().followers < known.followers) {
                inFlight.put(entry.getKey(), entry.getValue());
                changed = true;
            }
        }
        return changed;
    }
}
