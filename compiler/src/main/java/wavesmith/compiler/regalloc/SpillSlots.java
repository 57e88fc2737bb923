package wavesmith.compiler.regalloc;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;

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
        return steps.values.isConstant(value) ? Moves.sourceOf(value) : slotOf(value);
    }

    /** The location of a value's slot, which from now on holds it. */
    int slotOf(int value) {
        int group = groups.of(value);
        if (firstSlots[group] == 0) {
            firstSlots[group] = count;
            count += groups.width(group);
        }
        isSpilled[value] = true;
        return Moves.slot(firstSlots[group] + groups.column(value));
    }

    boolean isSpilled(int value) {
        return isSpilled[value];
    }

    /** Holds one value of a cycle of moves. */
    int parkingSlot() {
        isTemporaryUsed[PARKING] = true;
        return Moves.slot(PARKING);
    }

    /** Holds the contents of a register that is needed for a moment. */
    int borrowingSlot() {
        isTemporaryUsed[BORROWING] = true;
        return Moves.slot(BORROWING);
    }

    /** One more than the highest slot number. */
    int count() {
        return count;
    }

    /** Gives each slot a cell, and tells how many cells there are. {@code pressure} is the most values live at once. */
    int pack(int pressure) {
        cells = new int[count];
        Arrays.fill(cells, UNUSED);
        if (count > 2 && pressure > MOST_FOR_TIMETABLE) {
            packSpans();
        } else if (count > 2) {
            int shared = Math.min(count, 2 * pressure + 64);
            Timetable timetable = new Timetable(shared, Steps.start(steps.count()));
            for (int value = 1; value < isSpilled.length; value++) {
                if (isSpilled[value] && cells[Moves.number(slotOf(value))] == UNUSED) {
                    pack(groups.of(value), timetable, shared);
                }
            }
        }
        for (int slot = 0; slot < isTemporaryUsed.length; slot++) {
            if (isTemporaryUsed[slot]) {
                cells[slot] = cellCount++;
            }
        }
        return cellCount;
    }

    private void pack(int group, Timetable timetable, int shared) {
        int lowest = Integer.MAX_VALUE;
        int highest = 0;
        int sample = group;
        for (int member = group; member != Values.NONE; member = groups.nextMember(member)) {
            if (isSpilled[member]) {
                lowest = Math.min(lowest, groups.column(member));
                highest = Math.max(highest, groups.column(member));
                sample = member;
            }
        }
        int base = firstFit(group, sample, -lowest, shared - highest, timetable);
        if (base + highest < shared) {
            visit(group, base, timetable, true);
        } else {
            base = Math.max(cellCount, shared) - lowest;
        }
        for (int column = lowest; column <= highest; column++) {
            cells[firstSlots[group] + column] = base + column;
        }
        cellCount = Math.max(cellCount, base + highest + 1);
    }

    /** The lowest base from {@code first} up to {@code end} at which a group fits, or else {@code end}. One spilled member rules most out. */
    private int firstFit(int group, int sample, int first, int end, Timetable timetable) {
        int column = groups.column(sample);
        int from = liveness.start(liveness.first(sample));
        int to = liveness.end(liveness.first(sample));
        int base = first;
        for (; base < end; base++) {
            base = timetable.nextFree(base + column, end + column, from, (from + to - 1) / 2, to) - column;
            if (base == end || visit(group, base, timetable, false)) {
                break;
            }
        }
        return base;
    }

    /** Books the cells for a group's spilled members, or only tells whether they are free. */
    private boolean visit(int group, int base, Timetable timetable, boolean books) {
        for (int member = group; member != Values.NONE; member = groups.nextMember(member)) {
            if (!isSpilled[member]) {
                continue;
            }
            int cell = base + groups.column(member);
            if (books) {
                timetable.book(cell, liveness, member);
            } else if (!timetable.isFree(cell, liveness, member)) {
                return false;
            }
            // A phi's slot is written on the edges, while all that leaves the predecessors is still needed.
            Block join = blockOfPhi(member);
            for (int i = 0; join != null && i < join.predecessors().size(); i++) {
                int end = Steps.start(steps.endStep(join.predecessor(i)));
                if (books) {
                    timetable.book(cell, end - 1, end);
                } else if (!timetable.isFree(cell, end - 1, end)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Takes each slot as busy from its first position to its last. */
    private void packSpans() {
        SpanPacking spans = new SpanPacking(count);
        for (int value = 1; value < isSpilled.length; value++) {
            if (!isSpilled[value]) {
                continue;
            }
            int first = firstSlots[groups.of(value)];
            spans.include(first, groups.column(value));
            for (int segment = liveness.first(value); segment != Liveness.END; segment = liveness.next(segment)) {
                spans.occupy(first, liveness.start(segment), liveness.end(segment));
            }
            Block join = blockOfPhi(value);
            for (int i = 0; join != null && i < join.predecessors().size(); i++) {
                int end = Steps.start(steps.endStep(join.predecessor(i)));
                spans.occupy(first, end - 1, end);
            }
        }
        cellCount = spans.pack(cells);
    }

    private @Nullable Block blockOfPhi(int value) {
        int step = steps.values.definition(value);
        return steps.kind(step) == Steps.PHI ? steps.node(step).block() : null;
    }

    /** The cell of a slot's location, once packed. */
    int cell(int location) {
        return cells[Moves.number(location)];
    }
}
