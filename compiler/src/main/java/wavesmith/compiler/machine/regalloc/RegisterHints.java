package wavesmith.compiler.machine.regalloc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;

/** What the steps say about where values should lie, gathered once for all attempts at a {@link Plan}. */
final class RegisterHints {
    /** An operand that is bound to a register, with the lifetime of its group. */
    record Fixed(int step, int operand, int lifetime) {}

    private static final int FEW_USES = 8;

    /** Shortest lifetime first. */
    final List<Fixed> fixedOperands = new ArrayList<>();

    /** The steps that overwrite registers beyond their defs. */
    final List<Integer> clobberingSteps = new ArrayList<>();

    /** The first live member of each group, in order of definition. */
    final int[] leaders;

    private final Steps steps;
    private final Liveness liveness;
    private final Groups groups;

    // By group.
    private final boolean[] likesVcc;
    private final int[] hintedMembers;
    private final int[] hints;

    /** By value: the first step that reads it, in the order of the blocks; 0 if there is none. */
    private final int[] firstUses;
    /** By value: how many operands read it. */
    private final int[] useCounts;

    // By value, on a target that replays loads: the last access that reads it, and the step up to which that may go on.
    private int[] heldUses = {};
    private int[] runEnds = {};

    RegisterHints(Steps steps, Liveness liveness, Groups groups, Bank bank) {
        this.steps = steps;
        this.liveness = liveness;
        this.groups = groups;
        int count = steps.values.count();
        likesVcc = new boolean[count];
        hintedMembers = new int[count];
        hints = new int[count];
        firstUses = new int[count];
        useCounts = new int[count];
        for (int step = 0; step < steps.count(); step++) {
            byte kind = steps.kind(step);
            if (kind == Steps.CALL || kind == Steps.CLOBBER) {
                clobberingSteps.add(step);
            }
            if (!isDroppedCopy(step)) {
                note(step);
            }
        }
        fixedOperands.sort((a, b) -> Integer.compare(a.lifetime(), b.lifetime()));
        leaders = findLeaders();
        if (steps.function.target().has(Feature.XNACK)) {
            findHolds(bank);
        }
    }

    private void findHolds(Bank bank) {
        heldUses = new int[hints.length];
        runEnds = new int[hints.length];
        int last = 0;
        int latest = 0;
        for (int step = steps.count() - 1; step > 0; step--) {
            if (isLoad(step, bank)) {
                if (last == 0) {
                    last = step;
                } else {
                    holdAddress(step, last);
                    holdAddress(latest, last);
                }
                latest = step;
            } else if (!isDroppedCopy(step)) {
                last = 0;
                if (bank != Bank.SCALAR) {
                    holdWideData(step);
                }
            }
        }
    }

    private boolean isLoad(int step, Bank bank) {
        Node node = steps.node(step);
        return node.is(Op.MACHINE)
                && node.bank() == bank
                && (node.opcode().format() == Format.SMEM
                        || node.opcode().format().isVectorMemory());
    }

    private void holdAddress(int load, int last) {
        for (int use = steps.firstOperand(load); use < steps.lastOperand(load); use++) {
            for (int dword = 0; dword < steps.width(use); dword++) {
                hold(steps.value(use, dword), load, last);
            }
        }
    }

    /** A store of more than two dwords still reads them while the next instructions start. */
    private void holdWideData(int step) {
        Node node = steps.node(step);
        int data = steps.lastOperand(step);
        if (node.is(Op.MACHINE)
                && node.opcode().format().isVectorMemory()
                && node.type().isVoid()
                && steps.width(data) > 2) {
            for (int dword = 0; dword < steps.width(data); dword++) {
                hold(steps.value(data, dword), step, Math.min(step + steps.width(data) + 2, steps.count() - 1));
            }
        }
    }

    private void hold(int value, int use, int last) {
        if (heldUses[value] == 0) {
            heldUses[value] = use;
            runEnds[value] = last;
        }
    }

    private boolean isDroppedCopy(int step) {
        return steps.kind(step) == Steps.COPY && liveness.isDead(steps.firstValue(steps.lastOperand(step)));
    }

    /**
     * A run of loads may be replayed after a page fault, so one that overwrites an address of its run must be set apart by
     * an {@code s_nop}. This is the position from which an address had best be kept; see {@link #keptUntil}.
     */
    int keptFrom(int value) {
        return Steps.start(heldUses[value]);
    }

    /** 0 if the value need not be kept beyond its life. */
    int keptUntil(int value) {
        return runEnds.length == 0 || runEnds[value] == 0 ? 0 : Steps.afterWriting(runEnds[value]);
    }

    private void note(int step) {
        boolean isCopy = steps.kind(step) == Steps.COPY;
        for (int operand = steps.firstOperand(step), end = steps.endOperand(step); operand < end; operand++) {
            if (isCopy || steps.is(operand, Steps.FIXED | Steps.LIKES_VCC | Steps.HINTS_DEF)) {
                notePreference(step, operand);
            }
            int width = steps.is(operand, Steps.DEF) ? 0 : steps.width(operand);
            for (int dword = 0; dword < width; dword++) {
                int used = steps.value(operand, dword);
                firstUses[used] = firstUses[used] == 0 ? step : firstUses[used];
                useCounts[used]++;
            }
        }
    }

    private void notePreference(int step, int operand) {
        int value = steps.value(operand, 0);
        int def = steps.value(steps.lastOperand(step), 0);
        if (steps.is(operand, Steps.FIXED)) {
            fixedOperands.add(new Fixed(step, operand, groups.lifetime(groups.of(value))));
        } else if (steps.is(operand, Steps.LIKES_VCC)) {
            likesVcc[groups.of(value)] = true;
        } else if (groups.of(def) != groups.of(value)) {
            hintedMembers[groups.of(def)] = def;
            hints[groups.of(def)] = value;
        }
    }

    private int[] findLeaders() {
        int[] found = new int[hints.length];
        boolean[] isListed = new boolean[hints.length];
        int count = 0;
        for (int value = 1; value < hints.length; value++) {
            if (!isListed[groups.of(value)] && !liveness.isDead(value)) {
                isListed[groups.of(value)] = true;
                found[count++] = value;
            }
        }
        return Arrays.copyOf(found, count);
    }

    /** Whether a value is a constant that is read so seldom that it may be made again each time, and needs no home. */
    boolean isDisposable(int value) {
        return groups.isLoneConstant(value) && useCounts[value] <= FEW_USES;
    }

    /** Phis are not counted. */
    int useCount(int value) {
        return useCounts[value];
    }

    boolean likesVcc(int group) {
        return likesVcc[group];
    }

    /** The value whose register the group's {@link #hintedMember} would best take over, or none. */
    int hint(int group) {
        return hints[group];
    }

    int hintedMember(int group) {
        return hintedMembers[group];
    }

    /** 0 if only phis read the value, or nothing does. */
    int firstUse(int value) {
        return firstUses[value];
    }

    /**
     * For an unused dword of a load, the step at which the load is first waited for; else 0. Whatever writes that
     * register any sooner would have to wait too.
     */
    int arrival(int value) {
        int step = steps.values.definition(value);
        if (firstUses[value] != 0
                || steps.kind(step) != Steps.INSTRUCTION
                || !steps.node(step).has(Flags.READS)) {
            return 0;
        }
        int def = steps.lastOperand(step);
        int arrival = 0;
        for (int dword = 0; dword < steps.width(def); dword++) {
            int use = firstUses[steps.value(def, dword)];
            arrival = use != 0 && (arrival == 0 || use < arrival) ? use : arrival;
        }
        return arrival;
    }
}
