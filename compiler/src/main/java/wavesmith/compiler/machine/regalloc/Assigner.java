package wavesmith.compiler.machine.regalloc;

import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;

/**
 * Gives every operand its registers, block by block in dominance order, after Braun, Mallon and Hack,
 * "Preference-Guided Register Assignment". Most steps find their uses in place and the home of their def free; the
 * others go to {@link Rearrangement}.
 */
final class Assigner {
    private static final int NONE = RegisterFile.NONE;

    private final AssignmentState state;
    private final Steps steps;
    private final Occupants occupants;
    private final RegisterFile file;
    private final Rearrangement rearrangement;
    private final EarlyReloads earlyReloads;
    private final Assignment assignment;

    private Assigner(AssignmentState state) {
        this.state = state;
        this.steps = state.steps;
        this.occupants = state.occupants;
        this.file = state.file;
        this.rearrangement = new Rearrangement(state);
        this.earlyReloads = new EarlyReloads(state);
        this.assignment = Assignment.empty(steps);
    }

    /** {@code pressure} is that of each step. */
    static Assignment run(AssignmentState state, int[] pressure) {
        Assigner assigner = new Assigner(state);
        Assignment assignment = assigner.assignment;
        BlockEntry entry = new BlockEntry(state, assignment, pressure);
        for (Block block : state.steps.blocks) {
            state.block = block;
            state.step = state.steps.firstStep(block);
            state.occupants.setStep(state.step);
            entry.enter();
            for (; state.step < state.steps.endStep(block); state.step++) {
                assigner.assign(state.step);
            }
            assignment.exits[block.index()] = state.occupants.snapshot();
        }
        return assignment;
    }

    private void assign(int step) {
        occupants.setStep(step);
        byte kind = steps.kind(step);
        if (kind == Steps.COPY) {
            copy(step);
        } else if (kind != Steps.PHI) {
            settleTies(step);
            if (kind != Steps.INSTRUCTION || !assignInPlace(step)) {
                rearrangement.arrange(steps.firstOperand(step), steps.endOperand(step));
            }
            occupy(steps.firstOperand(step), steps.endOperand(step));
        }
        assignment.endMovesBefore(step, state.moves.count());
        if (kind != Steps.COPY && kind != Steps.PHI) {
            sendFixedDefsHome(step);
        }
        if (state.spills
                && kind == Steps.INSTRUCTION
                && file.bank != Bank.SCALAR
                && step + 1 < steps.endStep(state.block)) {
            earlyReloads.run();
        }
        assignment.endMovesAfter(step, state.moves.count());
    }

    private void settleTies(int step) {
        for (int use = steps.firstOperand(step); use < steps.endOperand(step); use++) {
            if (steps.is(use, Steps.TIED_OR_LATE) && !steps.is(use, Steps.LATE)) {
                boolean dies = true;
                for (int dword = 0; dword < steps.width(use); dword++) {
                    dies &= !state.survives(steps.value(use, dword));
                }
                steps.settleTie(use, dies);
            }
        }
    }

    private void copy(int step) {
        int def = steps.lastOperand(step);
        int value = steps.firstValue(def);
        if (state.liveness.isDead(value)) {
            return;
        }
        int original = steps.copied(step);
        boolean readsRegister = original != BankValues.NONE && occupants.holds(original);
        int first = readsRegister ? steps.firstOperand(step) : def;
        if (readsRegister) {
            steps.setRegister(first, occupants.registerOf(original));
        }
        if (!placeAtHome(def, first)) {
            rearrangement.arrange(first, def + 1);
        }
        int from = readsRegister
                ? steps.register(first)
                : original == BankValues.NONE ? MoveList.sourceOf(value) : state.slots.backing(original);
        state.moves.add(steps.register(def), from);
        occupy(first, def + 1);
    }

    /** Tries to do without moves. */
    private boolean assignInPlace(int step) {
        int first = steps.firstOperand(step);
        for (int operand = first; operand < steps.endOperand(step); operand++) {
            if (!(steps.is(operand, Steps.DEF)
                    ? placeAtHome(operand, first) || placeInGap(operand, step)
                    : findInPlace(operand))) {
                return false;
            }
        }
        return true;
    }

