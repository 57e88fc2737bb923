package wavesmith.compiler.machine.regalloc;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AllocationLog;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Watches the moves of one bank being written, and tells an {@link AllocationLog} of its pressure and its spills. */
final class SpillWitness {
    /** The steps are cut into stretches of this length, so that the peak of a long life is found without walking it. */
    private static final int STRETCH = 256;

    /** A group with members that were spilled. Its places are steps. */
    private static final class Group {
        final Set<Integer> slots = new LinkedHashSet<>();
        final Set<Node> stores = new LinkedHashSet<>();
        final Set<Node> reloads = new LinkedHashSet<>();
        int definition;
        int peak;
        int nextUse = -1;
        int call = -1;
    }

    private final AllocationLog log;
    private final AssignmentState state;
    private final Steps steps;
    private final int[] pressure;
    private final int[] stretchPeaks;
    private final BitSet calls = new BitSet();
    private final Map<Integer, Group> groups = new TreeMap<>();
    private final Map<Integer, Group> groupOfSlot = new HashMap<>();
    /** Where the moves that are not written yet will be listed. */
    private final List<Set<Node>> pending = new ArrayList<>();

    SpillWitness(AllocationLog log, AssignmentState state, int[] pressure) {
        this.log = log;
        this.state = state;
        this.steps = state.steps;
        this.pressure = pressure;
        this.stretchPeaks = new int[steps.count() / STRETCH + 1];
        Map<Node, Integer> live =
                log.begin(state.file.bank, state.file.capacity()).live();
        for (int step = 0; step < steps.count(); step++) {
            live.merge(steps.node(step), pressure[step], Math::max);
            calls.set(step, steps.kind(step) == Steps.CALL);
            stretchPeaks[step / STRETCH] = step % STRETCH == 0 ? step : higher(stretchPeaks[step / STRETCH], step);
        }
        for (int value = 1; value < state.values.count(); value++) {
            if (state.slots.isSpilled(value)) {
                addSpilled(value);
            }
        }
        findNextUses();
    }

    private int higher(int step, int other) {
        return pressure[other] > pressure[step] ? other : step;
    }

    private void addSpilled(int value) {
        Group group = groups.computeIfAbsent(state.groups.of(value), _ -> new Group());
        if (group.slots.isEmpty()) {
            group.definition = tellingDefinition(value);
            group.peak = state.values.definition(value);
        }
        int slot = state.slots.slotOf(value);
        group.slots.add(slot);
        groupOfSlot.put(slot, group);
        Liveness liveness = state.liveness;
        for (int segment = liveness.first(value); segment != Liveness.END; segment = liveness.next(segment)) {
            int first = liveness.start(segment) / Steps.POSITIONS;
            int end = liveness.end(segment) / Steps.POSITIONS;
            for (int step = first; step < end; ) {
                boolean takesStretch = step % STRETCH == 0 && step + STRETCH <= end;
                group.peak = higher(group.peak, takesStretch ? stretchPeaks[step / STRETCH] : step);
                step += takesStretch ? STRETCH : 1;
            }
            int call = calls.nextSetBit(Math.ceilDiv(liveness.start(segment), Steps.POSITIONS));
            group.call = group.call < 0 && call < end ? call : group.call;
        }
    }

    /** A phi or a copy seldom has a source line, so an instruction that writes the same register stands for it. */
    private int tellingDefinition(int value) {
        int definition = state.values.definition(value);
        int member = state.groups.of(value);
        for (;
                member != BankValues.NONE && steps.kind(definition) != Steps.INSTRUCTION;
                member = state.groups.nextMember(member)) {
            int step = state.values.definition(member);
            if (state.groups.shareColumn(value, member) && steps.kind(step) != Steps.COPY) {
                definition = step;
            }
        }
        return definition;
    }

    private void findNextUses() {
        for (int step = 0; step < steps.count(); step++) {
            for (int operand = steps.firstOperand(step); operand < steps.endOperand(step); operand++) {
                for (int dword = 0; dword < steps.width(operand) && !steps.is(operand, Steps.DEF); dword++) {
                    int value = steps.value(operand, dword);
                    Group group = state.slots.isSpilled(value) ? groups.get(state.groups.of(value)) : null;
                    if (group != null && group.nextUse < 0 && step > group.peak) {
                        group.nextUse = step;
                    }
                }
            }
        }
    }

    /** Notes a move that will be part of the next {@link #wrote}. */
    void noteMove(int to, int from) {
        Group stored = groupOfSlot.get(to);
        Group reloaded = groupOfSlot.get(from);
        pending.add(stored != null ? stored.stores : reloaded != null ? reloaded.reloads : new LinkedHashSet<>());
    }

    /** Notes that the nodes from an id on, which end before a position, carry out the latest moves in their order. */
    void wrote(int firstId, Node position) {
        List<Node> written = new ArrayList<>();
        for (Node node = position.previous(); node != null && node.id() >= firstId; node = node.previous()) {
            boolean makesAddress = state.file.bank != Bank.SCALAR && node.bank() == Bank.SCALAR;
            if (node.is(Op.MACHINE) && !makesAddress) {
                written.add(node);
            }
        }
        int move = 0;
        for (Node node : written.reversed()) {
            boolean isMemory = node.detail() instanceof Access;
            int end = Math.min(pending.size(), move + (isMemory ? node.opcode().accessBytes() / Integer.BYTES : 1));
            for (; move < end; move++) {
                pending.get(move).add(node);
            }
        }
        pending.clear();
    }

    /** Ends the record, once all moves are written. */
    void close() {
        for (Group group : groups.values()) {
            log.spills()
                    .add(new AllocationLog.Spill(
                            state.file.bank,
                            group.slots.size(),
                            steps.node(group.definition),
                            steps.node(group.peak),
                            pressure[group.peak],
                            node(group.nextUse),
                            node(group.call),
                            List.copyOf(group.stores),
                            List.copyOf(group.reloads)));
        }
    }

    private @Nullable Node node(int step) {
        return step < 0 ? null : steps.node(step);
    }
}
