package wavesmith.compiler.machine.regalloc;

/**
 * Reloads the values of the next few steps together, so that one wait serves them all. It takes only registers that
 * cost no further store: free ones, and those of values that are in their slots already and are needed much later.
 */
final class EarlyReloads {
    private static final int STEPS_AHEAD = 24;
    private static final int MOST_DWORDS = 16;

    private final AssignmentState state;
    private final Steps steps;
    private final Occupants occupants;

    EarlyReloads(AssignmentState state) {
        this.state = state;
        this.steps = state.steps;
        this.occupants = state.occupants;
    }

    /** Runs after a step that is not the last of its block, and acts if the next one would have to reload. */
    void run() {
        int end = Math.min(state.step + 1 + STEPS_AHEAD, steps.endStep(state.block));
        int loaded = 0;
        for (int step = state.step + 1; step < end && loaded < MOST_DWORDS; step++) {
            if (steps.kind(step) != Steps.INSTRUCTION) {
                continue;
            }
            for (int use = steps.firstOperand(step); use < steps.endOperand(step); use++) {
                if (isWhollySpilled(use)) {
                    if (!reload(use)) {
                        return;
                    }
                    loaded += steps.width(use);
                }
            }
            if (loaded == 0) {
                return;
            }
        }
    }

    private boolean isWhollySpilled(int use) {
        if (steps.is(use, Steps.DEF | Steps.TIED | Steps.TIED_OR_LATE) || steps.fixed(use) != RegisterFile.NONE) {
            return false;
        }
        for (int dword = 0; dword < steps.width(use); dword++) {
            int value = steps.value(use, dword);
            if (occupants.holds(value)
                    || state.values.definition(value) > state.step
                    || state.values.isConstant(value)) {
                return false;
            }
        }
        return true;
    }

    private boolean reload(int use) {
        int width = steps.width(use);
        int base = window(width, state.plan.home(steps.value(use, 0)));
        for (int dword = 0; base != RegisterFile.NONE && dword < width; dword++) {
            int value = steps.value(use, dword);
            occupants.remove(occupants.valueIn(base + dword));
            occupants.put(base + dword, value);
            state.moves.add(base + dword, state.slots.slotOf(value));
        }
        return base != RegisterFile.NONE;
    }

    /** The registers whose values are needed last, and among equals the home. */
    private int window(int width, int home) {
        RegisterFile file = state.file;
        int best = RegisterFile.NONE;
        int latest = 4 * STEPS_AHEAD;
        for (int base = 0; base + width <= file.limit(); base += file.alignment(width)) {
            int needed = Integer.MAX_VALUE;
            for (int register = base; register < base + width && needed >= latest; register++) {
                int occupant = occupants.valueIn(register);
                if (!file.isOrdinary(register) || (occupant != BankValues.NONE && !state.slots.isSpilled(occupant))) {
                    needed = 0;
                } else if (occupant != BankValues.NONE) {
                    needed = Math.min(needed, state.distance(occupant));
                }
            }
            if (needed > latest || (needed == latest && base == home)) {
                best = base;
                latest = needed;
            }
        }
        return best;
    }
}
