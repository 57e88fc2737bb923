package wavesmith.compiler.machine.regalloc;

import java.util.Arrays;
import java.util.BitSet;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Refusal;
import wavesmith.isa.Operand;

/**
 * Makes room for the operands of one step, whatever is in the way. Each operand gets the cheapest <em>window</em> of
 * registers; the values that this displaces move to free registers, or else those that are needed last give up theirs;
 * and one parallel move brings it all about.
 */
final class Rearrangement {
    private static final int NONE = RegisterFile.NONE;

    // Costs, in moves.
    private static final double IMPOSSIBLE = Double.POSITIVE_INFINITY;
    /** Being at home saves later moves. */
    private static final double HOME_GAIN = 1.5;
    /** A value that is read twice must be read from one register, or it would take two slots of the constant bus. */
    private static final double SHARING_GAIN = 1000;
    /** A register that another group is planned to have soon. */
    private static final double TRESPASS = 0.5;

    private static final double EVICTION = 2;
    /** Divided by the distance to the next use. */
    private static final double URGENCY = 64;

    private final AssignmentState state;
    private final Steps steps;
    private final RegisterFile file;
    private final Occupants occupants;

    // By register.
    /** The value that the step must find there. */
    private final int[] inputs;

    private final BitSet hasInput = new BitSet();
    private final boolean[] isWritten;
    private final boolean[] isReadLate;
    private final boolean[] isTaken;
    private final double[] displacementCosts;

    private final int[] displaced;
    private final int[] displacedFrom;
    private int first;
    private int end;

    Rearrangement(AssignmentState state) {
        this.state = state;
        this.steps = state.steps;
        this.file = state.file;
        this.occupants = state.occupants;
        inputs = new int[file.size];
        isWritten = new boolean[file.size];
        isReadLate = new boolean[file.size];
        isTaken = new boolean[file.size];
        displacementCosts = new double[file.size];
        displaced = new int[file.size];
        displacedFrom = new int[file.size];
    }

    /** Gives registers to a run of operands. Afterwards the defs' registers hold no value that survives the step. */
    void arrange(int firstOperand, int endOperand) {
        first = firstOperand;
        end = endOperand;
        while (!chooseWindows(false) && !chooseWindows(true)) {
            if (file.canGrow()) {
                file.grow();
            } else if (!file.raiseCeiling()) {
                throw shortage();
            }
        }
        if (steps.kind(state.step) == Steps.CALL) {
            for (int register = 0; register < file.size; register++) {
                isWritten[register] |= !file.survivesCalls(register);
            }
        }
        gatherInputs();
        relocateSurvivors();
        state.parallel.flush(register -> occupants.isFree(register) && inputs[register] == BankValues.NONE);
    }

    private Refusal shortage() {
        int read = 0;
        int written = 0;
        for (int operand = first; operand < end; operand++) {
            if (steps.is(operand, Steps.DEF)) {
                written += steps.width(operand);
            } else {
                read += steps.width(operand);
            }
        }
        int needed = Math.max(read, written);
        String registers = file.bank == Bank.SCALAR ? " SGPRs" : " vector registers";
        return new Refusal(
                steps.node(state.step).location(),
                "the operands need " + (needed > file.capacity() ? "" : "more than ") + needed + registers
                        + " at once, but there are " + file.capacity(),
                needed > file.capacity() ? "" : "alignment, clobbers, fixed registers and early outputs take the rest");
    }

    // Choosing.

    /** With {@code packs}, each operand takes the lowest window, so that no gaps keep the others out. */
    private boolean chooseWindows(boolean packs) {
        Arrays.fill(inputs, BankValues.NONE);
        hasInput.clear();
        Arrays.fill(isWritten, false);
        Arrays.fill(isReadLate, false);
        if (steps.kind(state.step) == Steps.CLOBBER) {
            for (int clobber : steps.node(state.step).detail(Bindings.class).clobbers()) {
                if (Operand.kind(clobber) == file.kind) {
                    Arrays.fill(
                            isWritten, Operand.number(clobber), Operand.number(clobber) + Operand.width(clobber), true);
                }
            }
        }
        for (int operand = first; operand < end; operand++) {
            steps.setRegister(operand, NONE);
            if (steps.fixed(operand) != NONE) {
                refuseSharedOutput(operand);
                claim(operand, steps.fixed(operand));
            }
        }
        for (int operand = nextToChoose(); operand >= 0; operand = nextToChoose()) {
            int base = packs ? lowestWindow(operand) : cheapestWindow(operand);
            if (base == NONE) {
                return false;
            }
            claim(operand, base);
        }
        return true;
    }

