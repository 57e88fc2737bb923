package wavesmith.compiler.machine.schedule;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;
import wavesmith.isa.Target;

/**
 * Orders a block by running it on the machine model. In each cycle it issues the unit with the earliest {@link Deadlines
 * deadline} whose operands have arrived, whose pipe is free and that gets {@link Admission}. The <em>cursor</em> is the
 * first place of the base order whose unit has not gone; that unit needs no admission.
 */
final class ListScheduler {
    private static final int NONE = -1;
    private static final int GONE = -1;

    // These bound the work for each unit.
    private static final int RANKS_AHEAD = 256;
    private static final int MOST_PASSED_OVER = 16;
    private static final int PLACES_RECALLED = 256;

    private final DependenceGraph graph;
    private final Timings timings;
    private final Deadlines deadlines;
    private final Admission admission;
    private final @Nullable Pipelines pipelines;
    private final int[] base;

    // By unit.
    private final int[] places;
    /** How many predecessors have not gone. */
    private final int[] blockers;

    private final int[] earliestCycles;
    private final int[] earliestSlots;

    // A unit without blockers waits for a cycle, is parked until the cursor reaches a place, or is in a set of ranks.
    private final TimeQueue inFlight = new TimeQueue();
    private final int[] firstParked;
    private final int[] nextParked;
    private final long[] ready;
    private final long[] readyProducts;

    /** By {@link Run}: the ranks that would not end it. Empty where runs do not matter. */
    private final long[][] runRanks;

    private WaveClock clock;
    private int cursor;
    /** No unit of a lower rank is left. */
    private int firstRank;

    private int tail;

    ListScheduler(DependenceGraph graph, Orders orders, @Nullable Pipelines pipelines, Target target) {
        this.graph = graph;
        this.pipelines = pipelines;
        timings = new Timings(graph, target);
        deadlines = new Deadlines(graph, timings);
        admission = new Admission(graph, orders, timings);
        clock = new WaveClock(graph, timings);
        base = orders.units;
        int units = graph.units();
        places = new int[units];
        blockers = new int[units];
        earliestCycles = new int[units];
        earliestSlots = new int[units];
        firstParked = new int[units];
        nextParked = new int[units];
        ready = new long[units / Long.SIZE + 1];
        readyProducts = new long[ready.length];
        runRanks = new long[timings.model.vectorDrain() > 0 ? Run.values().length : 0][ready.length];
    }

    /** Must come once before a block is scheduled, when its base order is final. */
    void prepare(Block block) {
        timings.add(block);
        deadlines.add(block, base);
        for (int place = graph.head(block) + 1, end = graph.tail(block); place < end; place++) {
            int unit = base[place];
            places[unit] = place;
            UnitKind kind = graph.kind(unit);
            int rank = deadlines.rank(unit);
            for (int run = 0; run < runRanks.length; run++) {
                runRanks[run][rank >> 6] |= kind == UnitKind.FREE || kind.run.ordinal() == run ? 1L << rank : 0;
            }
        }
    }

    /** Writes the block's part of an order that stays within a limit of registers, as far as the base order does. */
    Estimate schedule(Block block, long limit, int[] order) {
        int filled = graph.head(block);
        order[filled] = filled;
        start(block, limit);
        while (cursor < tail) {
            while (inFlight.firstCycle() <= clock.cycle()) {
                makeReady(inFlight.takeFirst());
            }
            int unit = choose();
            if (unit != NONE) {
                order[++filled] = unit;
                issue(unit);
                advance();
            } else if (clock.isMatrixUnitFree() && admission.endBatching(cursor)) {
                unpark(cursor + 1, Math.min(tail, cursor + PLACES_RECALLED));
            } else {
                clock.stall(inFlight.firstCycle(), admission.hasStarved());
            }
        }
        order[tail] = tail;
        return clock.estimate();
    }

    private void start(Block block, long limit) {
        cursor = graph.head(block) + 1;
        firstRank = cursor;
        tail = graph.tail(block);
        clock = new WaveClock(graph, timings);
        admission.start(block, limit);
        for (int unit = cursor; unit < tail; unit++) {
            earliestCycles[unit] = 0;
            earliestSlots[unit] = 0;
            blockers[unit] = graph.endEdge(unit) - graph.firstEdge(unit);
        }
        for (int place = cursor; place < tail; place++) {
            int unit = base[place];
            if (blockers[unit] == 0) {
                makeReady(unit);
            }
            if (pipelines != null && pipelines.follower(unit) != 0) {
                blockers[pipelines.follower(unit)]++;
            }
        }
    }

