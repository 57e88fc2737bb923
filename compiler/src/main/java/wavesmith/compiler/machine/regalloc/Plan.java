package wavesmith.compiler.machine.regalloc;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Bank;
import wavesmith.isa.Operand;

/**
 * A <em>home</em> for each group: registers that are free for as long as its members live.
 *
 * <p>A plan is only advice. {@link Assigner} follows it where it can, and finds room for the groups that have no home.
 */
final class Plan {
    private static final int NONE = RegisterFile.NONE;

    final Timetable timetable;

    /** How many values were left without a home, apart from lone constants. */
    int homeless;

    private final Liveness liveness;
    private final Groups groups;
    private final RegisterFile file;
    private final @Nullable RegisterHints hints;
    /** By group: the register of its first column. */
    private final int[] bases;

    /** By value: the home of a member whose group has none. */
    private final int[] ownHomes;

    /** With {@code hints}, values are booked for as long as those would keep them. */
    Plan(Steps steps, Liveness liveness, Groups groups, RegisterFile file, @Nullable RegisterHints hints) {
        this.hints = hints;
        this.liveness = liveness;
        this.groups = groups;
        this.file = file;
        this.timetable =
                new Timetable(file.bank == Bank.SCALAR ? Operand.VCC_HI + 1 : file.limit(), Steps.start(steps.count()));
        this.bases = new int[steps.values.count()];
        Arrays.fill(bases, NONE);
        this.ownHomes = bases.clone();
    }

    boolean isPlaced(int group) {
        return bases[group] != NONE;
    }

    /** The register that a value should have, or none. */
    int home(int value) {
        int base = bases[groups.of(value)];
        return ownHomes[value] != NONE || base == NONE ? ownHomes[value] : base + groups.column(value);
    }

    /** Moves the home of a value's whole group, if that stays within the limit. Nothing is booked. */
    void moveHome(int value, int register) {
        int group = groups.of(value);
        int base = register - groups.column(value);
        if (isShapedFor(group, base) && base + groups.width(group) <= file.limit()) {
            bases[group] = base;
        }
    }

    private boolean isShapedFor(int group, int base) {
        return base >= 0 && (base & (groups.alignment(group) - 1)) == groups.lowestBase(group);
    }

    /** Gives one value a home apart from its group, if that is free. */
    boolean tryPlaceAlone(int value, int home) {
        if (!file.isOrdinary(home) || !timetable.isFree(home, liveness, value)) {
            return false;
        }
        timetable.book(home, liveness, value);
        ownHomes[value] = home;
        return true;
    }

    /** Gives a value's group, if it has no home yet, the one that puts the value in a register, if that is free. */
    boolean tryPlace(int value, int home) {
        int group = groups.of(value);
        int base = home - groups.column(value);
        if (isPlaced(group) || !isShapedFor(group, base)) {
            return false;
        }
        for (int register = base; register < base + groups.width(group); register++) {
            if (!file.isUsable(register)) {
                return false;
            }
        }
        for (int member = group; member != BankValues.NONE; member = groups.nextMember(member)) {
            int register = base + groups.column(member);
            if (!timetable.isFree(register, liveness, member)) {
                return false;
            }
            if (hints != null
                    && hints.keptUntil(member) != 0
                    && !timetable.isFree(register, hints.keptFrom(member), hints.keptUntil(member))) {
                return false;
            }
        }
        for (int member = group; member != BankValues.NONE; member = groups.nextMember(member)) {
            timetable.book(base + groups.column(member), liveness, member);
            if (hints != null && hints.keptUntil(member) != 0) {
                timetable.book(base + groups.column(member), hints.keptFrom(member), hints.keptUntil(member));
            }
        }
        bases[group] = base;
        return true;
    }
}
