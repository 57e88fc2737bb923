package wavesmith.compiler.machine.schedule;

import wavesmith.compiler.analysis.Ints;
import wavesmith.compiler.ir.Block;

/**
 * One walk down a block that builds a new order from the current one. Units go out in their old order unless they are
 * pulled ahead, and a pull is refused if it would raise the pressure above the limit anywhere on the way.
 */
final class Reordering {
    private static final long SLACK = Pressure.of(8, 0);

    private final DependenceGraph graph;
    private final Orders orders;
    private final int[] result;
    /** By unit: its place in the old order. */
    private final int[] oldPlaces;
    /** By unit: the number of the last sweep in which it went out. */
    private final int[] gone;
    /** By place: how much a pull adds to the pressure at all earlier places. */
    private final long[] steps;
    /** By place: the most pressure allowed there. */
    private final long[] limits;

    /** Whether no order of the block can reach the limit, so that the pressure is not followed. */
    private boolean isFree;

    private int number;
    private int cursor;
    private int tail;
    private int filled;

    Reordering(DependenceGraph graph, Orders orders) {
        this.graph = graph;
        this.orders = orders;
        result = new int[graph.units()];
        oldPlaces = new int[graph.units()];
        gone = new int[graph.units()];
        steps = new long[graph.units()];
        limits = new long[graph.units()];
    }

    void start(Block block, long pressureLimit) {

        number++;
        cursor = graph.head(block);
        tail = graph.tail(block);
        filled = cursor;
        for (int place = cursor; place <= tail; place++) {
            oldPlaces[orders.units[place]] = place;
        }
        isFree = graph.alwaysFits(block, pressureLimit);
        if (!isFree) {
            long peak = orders.measure(block);
            for (int place = cursor; place <= tail; place++) {
                // Where values spill anyway, a little room buys more than it costs, as long as the peak stays.
                limits[place] = Pressure.max(pressureLimit, Pressure.min(peak, orders.profile[place] + SLACK));
            }
        }
        step();
    }

    void finish(Block block) {
        result[tail] = tail;
        orders.accept(block, result);
    }

    boolean isDone() {
        return cursor == tail;
    }

    /** The first place of the old order whose unit has not gone out. */
    int cursor() {
        return cursor;
    }

    /** The place of the terminator. */
    int tail() {
        return tail;
    }

    int unitAt(int place) {
        return orders.units[place];
    }

    int placeOf(int unit) {
        return oldPlaces[unit];
    }

    boolean isGone(int unit) {
        return gone[unit] == number;
    }

    /** The first place of the old order to which all later units of a kind could rise together. */
    int firstPlaceWithRoomFor(UnitKind kind) {
        long risen = 0;
        int place = isFree ? cursor : tail;
        while (place > cursor) {
            risen += graph.kind(unitAt(place - 1)) == kind ? graph.births(unitAt(place - 1)) : 0;
            if (!Pressure.allows(limits[place - 2], orders.profile[place - 2], risen)) {
                break;
            }
            place--;
        }
        return place;
    }

    /** Sends out the unit at the cursor, and returns it. */
    int step() {
        int unit = unitAt(cursor);
        if (!isFree) {
            countUses(unit, -1);
        }
        send(unit);
        return unit;
    }

    /** Sends out these units, each after its predecessors and the furthest last, if the pressure allows. */
    boolean pull(Ints units) {
        if (!isFree && !chargePull(units)) {
            return false;
        }
        for (int i = 0; i < units.size(); i++) {
            send(units.get(i));
        }
        return true;
    }

    /** Enters a pull in the profile, or tells that it does not fit. */
    private boolean chargePull(Ints units) {
        int furthest = cursor;
        for (int i = 0; i < units.size(); i++) {
            furthest = Math.max(furthest, recordSteps(units.get(i)));
        }
        boolean fits = fits(furthest);
        long change = 0;
        for (int place = furthest; place >= cursor; place--) {
            change += steps[place];
            steps[place] = 0;
            orders.profile[place - 1] += fits ? change : 0;
        }
        for (int i = 0; !fits && i < units.size(); i++) {
            countUses(units.get(i), 1);
        }
        return fits;
    }

    /** Returns the furthest place whose step has changed. */
    private int recordSteps(int unit) {
        int furthest = oldPlaces[unit];
        steps[furthest] += graph.births(unit);
        for (int use = graph.firstUse(unit); use < graph.endUse(unit); use++) {
            int value = graph.usedValue(use);
            if (--orders.users[value] == 0) {
                int death = Math.max(orders.deaths[value], oldPlaces[unit]);
                steps[death] -= graph.weight(value);
                furthest = Math.max(furthest, death);
            }
        }
        return furthest;
    }

    private boolean fits(int furthest) {
        long change = 0;
        for (int place = furthest; place >= cursor; place--) {
            change += steps[place];
            if (!Pressure.allows(limits[place - 1], orders.profile[place - 1], change)) {
                return false;
            }
        }
        return true;
    }

    private void countUses(int unit, int change) {
        for (int use = graph.firstUse(unit); use < graph.endUse(unit); use++) {
            orders.users[graph.usedValue(use)] += change;
        }
    }

    private void send(int unit) {
        gone[unit] = number;
        result[filled++] = unit;
        while (cursor < tail && isGone(unitAt(cursor))) {
            cursor++;
        }
    }
}
