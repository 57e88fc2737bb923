package wavesmith.compiler.regalloc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import wavesmith.compiler.ir.Bindings;
import wavesmith.isa.Operand;

/**
 * A <em>home</em> for each group: registers that are free for as long as its members live. The groups that are hardest
 * to place choose first, and each takes the lowest registers that will do.
 *
 * <p>A plan is only advice. {@link Assigner} follows it where it can, and finds room for the groups that have no home.
 */
final class Plan {
    private static final int NONE = RegisterFile.NONE;

    /** A lane mask that lives for more steps than this would keep too many others out of VCC. */
    private static final int[] VCC_LIFETIMES = {3, 12, 64};

    /** Groups choose in rounds, from those at least as wide as the first of these. */
    private static final int[] WIDTHS = {16, 8, 3, 2, 1};

    private record Fixed(int step, int operand, int lifetime) {}

    private final List<Fixed> fixedOperands = new ArrayList<>();
    private final Steps steps;
    private final Liveness liveness;
    private final Groups groups;
    private final RegisterFile file;
    private final Timetable timetable;

    // By group.
    private final int[] bases;
    private final boolean[] likesVcc;
    /** A member, and the value whose register it would best take over. */
    private final int[] hintedMembers;

    private final int[] hints;

    Plan(Steps steps, Liveness liveness, Groups groups, RegisterFile file) {
        this.steps = steps;
        this.liveness = liveness;
        this.groups = groups;
        this.file = file;
        int count = steps.values.count();
        timetable = new Timetable(file.size, Steps.start(steps.count()));
        bases = new int[count];
        likesVcc = new boolean[count];
        hintedMembers = new int[count];
        hints = new int[count];
        Arrays.fill(bases, NONE);
        for (int step = 0; step < steps.count(); step++) {
            bookClobbers(step);
            noteWishes(step);
        }
        placeFixed();
        int[] order = groupsInOrderOfDefinition();
        if (file.kind == Operand.SGPR) {
            placeMasksInVcc(order);
        }
        int wider = Integer.MAX_VALUE;
        for (int width : WIDTHS) {
            for (int group : order) {
                if (bases[group] == NONE && groups.width(group) >= width && groups.width(group) < wider) {
                    place(group);
                }
            }
            wider = width;
        }
    }

    /** The register that a value should have, or none. */
    int home(int value) {
        int base = bases[groups.of(value)];
        return base == NONE ? NONE : base + groups.column(value);
    }

    /** Moves the home of a value's whole group, if that stays within the limit. */
    void moveHome(int value, int register) {
        int group = groups.of(value);
        int base = register - groups.column(value);
        if (isShapedFor(group, base) && base + groups.width(group) <= file.limit()) {
            bases[group] = base;
        }
    }

    /** For how long, from one position up to another, no group counts on a register. */
    int freeUntil(int register, int from, int to) {
        return timetable.freeUntil(register, from, to);
    }

    private void bookClobbers(int step) {
        if (steps.kind(step) == Steps.CALL) {
            for (int register = 0; register < file.size; register++) {
                if (!file.survivesCalls(register)) {
                    timetable.book(register, Steps.afterReading(step), Steps.writing(step));
                }
            }
        } else if (steps.kind(step) == Steps.CLOBBER) {
            for (int clobber : steps.node(step).detail(Bindings.class).clobbers()) {
                for (int i = 0; Operand.kind(clobber) == file.kind && i < Operand.width(clobber); i++) {
                    timetable.book(Operand.number(clobber) + i, Steps.afterReading(step), Steps.afterWriting(step));
                }
            }
        }
    }

