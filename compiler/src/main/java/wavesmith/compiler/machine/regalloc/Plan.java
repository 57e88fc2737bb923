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
    /** By group: whether it was placed as a whole. */
    private final boolean[] isPlaced;

    /** By value: the register that is booked for it, with its group or apart from it. */
    private final int[] homes;

    /** By group, once a home has been moved: the register to which its first column went. */
    private int[] movedBases = {};

    /** The member that last found its register taken. It is the likeliest to find the next one taken too. */
    private int lastRefused = BankValues.NONE;

    /** With {@code hints}, values are booked for as long as those would keep them. */
    Plan(Steps steps, Liveness liveness, Groups groups, RegisterFile file, @Nullable RegisterHints hints) {
        this.hints = hints;
        this.liveness = liveness;
        this.groups = groups;
        this.file = file;
        this.timetable =
                new Timetable(file.bank == Bank.SCALAR ? Operand.VCC_HI + 1 : file.limit(), Steps.start(steps.count()));
        this.isPlaced = new boolean[steps.values.count()];
        this.homes = new int[steps.values.count()];
        Arrays.fill(homes, NONE);
    }

    boolean isPlaced(int group) {
        return isPlaced[group];
    }

    /** The register that a value should have, or none. */
    int home(int value) {
        return movedBases.length == 0 ? homes[value] : movedHome(value);
    }

    private int movedHome(int value) {
        int group = groups.of(value);
        boolean isApart = !isPlaced[group] && homes[value] != NONE;
        return isApart || movedBases[group] == NONE ? homes[value] : movedBases[group] + groups.column(value);
    }

    /** Moves the home of a value's whole group, if that stays within the limit. Nothing is booked. */
    void moveHome(int value, int register) {
        int group = groups.of(value);
        int base = register - groups.column(value);
        if (isShapedFor(group, base) && base + groups.width(group) <= file.limit()) {
            if (movedBases.length == 0) {
                movedBases = new int[homes.length];
                Arrays.fill(movedBases, NONE);
            }
            movedBases[group] = base;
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
        homes[value] = home;
        return true;
    }

    /** Gives a value's group, if it has no home yet, the one that puts the value in a register, if that is free. */
    boolean tryPlace(int value, int home) {
        int group = groups.of(value);
        int base = home - groups.column(value);
        if (isPlaced(group) || !isShapedFor(group, base)) {
            return false;
        }
        if (groups.of(lastRefused) == group && !isFreeFor(lastRefused, base + groups.column(lastRefused))) {
            return false;
        }
        for (int member = group; member != BankValues.NONE; member = groups.nextMember(member)) {
            if (!isFreeFor(member, base + groups.column(member))) {
                lastRefused = member;
                return false;
            }
        }
        for (int register = base; register < base + groups.width(group); register++) {
            if (!file.isUsable(register)) {
                return false;
            }
        }
        for (int member = group; member != BankValues.NONE; member = groups.nextMember(member)) {
            homes[member] = base + groups.column(member);
            timetable.book(homes[member], liveness, member);
            if (hints != null && hints.keptUntil(member) != 0) {
                timetable.book(homes[member], hints.keptFrom(member), hints.keptUntil(member));
            }
        }
        isPlaced[group] = true;
        return true;
    }

    private boolean isFreeFor(int value, int register) {
        return timetable.isFree(register, liveness, value)
                && (hints == null
                        || hints.keptUntil(value) == 0
                        || timetable.isFree(register, hints.keptFrom(value), hints.keptUntil(value)));
    }
}
