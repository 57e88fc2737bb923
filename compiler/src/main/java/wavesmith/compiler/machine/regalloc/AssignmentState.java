package wavesmith.compiler.machine.regalloc;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;

/** Where the assignment stands in the function, with all that its parts consult there. */
final class AssignmentState {
    private static final int NONE = RegisterFile.NONE;

    /** A constant comes back in one quick instruction and is never stored, so it counts as needed this much later. */
    private static final int CONSTANT_DISCOUNT = 4;

    final Steps steps;
    final BankValues values;
    final Liveness liveness;
    final Groups groups;
    final RegisterFile file;
    final RegisterHints hints;
    final Plan plan;
    final SpillSlots slots;
    final Occupants occupants;
    /** Every move so far, in order. */
    final MoveList moves = new MoveList();

    final ParallelMove parallel;

    /** Whether the values outnumber the registers, so that the plan cannot be kept. */
    final boolean spills;

    Block block;
    int step;

    private final Liveness.Cursor cursor;
    private @Nullable NextUses nextUses;

    AssignmentState(
            Steps steps, Liveness liveness, Groups groups, RegisterHints hints, RegisterFile file, boolean spills) {
        this.spills = spills;
        this.steps = steps;
        this.values = steps.values;
        this.liveness = liveness;
        this.groups = groups;
        this.file = file;
        this.hints = hints;
        this.plan = Planner.plan(steps, liveness, groups, hints, file, spills);
        this.slots = new SpillSlots(steps, liveness, groups);
        this.occupants = new Occupants(file.size, values.count());
        this.parallel = new ParallelMove(file, slots, moves);
        this.cursor = liveness.new Cursor();
        this.block = steps.blocks.getFirst();
    }

    boolean isLiveIn(int value) {
        return cursor.isLive(value, Steps.start(steps.firstStep(block)));
    }

    /** Whether a value is needed after this step. */
    boolean survives(int value) {
        return cursor.isLive(value, Steps.afterWriting(step));
    }

    /** Where a live value can be read. */
    int locationOf(int value) {
        return occupants.holds(value) ? occupants.registerOf(value) : slots.backing(value);
    }

    /** How many steps away the next use is. */
    int distance(int value) {
        return nextUses().distance(value, block, step);
    }

    NextUses nextUses() {
        if (nextUses == null) {
            nextUses = new NextUses(steps, liveness, hints);
        }
        return nextUses;
    }

    /** How well a value can do without a register: the higher, the better. */
    int dispensability(int value) {
        return (distance(value) + 1) * (values.isConstant(value) ? CONSTANT_DISCOUNT : 1);
    }

    /** For how many positions a value could stay in a register before another wants it; the most if it is long enough. */
    int tenure(int register, int value) {
        int from = Steps.writing(step);
        int end = neededUntil(value);
        int until = plan.timetable.freeUntil(register, from, end);
        return until == end ? Integer.MAX_VALUE - (file.mustBeSaved(register) ? 1 : 0) : until - from;
    }

    /** The position up to which a value that gets a register in this step would keep it. */
    int neededUntil(int value) {
        return Math.max(cursor.liveUntil(value, Steps.start(step)), Steps.writing(step) + 1);
    }

    /** Whether a register can be had from this step up to a position, without crossing the plan or having to save it. */
    boolean isUnclaimed(int register, int end) {
        return !file.mustBeSaved(register) && plan.timetable.isFree(register, Steps.writing(step), end);
    }

    /** The lowest free register, an unclaimed one for choice; or none. */
    int gapFor(int value) {
        int from = Steps.writing(step);
        int end = neededUntil(value);
        int limit = file.limit();
        int lowest = occupants.lowestFree();
        for (int register = plan.timetable.nextFree(lowest, limit, from, from, end);
                register < limit;
                register = plan.timetable.nextFree(register + 1, limit, from, from, end)) {
            if (occupants.isFree(register) && file.isOrdinary(register) && isUnclaimed(register, end)) {
                return register;
            }
        }
        for (int register = lowest; register < limit; register++) {
            if (occupants.isFree(register) && file.isOrdinary(register)) {
                return register;
            }
        }
        return NONE;
    }

    /** The best register for a value that holds nothing and is not {@code taken}, or none. */
    int freeRegister(int value, boolean[] taken) {
        int home = plan.home(value);
        if (home != NONE && file.isUsable(home) && occupants.isFree(home) && !taken[home]) {
            return home;
        }
        int best = NONE;
        int longest = -1;
        for (int register = occupants.lowestFree();
                register < file.limit() && longest != Integer.MAX_VALUE;
                register++) {
            if (occupants.isFree(register) && !taken[register] && file.isOrdinary(register)) {
                int tenure = tenure(register, value);
                if (tenure > longest) {
                    best = register;
                    longest = tenure;
                }
            }
        }
        return best;
    }

    /**
     * A register for a value that is in none: a free one, a further one, or that of a value which can much better do
     * without. None if the value had best stay out.
     */
    int findRoom(int value, boolean[] taken) {
        int register = freeRegister(value, taken);
        if (register == NONE && file.canGrow() && !values.isConstant(value)) {
            register = mostDispensable(taken, true);
            if (register != NONE) {
                occupants.remove(occupants.valueIn(register));
            }
        }
        while (register == NONE && file.canGrow() && !values.isConstant(value)) {
            file.grow();
            register = freeRegister(value, taken);
        }
        if (register != NONE || file.canGrow()) {
            return register;
        }
        register = mostDispensable(taken, false);
        if (register == NONE || dispensability(occupants.valueIn(register)) / 2 <= dispensability(value)) {
            return NONE;
        }
        occupants.remove(occupants.valueIn(register));
        return register;
    }

    /** The register, not {@code taken}, whose value is needed last; or none. */
    int mostDispensable(boolean[] taken, boolean constantsOnly) {
        int best = NONE;
        int highest = 0;
        for (int register = 0; register < file.limit(); register++) {
            if (!occupants.isFree(register)
                    && !taken[register]
                    && file.isOrdinary(register)
                    && (!constantsOnly || values.isConstant(occupants.valueIn(register)))) {
                int dispensability = dispensability(occupants.valueIn(register));
                if (dispensability > highest) {
                    best = register;
                    highest = dispensability;
                }
            }
        }
        return best;
    }
}
