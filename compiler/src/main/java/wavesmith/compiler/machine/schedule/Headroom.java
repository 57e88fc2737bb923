package wavesmith.compiler.machine.schedule;

import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * The registers to spare at each place of a block's base order, while units are taken out of it ahead of their turn. A
 * unit may go early only if there is room for it all the way to its own place. So the rest of the base order always
 * fits, and the scheduler can never run out of registers.
 */
final class Headroom {
    static final int NO_OBSTACLE = SpareRegisters.NO_PLACE;

    private static final long SLACK = Pressure.of(8, 0);

    /** Even where SGPRs spill, the carries of addresses must find room, or loads would go one by one. */
    private static final int LEAST_SCALARS = 4;

    private final DependenceGraph graph;
    private final Orders orders;
    private final SpareRegisters vectors;
    private final SpareRegisters scalars;

    /** By unit: one more than the id of the phi whose value for the next trip it makes, or 0. */
    private final int[] replaced;

    /** Whether no order of the block can reach the limit, so that the pressure is not followed. */
    private boolean isAmple;

    Headroom(DependenceGraph graph, Orders orders) {
        this.graph = graph;
        this.orders = orders;
        vectors = new SpareRegisters(graph.units());
        scalars = new SpareRegisters(graph.units());
        replaced = new int[graph.units()];
    }

    /** {@code reserve} is the most that will be asked to stay free. */
    void start(Block block, long limit, long reserve) {
        boolean carries = block.loop() != null && findCarriedValues(block);
        isAmple = !carries && graph.alwaysFits(block, limit - reserve);
        if (isAmple) {
            return;
        }
        long peak = orders.measure(block);
        for (int place = graph.head(block), tail = graph.tail(block); place <= tail; place++) {
            long pressure = orders.profile[place];
            // Where values spill anyway, a little room buys more than it costs, as long as the peak stays.
            long room = Pressure.max(limit, Pressure.min(peak, pressure + SLACK)) - pressure;
            vectors.set(place, Pressure.vector(room));
            scalars.set(place, Math.max(Pressure.scalar(room), LEAST_SCALARS));
        }
    }

    private boolean findCarriedValues(Block block) {
        boolean found = false;
        for (Block header : block.successors()) {
            if (!header.isLoopHeader() || !header.dominates(block)) {
                continue;
            }
            int edge = header.edgeFrom(block);
            for (Node phi = header.first(); phi != null && phi.is(Op.PHI); phi = phi.next()) {
                Node next = phi.arg(edge);
                if (next.isPlaced() && next.block() == block && graph.dies(phi, graph.head(block), graph.tail(block))) {
                    replaced[graph.unitOf(next)] = phi.id() + 1;
                    found = true;
                }
            }
        }
        return found;
    }

    /** Whether a unit makes a loop's next value while others still need the present one, unlike in the base order. */
    boolean wouldNeedCopy(int unit, int place) {
        int phi = replaced[unit] - 1;
        if (phi < 0 || orders.deaths[phi] > place) {
            return false;
        }
        return orders.users[phi] > (orders.deaths[phi] == place ? 1 : 0);
    }

    /** How the pressure would change if a unit went now. */
    long growth(int unit) {
        if (isAmple) {
            return 0;
        }
        long change = graph.births(unit);
        for (int use = graph.firstUse(unit), end = graph.endUse(unit); use < end; use++) {
            int value = graph.usedValue(use);
            change -= orders.users[value] == 1 ? graph.weight(value) : 0;
        }
        return change;
    }

    /** The last place before {@code place} that lacks room for a growth and a reserve. {@code cursor} is the first place left. */
    int obstacle(long growth, long reserve, int cursor, int place) {
        long needed = growth + reserve;
        int vector = Pressure.vector(growth) > 0
                ? vectors.lastBelow(Pressure.vector(needed), cursor - 1, place)
                : NO_OBSTACLE;
        int scalar = Pressure.scalar(growth) > 0
                ? scalars.lastBelow(Pressure.scalar(needed), cursor - 1, place)
                : NO_OBSTACLE;
        return Math.max(vector, scalar);
    }

    /** Enters that a unit goes now, and not at its place. */
    void take(int unit, int cursor, int place) {
        if (isAmple) {
            return;
        }
        long change = graph.births(unit);
        for (int use = graph.firstUse(unit), end = graph.endUse(unit); use < end; use++) {
            int value = graph.usedValue(use);
            if (--orders.users[value] == 0) {
                change -= graph.weight(value);
                charge(-graph.weight(value), place, orders.deaths[value]);
            }
        }
        if (place > cursor) {
            charge(change, cursor - 1, place);
        }
    }

    private void charge(long registers, int from, int to) {
        vectors.subtract(Pressure.vector(registers), from, to);
        scalars.subtract(Pressure.scalar(registers), from, to);
    }
}