    private void refuseSharedOutput(int def) {
        for (int other = def - 1; other >= first && steps.is(other, Steps.DEF); other--) {
            if (steps.fixed(other) != NONE
                    && steps.fixed(other) < steps.fixed(def) + steps.width(def)
                    && steps.fixed(def) < steps.fixed(other) + steps.width(other)) {
                throw new Refusal(steps.node(state.step).location(), "two outputs ask for the same register");
            }
        }
    }

    /** Uses before defs, and the widest first. A tied def gets its registers with its use. */
    private int nextToChoose() {
        int next = -1;
        for (int operand = first; operand < end; operand++) {
            if (steps.register(operand) != NONE) {
                continue;
            }
            if (next >= 0 && steps.is(operand, Steps.DEF) && !steps.is(next, Steps.DEF)) {
                break;
            }
            if (next < 0 || steps.width(operand) > steps.width(next)) {
                next = operand;
            }
        }
        return next;
    }

    private void claim(int operand, int base) {
        steps.setRegister(operand, base);
        for (int dword = 0; dword < steps.width(operand); dword++) {
            if (steps.is(operand, Steps.DEF)) {
                isWritten[base + dword] = true;
                continue;
            }
            int value = steps.value(operand, dword);
            if (inputs[base + dword] != BankValues.NONE && inputs[base + dword] != value) {
                throw new Refusal(steps.node(state.step).location(), "two inputs ask for the same register");
            }
            inputs[base + dword] = value;
            hasInput.set(base + dword);
            isReadLate[base + dword] |= steps.is(operand, Steps.LATE);
        }
        if (steps.is(operand, Steps.TIED)) {
            claim(steps.tie(operand), base);
        }
    }

    private int lowestWindow(int operand) {
        int width = steps.width(operand);
        for (int base = 0; base + width <= file.limit(); base += file.alignment(width)) {
            if (isOrdinary(base, width) && isPossible(operand, base)) {
                return base;
            }
        }
        return NONE;
    }

    private int cheapestWindow(int operand) {
        int width = steps.width(operand);
        int shared = sharedWindow(operand);
        if (shared != NONE) {
            return shared;
        }
        boolean isCrowded = priceDisplacements(width, steps.is(operand, Steps.DEF));
        int owner = steps.value(steps.is(operand, Steps.TIED) ? steps.tie(operand) : operand, 0);
        if (steps.is(operand, Steps.DEF)) {
            reconsiderHome(owner, width);
        }
        int home = state.plan.home(owner);
        boolean hasCompany = state.groups.size(state.groups.of(owner)) > width;
        int best = NONE;
        double lowest = IMPOSSIBLE;
        if (home != NONE && file.isUsable(home) && file.isUsable(home + width - 1) && isPossible(operand, home)) {
            if (steps.is(operand, Steps.DEF | Steps.TIED) && !state.spills && holdsOnlyGuests(home, width)) {
                return home;
            }
            best = home;
            lowest = cost(operand, home) - (hasCompany ? HOME_GAIN * width : 0);
        }
        int other = cheaperWindow(operand, lowest, isCrowded ? NONE : state.neededUntil(owner));
        best = other == NONE ? best : other;
        if (best != NONE && best != home && (width > 1 || (home == NONE && hasCompany))) {
            state.plan.moveHome(owner, best);
        }
        return best;
    }

    /** The cheapest window that costs less than a limit, or none. Unless {@code end} is none, the plan is respected up to it. */
    private int cheaperWindow(int operand, double limit, int end) {
        int width = steps.width(operand);
        boolean isLoneDef = width == 1 && steps.is(operand, Steps.DEF);
        double leastCost = leastCost(operand);
        double lowest = limit;
        int best = NONE;
        for (int base = 0, last = file.limit() - width, stride = file.alignment(width); base <= last; base += stride) {
            if (leastCost + displacementCosts[base] >= lowest) {
                continue;
            }
            double cost = isLoneDef ? displacementCosts[base] : cost(operand, base);
            if (cost < lowest && end != NONE && !state.isUnclaimed(base, end)) {
                cost += TRESPASS;
            }
            if (cost < lowest && isOrdinary(base, width) && isPossible(operand, base)) {
                best = base;
                lowest = cost;
            }
        }
        return best;
    }

    /** Guests must give way, or the owner would become a guest elsewhere, and so on without end. */
    private boolean holdsOnlyGuests(int base, int width) {
        for (int register = base; register < base + width; register++) {
            if (displacementCosts[register] != 0 && state.plan.home(occupants.valueIn(register)) == register) {
                return false;
            }
        }
        return true;
    }

