package wavesmith.compiler.regalloc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import wavesmith.compiler.ir.Flags;

/** What the steps say about where values should lie, gathered once for all attempts at a {@link Plan}. */
final class Wishes {
    /** An operand that is bound to a register, with the lifetime of its group. */
    record Fixed(int step, int operand, int lifetime) {}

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

    Wishes(Steps steps, Liveness liveness, Groups groups) {
        this.steps = steps;
        this.liveness = liveness;
        this.groups = groups;
        int count = steps.values.count();
        likesVcc = new boolean[count];
        hintedMembers = new int[count];
        hints = new int[count];
        firstUses = new int[count];
        for (int step = 0; step < steps.count(); step++) {
            byte kind = steps.kind(step);
            if (kind == Steps.CALL || kind == Steps.CLOBBER) {
                clobberingSteps.add(step);
            }
            if (kind != Steps.COPY || !liveness.isDead(steps.firstValue(steps.lastOperand(step)))) {
                note(step);
            }
        }
        fixedOperands.sort(Comparator.comparingInt(Fixed::lifetime));
        leaders = findLeaders();
    }

    private void note(int step) {
        int last = steps.lastOperand(step);
        for (int operand = steps.firstOperand(step); operand <= last; operand++) {
            int value = steps.value(operand, 0);
            if (steps.fixed(operand) != RegisterFile.NONE) {
                fixedOperands.add(new Fixed(step, operand, groups.lifetime(groups.of(value))));
            } else if (steps.is(operand, Steps.LIKES_VCC)) {
                likesVcc[groups.of(value)] = true;
            } else if (operand != last && (steps.kind(step) == Steps.COPY || steps.is(operand, Steps.HINTS_DEF))) {
                int def = steps.value(last, 0);
                if (groups.of(def) != groups.of(value)) {
                    hintedMembers[groups.of(def)] = def;
                    hints[groups.of(def)] = value;
                }
            }
            for (int dword = 0; !steps.is(operand, Steps.DEF) && dword < steps.width(operand); dword++) {
                int used = steps.value(operand, dword);
                firstUses[used] = firstUses[used] == 0 ? step : firstUses[used];
            }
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
