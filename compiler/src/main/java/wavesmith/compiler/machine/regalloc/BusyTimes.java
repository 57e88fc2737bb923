package wavesmith.compiler.machine.regalloc;

import wavesmith.compiler.analysis.Ints;
import wavesmith.compiler.ir.Block;

/**
 * When the slots of spilled values are in use. Time is counted in <em>moments</em>, the positions at which any such use starts
 * or ends, which in a long function are far fewer than all positions.
 */
final class BusyTimes {
    /** A value's times are those from its entry here up to the next value's. */
    private final int[] firstTimes;
    /** The position at which each time starts, and that at which it ends. */
    private final Ints bounds = new Ints(64);
    /** A bit for each position that is a moment. */
    private final long[] isMoment;
    /** For each word of those bits, how many moments come before it. */
    private final int[] momentsBefore;

    BusyTimes(Steps steps, Liveness liveness, boolean[] isSpilled) {
        firstTimes = new int[isSpilled.length + 1];
        isMoment = new long[Steps.start(steps.count()) / Long.SIZE + 1];
        for (int value = 1; value < isSpilled.length; value++) {
            if (isSpilled[value]) {
                addTimes(value, steps, liveness);
            }
            firstTimes[value + 1] = bounds.size() / 2;
        }
        momentsBefore = new int[isMoment.length + 1];
        for (int word = 0; word < isMoment.length; word++) {
            momentsBefore[word + 1] = momentsBefore[word] + Long.bitCount(isMoment[word]);
        }
    }

    private void addTimes(int value, Steps steps, Liveness liveness) {
        for (int segment = liveness.first(value); segment != Liveness.END; segment = liveness.next(segment)) {
            addBound(liveness.start(segment));
            addBound(liveness.end(segment));
        }
        int step = steps.values.definition(value);
        if (steps.kind(step) == Steps.PHI) {
            // A phi's slot is written on the edges, while all that leaves the predecessors is still needed.
            for (Block predecessor : steps.node(step).block().predecessors()) {
                addBound(Steps.start(steps.endStep(predecessor)) - 1);
                addBound(Steps.start(steps.endStep(predecessor)));
            }
        }
    }

    private void addBound(int position) {
        bounds.add(position);
        isMoment[position >> 6] |= 1L << position;
    }

    int moments() {
        return momentsBefore[isMoment.length];
    }

    int first(int value) {
        return firstTimes[value];
    }

    int end(int value) {
        return firstTimes[value + 1];
    }

    int from(int time) {
        return momentAt(bounds.get(2 * time));
    }

    int to(int time) {
        return momentAt(bounds.get(2 * time + 1));
    }

    private int momentAt(int position) {
        return momentsBefore[position >> 6] + Long.bitCount(isMoment[position >> 6] & ((1L << position) - 1));
    }
}