    /** Where a use can be read without a move: from another operand's window, or from where it lies. */
    private int sharedWindow(int use) {
        if (steps.is(use, Steps.DEF | Steps.TIED)) {
            return NONE;
        }
        int value = steps.value(use, 0);
        for (int other = first; other < end && !steps.is(other, Steps.DEF); other++) {
            if (steps.register(other) != NONE && steps.value(other, 0) == value && liesIn(use, steps.register(other))) {
                return steps.register(other);
            }
        }
        return occupants.holds(value) && liesIn(use, occupants.registerOf(value)) ? occupants.registerOf(value) : NONE;
    }

    private boolean liesIn(int use, int base) {
        int width = steps.width(use);
        if (base % file.alignment(width) != 0 || base + width > file.size) {
            return false;
        }
        for (int dword = 0; dword < width; dword++) {
            int value = steps.value(use, dword);
            boolean isThere = inputs[base + dword] == value || occupants.valueIn(base + dword) == value;
            if (!isThere || !file.isUsable(base + dword)) {
                return false;
            }
        }
        return isPossible(use, base);
    }

    /** The first member of a group to arrive chooses for them all, if the plan has no home or others have taken it. */
    private void reconsiderHome(int value, int defWidth) {
        Groups groups = state.groups;
        int group = groups.of(value);
        int width = groups.width(group);
        if (width == defWidth || width > file.limit()) {
            return;
        }
        for (int register = 0; register < occupants.top(); register++) {
            int occupant = occupants.valueIn(register);
            if (occupant != BankValues.NONE && groups.of(occupant) == group && state.plan.home(occupant) == register) {
                return;
            }
        }
        int home = state.plan.home(value);
        int planned = home == NONE ? NONE : home - groups.column(value);
        double lowest = IMPOSSIBLE;
        int best = NONE;
        for (int base = groups.lowestBase(group); base + width <= file.limit(); base += groups.alignment(group)) {
            double cost = base == planned ? -HOME_GAIN * width : 0;
            for (int register = base; register < base + width; register++) {
                cost += displacementCosts[register];
            }
            if (cost < lowest && isOrdinary(base, width)) {
                best = base;
                lowest = cost;
            }
        }
        if (best != NONE) {
            state.plan.moveHome(value, best + groups.column(value));
        }
    }

    /** Tells whether there are too few free registers, so that some value must lose its own. */
    private boolean priceDisplacements(int needed, boolean isForDef) {
        for (int register = 0; register < occupants.top(); register++) {
            displacementCosts[register] = occupants.isFree(register) ? 0 : 1;
        }
        // A value that dies here is an operand: in the way of another use, but not of a def.
        for (int register = nextInput(0); isForDef && register >= 0; register = nextInput(register + 1)) {
            if (occupants.holds(inputs[register]) && !state.survives(inputs[register])) {
                displacementCosts[occupants.registerOf(inputs[register])] = 0;
            }
        }
        int free = 0;
        for (int register = 0; register < file.size && free < needed; register++) {
            boolean isClaimed =
                    isWritten[register] || (isForDef ? isReadLate[register] : inputs[register] != BankValues.NONE);
            free += displacementCosts[register] == 0 && file.isOrdinary(register) && !isClaimed ? 1 : 0;
        }
        if (free >= needed) {
            return false;
        }
        for (int register = 0; register < file.limit(); register++) {
            if (displacementCosts[register] != 0
                    && file.canGrow()
                    && !state.values.isConstant(occupants.valueIn(register))) {
                displacementCosts[register] = EVICTION + URGENCY;
            } else if (displacementCosts[register] != 0) {
                displacementCosts[register] =
                        EVICTION + URGENCY / (8 + state.dispensability(occupants.valueIn(register)));
            }
        }
        return true;
    }

    /** What any window costs on top of displacing its first register's value; no bound if a part may be in place. */
    private double leastCost(int operand) {
        if (steps.is(operand, Steps.DEF)) {
            return 0;
        }
        for (int dword = 0; dword < steps.width(operand); dword++) {
            int value = steps.value(operand, dword);
            if (occupants.holds(value) || isInput(value)) {
                return -IMPOSSIBLE;
            }
        }
        return steps.width(operand);
    }

    private boolean isInput(int value) {
        for (int register = nextInput(0); register >= 0; register = nextInput(register + 1)) {
            if (inputs[register] == value) {
                return true;
            }
        }
        return false;
    }

    private int nextInput(int from) {
        return hasInput.nextSetBit(from);
    }

