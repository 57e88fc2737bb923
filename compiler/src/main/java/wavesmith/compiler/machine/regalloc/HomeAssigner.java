package wavesmith.compiler.machine.regalloc;

import org.jspecify.annotations.Nullable;

/**
 * Carries out a {@link Plan} that suits every operand as it is, which most do. Each value then spends its life at home,
 * and there is no need for an {@link Assigner} to follow what the registers hold.
 */
final class HomeAssigner {
    private static final int NONE = RegisterFile.NONE;

    private final AssignmentState state;
    private final Steps steps;
    private final int[] homes;

    private HomeAssigner(AssignmentState state) {
        this.state = state;
        this.steps = state.steps;
        this.homes = new int[steps.values.count()];
        for (int value = 1; value < homes.length; value++) {
            homes[value] = state.plan.home(steps.values.resolve(value));
        }
    }

    /** Null if some value has to leave its home, or has none. The walk is then as it was. */
    static @Nullable Assignment run(AssignmentState state) {
        if (state.plan.homeless > 0) {
            return null;
        }
        HomeAssigner assigner = new HomeAssigner(state);
        Assignment assignment = Assignment.atHome(state.steps, assigner.homes);
        for (int step = 0; step < state.steps.count(); step++) {
            if (!assigner.assign(step)) {
                state.moves.clear();
                return null;
            }
            assignment.endMovesBefore(step, state.moves.count());
            assignment.endMovesAfter(step, state.moves.count());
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
        if (state.liveness.isDead(value)) {
            return true;
        }
        int original = steps.copied(step);
        int from = original == BankValues.NONE ? MoveList.sourceOf(value) : homes[original];
        if (from == NONE || homes[value] == NONE) {
            return false;
        }
        steps.setRegister(def, homes[value]);
        state.moves.add(homes[value], from);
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
                && (width == 1 || (base & (state.file.alignment(width) - 1)) == 0)
                && (!steps.is(operand, Steps.FIXED | Steps.TIED | Steps.TIED_OR_LATE) || meetsDemands(operand, base));
    }

    private boolean meetsDemands(int operand, int base) {
        return !steps.is(operand, Steps.TIED_OR_LATE)
                && (!steps.is(operand, Steps.FIXED) || steps.fixed(operand) == base)
                && (!steps.is(operand, Steps.TIED) || homes[steps.firstValue(steps.tie(operand))] == base);
    }
}
