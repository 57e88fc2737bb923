package wavesmith.emulator.check;

import java.util.LinkedHashMap;
import java.util.Map;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.MemoryShapes;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;
import wavesmith.isa.WaitCounter;

/** On gfx6 a store reads its data some time after it has issued, and counts on expcnt until then. */
final class UnreadStoreData implements FlowRule<UnreadStoreData> {
    private final Target target;
    /** For each store, the fewest that have followed it. */
    private final Map<Step, Integer> followers = new LinkedHashMap<>();

    UnreadStoreData(Target target) {
        this.target = target;
    }

    @Override
    public void check(Step step) {
        for (Step store : followers.keySet()) {
            int data = store.instruction.sources[MemoryShapes.dataSource(store.opcode.format())];
            for (int register : step.writes) {
                if (Registers.contains(data, register)) {
                    throw new Fault("missing wait for expcnt: overwrites %s, which %s may still be reading"
                            .formatted(Registers.name(register), store.get()));
                }
            }
        }
    }

    @Override
    public void advance(Step step) {
        if (step.opcode.has(Trait.STORE) && step.opcode.format().isVectorMemory()) {
            followers.replaceAll((_, count) -> count + 1);
            followers.put(step, 0);
            retire(WaitCounter.EXP.limit(target));
        } else if (step.opcode.id() == Opcodes.S_WAITCNT) {
            // A store that is complete has read its data.
            int counts = step.instruction.offset;
            retire(Math.min(WaitCounter.EXP.unpack(target, counts), WaitCounter.VM.unpack(target, counts)));
        }
    }

    private void retire(int count) {
        followers.values().removeIf(younger -> younger >= count);
    }

    @Override
    public void followUnseenCode() {
        followers.clear();
    }

    @Override
    public UnreadStoreData copy() {
        UnreadStoreData copy = new UnreadStoreData(target);
        copy.merge(this);
        return copy;
    }

    @Override
    public boolean merge(UnreadStoreData other) {
        boolean changes = false;
        for (Map.Entry<Step, Integer> entry : other.followers.entrySet()) {
            if (entry.getValue() < followers.getOrDefault(entry.getKey(), Integer.MAX_VALUE)) {
                followers.put(entry.getKey(), entry.getValue());
                changes = true;
            }
        }
        return changes;
    }
}