    private void noteWishes(int step) {
        int last = steps.lastOperand(step);
        for (int operand = steps.firstOperand(step); operand <= last; operand++) {
            int value = steps.value(operand, 0);
            if (steps.fixed(operand) != NONE) {
                int group = groups.of(value);
                fixedOperands.add(new Fixed(step, operand, groups.end(group) - groups.start(group)));
            } else if (steps.is(operand, Steps.LIKES_VCC)) {
                likesVcc[groups.of(value)] = true;
            } else if (operand != last && (steps.kind(step) == Steps.COPY || steps.is(operand, Steps.HINTS_DEF))) {
                int def = steps.value(last, 0);
                if (groups.of(def) != groups.of(value)) {
                    hintedMembers[groups.of(def)] = def;
                    hints[groups.of(def)] = value;
                }
            }
        }
    }

    /** Short lives first. An operand whose group must live elsewhere still needs its registers for one step. */
    private void placeFixed() {
        fixedOperands.sort(Comparator.comparingInt(Fixed::lifetime));
        for (Fixed fixed : fixedOperands) {
            int value = steps.value(fixed.operand, 0);
            int register = steps.fixed(fixed.operand);
            tryPlace(groups.of(value), register - groups.column(value));
            int position = steps.is(fixed.operand, Steps.DEF) ? Steps.writing(fixed.step) : Steps.start(fixed.step);
            for (int dword = 0; dword < steps.width(fixed.operand); dword++) {
                timetable.book(register + dword, position, position + 1);
            }
        }
    }

    private int[] groupsInOrderOfDefinition() {
        int[] order = new int[bases.length];
        boolean[] isListed = new boolean[bases.length];
        int count = 0;
        for (int value = 1; value < bases.length; value++) {
            int group = groups.of(value);
            if (!isListed[group] && !liveness.isDead(value)) {
                isListed[group] = true;
                order[count++] = group;
            }
        }
        return Arrays.copyOf(order, count);
    }

    private void placeMasksInVcc(int[] order) {
        for (int lifetime : VCC_LIFETIMES) {
            for (int group : order) {
                if (likesVcc[group] && groups.end(group) - groups.start(group) <= Steps.start(lifetime)) {
                    tryPlace(group, Operand.VCC_LO);
                }
            }
        }
    }

    private void place(int group) {
        int hinted = hints[group] == Values.NONE ? NONE : home(hints[group]);
        if (hinted != NONE && !file.isVcc(hinted) && tryPlace(group, hinted - groups.column(hintedMembers[group]))) {
            return;
        }
        if (!placeLowest(group, false) && !steps.function.isKernel()) {
            placeLowest(group, true);
        }
    }

    /** Passes quickly over the registers that are taken where one member starts. */
    private boolean placeLowest(int group, boolean maySave) {
        int member = group;
        while (liveness.isDead(member)) {
            member = groups.nextMember(member);
        }
        int column = groups.column(member);
        int position = liveness.start(liveness.first(member));
        int end = file.limit() - groups.width(group) + column + 1;
        for (int register = timetable.nextFree(column, end, position);
                register < end;
                register = timetable.nextFree(register + 1, end, position)) {
            int base = register - column;
            boolean saves = file.mustBeSaved(base) || file.mustBeSaved(base + groups.width(group) - 1);
            if ((maySave || !saves) && tryPlace(group, base)) {
                return true;
            }
        }
        return false;
    }

    private boolean isShapedFor(int group, int base) {
        return base >= 0 && (base & (groups.alignment(group) - 1)) == groups.lowestBase(group);
    }

    private boolean tryPlace(int group, int base) {
        if (bases[group] != NONE || !isShapedFor(group, base)) {
            return false;
        }
        for (int register = base; register < base + groups.width(group); register++) {
            if (!file.isUsable(register)) {
                return false;
            }
        }
        for (int member = group; member != Values.NONE; member = groups.nextMember(member)) {
            if (!timetable.isFree(base + groups.column(member), liveness, member)) {
                return false;
            }
        }
        for (int member = group; member != Values.NONE; member = groups.nextMember(member)) {
            timetable.book(base + groups.column(member), liveness, member);
        }
        bases[group] = base;
        return true;
    }
}