    private boolean findInPlace(int use) {
        int base = occupants.registerOf(steps.value(use, 0));
        int width = steps.width(use);
        if (base == NONE || (steps.fixed(use) != NONE && steps.fixed(use) != base)) {
            return false;
        }
        for (int dword = 1; dword < width; dword++) {
            if (occupants.registerOf(steps.value(use, dword)) != base + dword) {
                return false;
            }
        }
        steps.setRegister(use, base);
        return width == 1 || (base & (file.alignment(width) - 1)) == 0;
    }

    /** The operands from {@code first} up to the def have their registers. */
    private boolean placeAtHome(int def, int first) {
        int width = steps.width(def);
        int base = steps.fixed(def);
        if (steps.tie(def) >= 0) {
            base = steps.register(steps.tie(def));
        } else if (base == NONE) {
            base = state.plan.home(steps.firstValue(def));
        }
        if (base == NONE) {
            return false;
        }
        for (int register = base; register < base + width; register++) {
            if (!file.isUsable(register)
                    || (!occupants.isFree(register) && state.survives(occupants.valueIn(register)))) {
                return false;
            }
        }
        for (int other = first; other < def; other++) {
            if (steps.is(other, Steps.DEF | Steps.LATE)
                    && steps.register(other) < base + width
                    && base < steps.register(other) + steps.width(other)) {
                return false;
            }
        }
        steps.setRegister(def, base);
        return true;
    }

    /** Finds a register for a homeless dword that is bound to nothing. Where long-lived values fill the plan, that is most. */
    private boolean placeInGap(int def, int step) {
        int value = steps.firstValue(def);
        if (state.plan.home(value) != NONE
                || state.groups.size(state.groups.of(value)) > 1
                || def != steps.lastOperand(step)
                || steps.is(def, Steps.FIXED)
                || steps.tie(def) >= 0) {
            return false;
        }
        for (int other = steps.firstOperand(step); other < def; other++) {
            if (steps.is(other, Steps.DEF | Steps.LATE)) {
                return false;
            }
        }
        // If this frees a register, there is a gap. If not, nothing has changed.
        for (int use = steps.firstOperand(step); use < def; use++) {
            if (file.isOrdinary(steps.register(use))) {
                occupy(use, use + 1);
            }
        }
        int register = state.gapFor(value);
        steps.setRegister(def, register);
        return register != NONE;
    }

    /** Frees the registers of the uses that die, and fills those of the defs. */
    private void occupy(int first, int end) {
        for (int operand = first; operand < end; operand++) {
            boolean isDef = steps.is(operand, Steps.DEF);
            for (int dword = 0; dword < steps.width(operand); dword++) {
                int value = steps.value(operand, dword);
                if (!state.survives(value)) {
                    occupants.remove(value);
                } else if (isDef) {
                    occupants.put(steps.register(operand) + dword, value);
                    assignment.birthplaces[value] = steps.register(operand) + dword;
                }
            }
        }
    }

    /** A value that arrives in a fixed register leaves it at once if others are planned to have it. */
    private void sendFixedDefsHome(int step) {
        for (int def = steps.lastOperand(step); def >= steps.firstOperand(step) && steps.is(def, Steps.DEF); def--) {
            for (int dword = 0; steps.fixed(def) != NONE && dword < steps.width(def); dword++) {
                int value = steps.value(def, dword);
                int from = occupants.registerOf(value);
                if (from == NONE) {
                    continue;
                }
                int home = file.isUsable(from) ? state.plan.home(value) : state.findRoom(value, new boolean[file.size]);
                if (home != NONE && occupants.isFree(home) && file.isUsable(home)) {
                    state.moves.add(home, from);
                    occupants.remove(value);
                    occupants.put(home, value);
                } else if (!file.isUsable(from)) {
                    occupants.remove(value);
                }
            }
        }
    }
}
