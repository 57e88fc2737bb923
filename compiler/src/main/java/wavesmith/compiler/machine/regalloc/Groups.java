package wavesmith.compiler.machine.regalloc;

import java.util.HashMap;
import java.util.Map;

/**
 * Sets of values that want to lie at fixed distances from each other: the dwords of a tuple, and whatever is coalesced
 * with them. Each value has a <em>column</em> in its group. Values in one column are never live together unless they are
 * equal, as in Boissinot and others, "Revisiting Out-of-SSA Translation". A group is known by one of its members.
 */
final class Groups {
    /** A group with more members keeps their ranges in order. Comparing all pairs would take quadratic time. */
    private static final int MOST_MEMBERS_COMPARED = 128;

    /** By how much tuples that overlap in part may make a group wider than the widest of them. */
    private static final int OVERHANG = 2;

    private final BankValues values;
    private final Liveness liveness;

    // By value.
    private final int[] groups;
    private final int[] columns;
    private final int[] nextMembers;

    // By group.
    private final int[] sizes;
    private final int[] lowestColumns;
    private final int[] widths;
    private final int[] widestTuples;
    private final int[] alignments;
    private final int[] alignedColumns;
    private final int[] starts;
    private final int[] ends;
    private final Map<Integer, ColumnRanges> largeGroups = new HashMap<>();

    /** Starts with one group for each value. */
    Groups(BankValues values, Liveness liveness) {
        this.values = values;
        this.liveness = liveness;
        int count = values.count();
        groups = new int[count];
        columns = new int[count];
        nextMembers = new int[count];
        sizes = new int[count];
        lowestColumns = new int[count];
        widths = new int[count];
        widestTuples = new int[count];
        alignments = new int[count];
        alignedColumns = new int[count];
        starts = new int[count];
        ends = new int[count];
        for (int value = 1; value < count; value++) {
            groups[value] = value;
            sizes[value] = widths[value] = widestTuples[value] = alignments[value] = 1;
            starts[value] = liveness.isDead(value) ? Integer.MAX_VALUE : liveness.start(liveness.first(value));
            ends[value] = liveness.lastEnd(value);
        }
    }

    /** Joins the dwords of one node, which are still on their own. */
    void addTuple(int first, int width, int alignment) {
        for (int i = 1; i < width; i++) {
            absorb(first, first + i, i);
        }
        widestTuples[first] = width;
        alignments[first] = alignment;
    }

    /** Puts two values in one column if nothing speaks against it. */
    void merge(int first, int second) {
        boolean firstIsLarger = sizes[groups[first]] >= sizes[groups[second]];
        int stays = firstIsLarger ? first : second;
        int joins = firstIsLarger ? second : first;
        int large = groups[stays];
        int small = groups[joins];
        int shift = columns[stays] - columns[joins];
        if (large != small && hasShapeFor(large, small, shift) && !interfere(large, small, shift)) {
            absorb(large, small, shift);
        }
    }

    private boolean hasShapeFor(int large, int small, int shift) {
        int weaker = Math.min(alignments[large], alignments[small]);
        int widest = Math.max(widestTuples[large], widestTuples[small]);
        return ((alignedColumns[small] + shift - alignedColumns[large]) & (weaker - 1)) == 0
                && mergedWidth(large, small, shift) <= widest + OVERHANG;
    }

    private int mergedWidth(int large, int small, int shift) {
        int low = lowestColumns[small] + shift;
        return Math.max(lowestColumns[large] + widths[large], low + widths[small])
                - Math.min(lowestColumns[large], low);
    }

    private boolean interfere(int large, int small, int shift) {
        if (ends[large] <= starts[small] || ends[small] <= starts[large]) {
            return false;
        }
        ColumnRanges ranges = sizes[large] > MOST_MEMBERS_COMPARED ? rangesOf(large) : null;
        for (int member = small; member != BankValues.NONE; member = nextMembers[member]) {
            int column = columns[member] + shift;
            if (ranges != null ? ranges.interfere(member, column) : meetsMember(member, column, large)) {
                return true;
            }
        }
        return false;
    }

    private boolean meetsMember(int value, int column, int group) {
        for (int member = group; member != BankValues.NONE; member = nextMembers[member]) {
            if (columns[member] == column && !values.areEqual(value, member) && liveness.overlap(value, member)) {
                return true;
            }
        }
        return false;
    }

    private ColumnRanges rangesOf(int group) {
        ColumnRanges ranges = largeGroups.get(group);
        if (ranges == null) {
            ranges = new ColumnRanges(values, liveness);
            largeGroups.put(group, ranges);
            for (int member = group; member != BankValues.NONE; member = nextMembers[member]) {
                ranges.add(member, columns[member]);
            }
        }
        return ranges;
    }

    private void absorb(int large, int small, int shift) {
        ColumnRanges ranges = sizes[large] > MOST_MEMBERS_COMPARED ? largeGroups.get(large) : null;
        int last = small;
        for (int member = small; member != BankValues.NONE; member = nextMembers[member]) {
            groups[member] = large;
            columns[member] += shift;
            if (ranges != null) {
                ranges.add(member, columns[member]);
            }
            last = member;
        }
        if (sizes[small] > MOST_MEMBERS_COMPARED) {
            largeGroups.remove(small);
        }
        nextMembers[last] = nextMembers[large];
        nextMembers[large] = small;
        sizes[large] += sizes[small];
        widths[large] = mergedWidth(large, small, shift);
        lowestColumns[large] = Math.min(lowestColumns[large], lowestColumns[small] + shift);
        widestTuples[large] = Math.max(widestTuples[large], widestTuples[small]);
        if (alignments[small] > alignments[large]) {
            alignments[large] = alignments[small];
            alignedColumns[large] = alignedColumns[small] + shift;
        }
        starts[large] = Math.min(starts[large], starts[small]);
        ends[large] = Math.max(ends[large], ends[small]);
    }

    /** The group of a value, which is also its first member. */
    int of(int value) {
        return groups[value];
    }

    /** None after the last. */
    int nextMember(int value) {
        return nextMembers[value];
    }

    /** Counted from 0. */
    int column(int value) {
        return columns[value] - lowestColumns[groups[value]];
    }

    boolean shareColumn(int first, int second) {
        return groups[first] == groups[second] && columns[first] == columns[second];
    }

    /** Whether a value is a constant that nothing is coalesced with, and so can do without a home. */
    boolean isLoneConstant(int value) {
        return values.isConstant(value) && sizes[groups[value]] == 1;
    }

    int size(int group) {
        return sizes[group];
    }

    int width(int group) {
        return widths[group];
    }

    int alignment(int group) {
        return alignments[group];
    }

    /** The lowest register at which the group can start; the others follow in steps of its alignment. */
    int lowestBase(int group) {
        return (lowestColumns[group] - alignedColumns[group]) & (alignments[group] - 1);
    }

    /** The positions from the first at which a member is live to the last. */
    int lifetime(int group) {
        return ends[group] - starts[group];
    }
}
