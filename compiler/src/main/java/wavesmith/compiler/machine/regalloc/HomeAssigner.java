package wavesmith.compiler.machine.regalloc;

import org.jspecify.annotations.Nullable;

/**
 * Carries out a {@link Plan} that suits every operand as it is, which most do. Each value then spends its life at home,
 * and there is no need for an {@link Assigner} to follow what the registers hold.
 */
final class HomeAssigner {
    private static final int NONE = RegisterFile.NONE;

    private final Walk walk;
    private final Steps steps;
    private final int[] homes;

    private HomeAssigner(Walk walk) {
        this.walk = walk;
        this.steps = walk.steps;
        this.homes = new int[steps.values.count()];
        for (int value = 1; value < homes.length; value++) {
            homes[value] = walk.plan.home(steps.values.resolve(value));
        }
    }

    /** Null if some value has to leave its home, or has none. The walk is then as it was. */
    static @Nullable Assignment run(Walk walk) {
        if (walk.plan.homeless > 0) {
            return null;
        }
        HomeAssigner assigner = new HomeAssigner(walk);
        Assignment assignment = Assignment.atHome(walk.steps, assigner.homes);
        for (int step = 0; step < walk.steps.count(); step++) {
            if (!assigner.assign(step)) {
                walk.moves.clear();
                return null;
            }
            assignment.endMovesBefore(step, walk.moves.count());
            assignment.endMovesAfter(step, walk.moves.count());
        }
        return assignment;
    }

    private boolean assign(int step) {
        byte kind = steps.kind(step);
        if (kind == Steps.COPY) {
            return copy(step);
        }
        // Any phi that is needed has a home, and gets its value on the edges.
        int end = kind == Steps.PHI ? 0 : steps.endOperand(step);
        for (int operand = steps.firstOperand(step); operand < end; operand++) {
            if (!place(operand)) {
                return false;
            }
        }
        return true;
    }

    private boolean copy(int step) {
        int def = steps.lastOperand(step);
        int value = steps.firstValue(def);
        if (walk.liveness.isDead(value)) {
            return true;
        }
        int original = steps.copied(step);
        int from = original == Values.NONE ? Moves.sourceOf(value) : homes[original];
        if (from == NONE || homes[value] == NONE) {
            return false;
        }
        steps.setRegister(def, homes[value]);
        walk.moves.add(homes[value], from);
        return true;
    }

    private boolean place(int operand) {
        int first = steps.firstValue(operand);
        int base = homes[first];
        int width = steps.width(operand);
        for (int dword = 1; dword < width; dword++) {
            if (homes[first + dword] != base + dword) {
                return false;
            }
        }
        steps.setRegister(operand, base);
        return base != NONE
                && (width == 1 || (base & (walk.file.alignment(width) - 1)) == 0)
                && (!steps.is(operand, Steps.FIXED | Steps.TIED | Steps.TIED_OR_LATE) || meetsDemands(operand, base));
    }

    private boolean meetsDemands(int operand, int base) {
        return !steps.is(operand, Steps.TIED_OR_LATE)
                && (!steps.is(operand, Steps.FIXED) || steps.fixed(operand) == base)
                && (!steps.is(operand, Steps.TIED) || homes[steps.firstValue(steps.tie(operand))] == base);
    }
}
