package wavesmith.compiler.machine.regalloc;

import java.util.Arrays;

/**
 * Where spilled values wait. A value is stored once, in the block that defines it, and so with exactly the lanes that define it.
 *
 * <p>Each column of a group has one slot, which spares the moves between the slots of a phi and its arguments. At the
 * end, slots that are never in use together are packed into the same <em>cells</em>.
 */
final class SpillSlots {
    private static final int PARKING = 0;
    private static final int BORROWING = 1;
    private static final int UNUSED = -1;

    /** Up to this pressure, a slot may use the gaps in another's life. That search grows with the square of the pressure. */
    private static final int MOST_FOR_TIMETABLE = 1024;

    private final Steps steps;
    private final Liveness liveness;
    private final Groups groups;
    private final boolean[] isSpilled;
    /** By group: the slot of its first column, or 0. */
    private final int[] firstSlots;

    private final boolean[] isTemporaryUsed = new boolean[2];
    private int count = 2;
    private int[] cells = {};
    private int cellCount;

    SpillSlots(Steps steps, Liveness liveness, Groups groups) {
        this.steps = steps;
        this.liveness = liveness;
        this.groups = groups;
        this.isSpilled = new boolean[steps.values.count()];
        this.firstSlots = new int[steps.values.count()];
    }

    /** The location from which a value that has no register can be had. */
    int backing(int value) {
        return steps.values.isConstant(value) ? MoveList.sourceOf(value) : slotOf(value);
    }

    /** The location of a value's slot, which from now on holds it. */
    int slotOf(int value) {
        int group = groups.of(value);
        if (firstSlots[group] == 0) {
            firstSlots[group] = count;
            count += groups.width(group);
        }
        isSpilled[value] = true;
        return MoveList.slot(firstSlots[group] + groups.column(value));
    }

    boolean hasSpills() {
        return count > isTemporaryUsed.length;
    }

    boolean isSpilled(int value) {
        return isSpilled[value];
    }

    /** Holds one value of a cycle of moves. */
    int parkingSlot() {
        isTemporaryUsed[PARKING] = true;
        return MoveList.slot(PARKING);
    }

    /** Holds the contents of a register that is needed for a moment. */
    int borrowingSlot() {
        isTemporaryUsed[BORROWING] = true;
        return MoveList.slot(BORROWING);
    }

    /** One more than the highest slot number. */
    int count() {
        return count;
    }

    /** Gives each slot a cell, and tells how many cells there are. {@code pressure} is the most values live at once. */
    int pack(int pressure) {
        cells = new int[count];
        Arrays.fill(cells, UNUSED);
        if (hasSpills()) {
            BusyTimes busy = new BusyTimes(steps, liveness, isSpilled);
            if (pressure > MOST_FOR_TIMETABLE) {
                packSpans(busy);
            } else {
                packByTimetable(busy, Math.min(count, 2 * pressure + 64));
            }
        }
        for (int slot = 0; slot < isTemporaryUsed.length; slot++) {
            if (isTemporaryUsed[slot]) {
                cells[slot] = cellCount++;
            }
        }
        return cellCount;
    }

    private void packByTimetable(BusyTimes busy, int shared) {
        Timetable timetable = new Timetable(shared, busy.moments());
        for (int value = 1; value < isSpilled.length; value++) {
            if (isSpilled[value] && cells[MoveList.number(slotOf(value))] == UNUSED) {
                pack(value, busy, timetable, shared);
            }
        }
    }

    /** Packs the group of a spilled value. */
    private void pack(int value, BusyTimes busy, Timetable timetable, int shared) {
        int group = groups.of(value);
        int lowest = Integer.MAX_VALUE;
        int highest = 0;
        for (int member = group; member != BankValues.NONE; member = groups.nextMember(member)) {
            if (isSpilled[member]) {
                lowest = Math.min(lowest, groups.column(member));
                highest = Math.max(highest, groups.column(member));
            }
        }
        int base = firstFit(value, -lowest, shared - highest, busy, timetable);
        if (base + highest < shared) {
            visit(group, base, busy, timetable, true);
        } else {
            base = Math.max(cellCount, shared) - lowest;
        }
        for (int column = lowest; column <= highest; column++) {
            cells[firstSlots[group] + column] = base + column;
        }
        cellCount = Math.max(cellCount, base + highest + 1);
    }

    /** The lowest base from {@code first} up to {@code end} at which a spilled value's group fits, or else {@code end}. */
    private int firstFit(int value, int first, int end, BusyTimes busy, Timetable timetable) {
        int column = groups.column(value);
        int from = busy.from(busy.first(value));
        int to = busy.to(busy.first(value));
        int base = first;
        for (; base < end; base++) {
            base = timetable.nextFree(base + column, end + column, from, (from + to - 1) / 2, to) - column;
            if (base == end || visit(groups.of(value), base, busy, timetable, false)) {
                break;
            }
        }
        return base;
    }

    /** Books the cells for a group's spilled members, or only tells whether they are free. */
    private boolean visit(int group, int base, BusyTimes busy, Timetable timetable, boolean books) {
        for (int member = group; member != BankValues.NONE; member = groups.nextMember(member)) {
            int cell = base + groups.column(member);
            for (int time = busy.first(member); time < busy.end(member); time++) {
                if (books) {
                    timetable.book(cell, busy.from(time), busy.to(time));
                } else if (!timetable.isFree(cell, busy.from(time), busy.to(time))) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Takes each slot as busy from its first moment to its last. */
    private void packSpans(BusyTimes busy) {
        SpanPacking spans = new SpanPacking(count);
        for (int value = 1; value < isSpilled.length; value++) {
            int first = firstSlots[groups.of(value)];
            if (isSpilled[value]) {
                spans.include(first, groups.column(value));
            }
            for (int time = busy.first(value); time < busy.end(value); time++) {
                spans.occupy(first, busy.from(time), busy.to(time));
            }
        }
        cellCount = spans.pack(cells);
    }

    /** The cell of a slot's location, once packed. */
    int cell(int location) {
        return cells[MoveList.number(location)];
    }
}
