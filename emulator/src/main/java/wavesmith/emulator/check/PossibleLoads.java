package wavesmith.emulator.check;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Registers;

/** The loads that may be in flight at one point of the code, on any path that leads there. */
public final class PossibleLoads implements FlowRule<PossibleLoads> {
    private record Load(Step step, Channel channel) {}

    private final Counting counting;

    /** For each load, the fewest accesses that have followed it on its channel. */
    private final Map<Load, Integer> followers = new LinkedHashMap<>();

    public PossibleLoads(Counting counting) {
        this.counting = counting;
    }

    @Override
    public PossibleLoads copy() {
        PossibleLoads copy = new PossibleLoads(counting);
        copy.followers.putAll(followers);
        return copy;
    }

    @Override
    public boolean merge(PossibleLoads other) {
        boolean changed = false;
        for (Map.Entry<Load, Integer> entry : other.followers.entrySet()) {
            if (entry.getValue() < followers.getOrDefault(entry.getKey(), Integer.MAX_VALUE)) {
                followers.put(entry.getKey(), entry.getValue());
                changed = true;
            }
        }
        return changed;
    }

    /** Fails if an instruction touches the register of one of the loads. */
    @Override
    public void check(Step step) {
        for (Load load : followers.keySet()) {
            check(step, step.reads, false, load);
            check(step, step.writes, true, load);
        }
    }

    public Set<Channel> channels() {
        return followers.keySet().stream().map(Load::channel).collect(Collectors.toSet());
    }

    /** A caller does not wait for what its callee began. */
    @Override
    public void checkJump(Step jump) {
        if (Counting.returns(jump) && !followers.isEmpty()) {
            Load load = followers.keySet().iterator().next();
            throw counting.missingWait("returns with", load.step.writes[0], load.step, load.channel);
        }
    }

    /** A function waits for everything when it starts. */
    @Override
    public void followUnseenCode() {
        followers.clear();
    }

    @Override
    public void advance(Step step) {
        if (step.isVectorAlu) {
            return;
        }
        issue(step, counting.likelyLdsChannel(step));
        issue(step, counting.memoryChannel(step));
        counting.awaited(step, this::retire);
    }

    private void check(Step step, int[] registers, boolean writes, Load load) {
        for (int register : registers) {
            if (Registers.contains(load.step.instruction.defs[0], register)) {
                counting.requireIndependent(step, register, writes, load.step, load.channel);
            }
        }
    }

    private void issue(Step step, @Nullable Channel channel) {
        if (channel == null) {
            return;
        }
        followers.replaceAll((load, count) -> load.channel == channel && channel.isOrdered ? count + 1 : count);
        if (step.writes.length > 0) {
            followers.put(new Load(step, channel), 0);
        }
        retire(channel, Counting.LIMIT);
    }

    private void retire(Channel channel, int count) {
        followers.entrySet().removeIf(entry -> entry.getKey().channel == channel && entry.getValue() >= count);
    }
}
