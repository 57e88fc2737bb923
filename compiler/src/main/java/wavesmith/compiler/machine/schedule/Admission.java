package wavesmith.compiler.machine.schedule;

import wavesmith.compiler.ir.Block;

/** Decides whether a unit may go before its turn in the base order, and if not, when it should ask again. */
final class Admission {
    static final int ADMITTED = -1;

    /** Bounds the work for each unit. */
    private static final int FURTHEST = 2048;

    /** Within this many places of the cursor, any unit may take the last register. */
    private static final int NEAR = 24;

    /** Loads that wait for registers go in about this many batches for each register's round trip. */
    private static final int BATCHES = 4;

    /** Work that only fills a stall leaves one vector register in this many to the loads. */
    private static final int KEPT_FROM_FILLERS = 4;

    private final DependenceGraph graph;
    private final Timings timings;

    private final Headroom headroom;
    private int masksInVcc;
    private int branchCondition;
    private long streamReserve;
    private long fillerReserve;

    // The load that is first in line for registers: its place, and the cursors at which it fits and asks again.
    private int starvingPlace;
    private int starvingClear;
    private int starvingUntil;
    private boolean hasStarved;

    Admission(DependenceGraph graph, Orders orders, Timings timings) {
        this.graph = graph;
        this.timings = timings;

        headroom = new Headroom(graph, orders);
    }

    void start(Block block, long limit) {
        int tail = graph.tail(block);
        masksInVcc = 0;
        branchCondition = graph.firstEdge(tail) < graph.endEdge(tail) ? graph.predecessor(graph.firstEdge(tail)) : tail;
        streamReserve = Pressure.of(Scheduler.streamRegisters(graph, block), 0);
        fillerReserve = Pressure.max(
                streamReserve, Pressure.of(Pressure.vector(limit) / KEPT_FROM_FILLERS, Pressure.scalar(limit) / 2));
        headroom.start(block, limit, fillerReserve);
        starvingUntil = 0;
        hasStarved = false;
    }

    /** Whether a load or a product, or something that leads up to one, has been refused for want of registers. */
    boolean hasStarved() {
        return hasStarved;
    }

    /** Returns {@link #ADMITTED}, or a later cursor up to the unit's own place. */
    int ask(int unit, Deadlines.Purpose purpose, int place, int cursor) {
        // A compare can become a part of the branch if it stays next to it.
        if (unit == branchCondition && graph.kind(unit) == UnitKind.VALU) {
            return place;
        }
        if ((timings.fillsVcc(unit) && masksInVcc > 0) || headroom.wouldNeedCopy(unit, place)) {
            return (cursor + place + 1) / 2;
        }
        if (place - cursor > FURTHEST) {
            return place - FURTHEST;
        }
        long growth = headroom.growth(unit);
        if (Pressure.max(growth, 0) == 0) {
            return ADMITTED;
        }
        if (cursor < starvingUntil && place > starvingPlace && Pressure.vector(growth) > 0) {
            return starvingUntil + (place - starvingPlace) / 2;
        }
        long reserve = place - cursor <= NEAR ? 0 : reserve(purpose);
        int obstacle = headroom.obstacle(growth, reserve, cursor, place);
        if (obstacle == Headroom.NO_OBSTACLE) {
            return ADMITTED;
        }
        int latest = reserve == 0 ? place : place - NEAR;
        int clear = Math.min(latest, obstacle + 2);
        if (purpose == Deadlines.Purpose.OTHER) {
            // It may be wanted for more than filling before there is room for it as a filler.
            return Math.min(clear, cursor + Math.max(1, (place - cursor) / BATCHES));
        }
        return refuse(unit, place, cursor, clear, latest);
    }

    /** Tells whether a load fits by now and only waits for company, which is not worth a stall. All may then ask again. */
    boolean endBatching(int cursor) {
        boolean isWaiting = starvingClear <= cursor && cursor < starvingUntil;
        starvingUntil = isWaiting ? 0 : starvingUntil;
        return isWaiting;
    }

    /** Enters that a unit goes, early or not. */
    void take(int unit, int place, int cursor) {
        headroom.take(unit, cursor, place);
        masksInVcc += timings.fillsVcc(unit) ? 1 : masksInVcc > 0 && timings.readsVcc(unit) ? -1 : 0;
    }

    private long reserve(Deadlines.Purpose purpose) {
        return switch (purpose) {
            case STREAM -> 0;
            case VECTOR_LOAD -> streamReserve;
            case OTHER -> fillerReserve;
        };
    }

    /** Returns when a unit should ask again that has room once the cursor is at {@code clear}. */
    private int refuse(int unit, int place, int cursor, int clear, int latest) {
        UnitKind kind = graph.kind(unit);
        if (kind == UnitKind.SCALAR_LOAD) {
            // Scalar loads return in any order, so a new one would delay the use of all that are on their way.
            return latest;
        }
        hasStarved = true;
        if (!kind.isLoad()) {
            return clear;
        }
        // Waiting a little longer lets several loads go together and share a wait.
        int until = clear + (latest - clear) / BATCHES;
        if (cursor >= starvingUntil || place < starvingPlace) {
            starvingPlace = place;
            starvingClear = clear;
            starvingUntil = until;
        }
        return until;
    }
}