    private double cost(int operand, int base) {
        boolean isDef = steps.is(operand, Steps.DEF);
        double cost = 0;
        for (int dword = 0; dword < steps.width(operand); dword++) {
            int register = base + dword;
            int value = steps.value(operand, dword);
            if (isDef) {
                cost += displacementCosts[register];
            } else if (steps.is(operand, Steps.TIED)) {
                boolean isThere = occupants.valueIn(register) == value;
                cost += isThere && !state.survives(value) ? 0 : displacementCosts[register] + (isThere ? 0 : 1);
            } else if (inputs[register] == value) {
                cost -= SHARING_GAIN;
            } else if (occupants.valueIn(register) != value) {
                cost += 1 + displacementCosts[register];
            }
        }
        return cost;
    }

    private boolean isOrdinary(int base, int width) {
        for (int register = base; register < base + width; register++) {
            if (!file.isOrdinary(register)) {
                return false;
            }
        }
        return true;
    }

    private boolean isPossible(int operand, int base) {
        boolean writes = steps.is(operand, Steps.DEF | Steps.TIED);
        for (int dword = 0; dword < steps.width(operand); dword++) {
            int register = base + dword;
            boolean holdsOther = inputs[register] != BankValues.NONE && inputs[register] != steps.value(operand, dword);
            if ((writes && (isWritten[register] || isReadLate[register]))
                    || (steps.is(operand, Steps.LATE) && isWritten[register])
                    || (!steps.is(operand, Steps.DEF) && holdsOther)) {
                return false;
            }
        }
        return base % file.alignment(steps.width(operand)) == 0;
    }

    // Moving.

    private void gatherInputs() {
        System.arraycopy(isWritten, 0, isTaken, 0, file.size);
        for (int register = nextInput(0); register >= 0; register = nextInput(register + 1)) {
            isTaken[register] = true;
            state.parallel.add(register, state.locationOf(inputs[register]));
        }
    }

    private void relocateSurvivors() {
        for (int register = nextInput(0); register >= 0; register = nextInput(register + 1)) {
            if (!state.survives(inputs[register])) {
                occupants.remove(inputs[register]);
            }
        }
        int count = 0;
        for (int register = 0; register < occupants.top(); register++) {
            if (isTaken[register] && !occupants.isFree(register)) {
                int value = occupants.valueIn(register);
                if (isWritten[register] || inputs[register] != value) {
                    occupants.remove(value);
                    displaced[count] = value;
                    displacedFrom[count++] = register;
                }
            }
        }
        adoptInputs();
        for (int i = 0; i < count; i++) {
            int value = displaced[i];
            if (occupants.holds(value) || (state.hints.isDisposable(value) && state.plan.home(value) == NONE)) {
                continue;
            }
            int width = displacedTuple(i, count);
            int base = width > 1 ? freeWindow(value, width) : NONE;
            if (base == NONE) {
                width = 1;
                base = state.findRoom(value, isTaken);
            }
            for (int dword = 0; base != NONE && dword < width; dword++) {
                occupants.put(base + dword, displaced[i + dword]);
                isTaken[base + dword] = true;
                state.parallel.add(base + dword, displacedFrom[i + dword]);
            }
        }
    }

    /** How many of the displaced values, from one on, are neighbours in a group and should stay so. */
    private int displacedTuple(int start, int count) {
        Groups groups = state.groups;
        int value = displaced[start];
        int width = 1;
        while (start + width < count
                && !occupants.holds(displaced[start + width])
                && groups.of(displaced[start + width]) == groups.of(value)
                && groups.column(displaced[start + width]) == groups.column(value) + width) {
            width++;
        }
        return width;
    }

    /** The free registers for a tuple that it could keep the longest, or none. */
    private int freeWindow(int value, int width) {
        int best = NONE;
        int longest = -1;
        for (int base = 0; base + width <= file.limit(); base += file.alignment(width)) {
            int tenure = Integer.MAX_VALUE;
            for (int register = base; register < base + width && tenure > longest; register++) {
                boolean isFree = occupants.isFree(register) && !isTaken[register] && file.isOrdinary(register);
                tenure = isFree ? Math.min(tenure, state.tenure(register, value)) : -1;
            }
            if (tenure > longest) {
                best = base;
                longest = tenure;
            }
        }
        return best;
    }

    /** A value that was brought to an operand's window stays there, unless it is better off where it came from. */
    private void adoptInputs() {
        for (int register = nextInput(0); register >= 0; register = nextInput(register + 1)) {
            int value = inputs[register];
            if (isWritten[register] || !file.isUsable(register) || !state.survives(value)) {
                continue;
            }
            if (!occupants.holds(value) || (state.plan.home(value) == register && occupants.isFree(register))) {
                occupants.remove(value);
                occupants.put(register, value);
            }
        }
    }
}