    /** A unit that goes on with the present {@link Run}, or else any. */
    private int choose() {
        int last = Math.min(tail - 1, deadlines.rank(base[cursor]) + RANKS_AHEAD);
        Run run = clock.run();
        int unit = runRanks.length == 0
                ? NONE
                : mostUrgent(runRanks[run.ordinal()], Math.min(last, firstRank + run.reach));
        return unit != NONE ? unit : mostUrgent(null, last);
    }

    /** The first unit among some ranks, or all, that can go now; if possible one that needs no no-op or delay before it. */
    private int mostUrgent(long @Nullable [] among, int last) {
        int fallback = NONE;
        int passedOver = 0;
        for (int word = firstRank >> 6; word <= last >> 6; word++) {
            long ranks = ready[word] | (clock.isMatrixUnitFree() ? readyProducts[word] : 0);
            for (ranks &= among == null ? -1 : among[word]; ranks != 0; ranks &= ranks - 1) {
                int rank = word << 6 | Long.numberOfTrailingZeros(ranks);
                if (rank > last || passedOver == MOST_PASSED_OVER) {
                    return fallback;
                }
                int unit = deadlines.unitOfRank(rank);
                boolean isPrompt = earliestSlots[unit] <= clock.slot();
                if (!isPrompt && fallback != NONE) {
                    passedOver++;
                } else if (admits(unit)) {
                    if (isPrompt) {
                        return unit;
                    }
                    fallback = unit;
                }
            }
        }
        return fallback;
    }

    /** Parks the unit if not. */
    private boolean admits(int unit) {
        int until = places[unit] == cursor
                ? Admission.ADMITTED
                : admission.ask(unit, deadlines.purpose(unit, firstRank), places[unit], cursor);
        if (until != Admission.ADMITTED) {
            makeUnready(unit);
            nextParked[unit] = firstParked[until];
            firstParked[until] = unit;
        }
        return until == Admission.ADMITTED;
    }

    private void issue(int unit) {
        makeUnready(unit);
        blockers[unit] = GONE;
        admission.take(unit, places[unit], cursor);
        clock.pad(earliestSlots[unit]);
        int slot = clock.slot();
        int complete = clock.issue(unit);
        for (int edge = timings.firstOutgoing(unit); edge >= 0; edge = timings.nextOutgoing(edge)) {
            release(timings.successor(edge), timings.awaits(edge) ? complete : 0, slot + timings.distance(edge));
        }
        if (pipelines != null && pipelines.follower(unit) != 0) {
            release(pipelines.follower(unit), 0, 0);
        }
    }

    private void release(int unit, int earliestCycle, int earliestSlot) {
        earliestCycles[unit] = Math.max(earliestCycles[unit], earliestCycle);
        earliestSlots[unit] = Math.max(earliestSlots[unit], earliestSlot);
        if (--blockers[unit] > 0) {
            return;
        }
        if (earliestCycles[unit] > clock.cycle()) {
            inFlight.add(earliestCycles[unit], unit);
        } else {
            makeReady(unit);
        }
    }

    private void advance() {
        while (cursor < tail && blockers[base[cursor]] == GONE) {
            cursor++;
            unpark(cursor, cursor + 1);
        }
        while (firstRank < tail && blockers[deadlines.unitOfRank(firstRank)] == GONE) {
            firstRank++;
        }
    }

    private void unpark(int from, int to) {
        for (int place = from; place < to; place++) {
            for (int unit = firstParked[place]; unit != 0; unit = nextParked[unit]) {
                makeReady(unit);
            }
            firstParked[place] = 0;
        }
    }

    private void makeReady(int unit) {
        int rank = deadlines.rank(unit);
        readySet(unit)[rank >> 6] |= 1L << rank;
    }

    private void makeUnready(int unit) {
        int rank = deadlines.rank(unit);
        readySet(unit)[rank >> 6] &= ~(1L << rank);
    }

    private long[] readySet(int unit) {
        return graph.kind(unit) == UnitKind.MATRIX ? readyProducts : ready;
    }
}
