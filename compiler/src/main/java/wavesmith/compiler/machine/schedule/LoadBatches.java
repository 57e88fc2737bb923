package wavesmith.compiler.machine.schedule;

import wavesmith.compiler.analysis.Ints;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;

/**
 * Gathers the loads of one kind into batches, so that the wave waits once for many. A batch takes each later load whose
 * address does not depend on the batch itself, along with the instructions that compute that address.
 */
final class LoadBatches {
    private static final int LOOK_AHEAD = 2048;
    private static final int LARGEST_CONE = 256;
    private static final int STREAM_INTERVAL = 4;
    private static final int STREAM_DISTANCE = 96;
    private static final int MOST_REFUSALS = 3;
    private static final int MOST_BLOCKED = 48;

    private final DependenceGraph graph;
    private final Reordering sweep;
    /** The loads of the block, in their old order. */
    private final Ints loads = new Ints(16);

    private final Ints cone = new Ints(16);
    private final Ints path = new Ints(16);
    // By unit: the batch that it is a load of, the batch that it cannot join, and the search that last reached it.
    private final int[] memberOf;
    private final int[] blockedIn;
    private final int[] visitedBy;

    private UnitKind kind = UnitKind.VECTOR_LOAD;
    private int batch;
    private int search;
    private int nextLoad;

    LoadBatches(DependenceGraph graph, Reordering sweep) {
        this.graph = graph;
        this.sweep = sweep;
        memberOf = new int[graph.units()];
        blockedIn = new int[graph.units()];
        visitedBy = new int[graph.units()];
    }

    void gather(Block block, UnitKind loadKind, long limit) {
        kind = loadKind;
        sweep.start(block, limit);
        loads.clear();
        for (int place = sweep.cursor(); place < sweep.tail(); place++) {
            if (graph.kind(sweep.unitAt(place)) == kind) {
                loads.add(sweep.unitAt(place));
            }
        }
        nextLoad = 0;
        batch++;
        // Where there is room for all later loads at once, starting early hides more latency and costs no further
        // batch.
        int roomy = sweep.firstPlaceWithRoomFor(kind);
        int nextLookAhead = 0;
        for (boolean worthTrying = true; !sweep.isDone(); ) {
            if (worthTrying && sweep.cursor() >= roomy) {
                worthTrying = false;
                fill();
                continue;
            }
            if (kind == UnitKind.LDS_LOAD && sweep.cursor() >= nextLookAhead) {
                // LDS answers soon and in order, so a steady stream of loads hides its latency better than batches do.
                nextLookAhead = sweep.cursor() + STREAM_INTERVAL;
                fill(STREAM_DISTANCE, 1);
                continue;
            }
            int unit = sweep.step();
            if (graph.kind(unit) == kind) {
                memberOf[unit] = ++batch;
                fill();
            } else if (graph.kind(unit) == UnitKind.FIXED) {
                batch++;
                worthTrying = true;
            }
        }
        sweep.finish(block);
    }

    private void fill() {
        fill(LOOK_AHEAD, MOST_REFUSALS);
    }

    private void fill(int distance, int mostRefusals) {
        while (nextLoad < loads.size() && sweep.isGone(loads.get(nextLoad))) {
            nextLoad++;
        }
        int refusals = 0;
        int blocked = 0;
        for (int i = nextLoad; i < loads.size() && refusals < mostRefusals && blocked < MOST_BLOCKED; i++) {
            int load = loads.get(i);
            if (sweep.placeOf(load) - sweep.cursor() > distance) {
                return;
            }
            if (sweep.isGone(load)) {
                continue;
            }
            if (!findCone(load)) {
                blocked++;
            } else if (sweep.pull(cone)) {
                memberOf[load] = batch;
            } else {
                refusals++;
            }
        }
    }

    /** Collects the load and all that has to go before it, in a possible order. Returns whether all of that can go now. */
    private boolean findCone(int load) {
        search++;
        cone.clear();
        path.clear();
        int unit = load;
        int edge = graph.firstEdge(load);
        while (true) {
            if (edge == graph.endEdge(unit)) {
                cone.add(unit);
                if (path.isEmpty()) {
                    return true;
                }
                edge = path.pop();
                unit = path.pop();
                continue;
            }
            int predecessor = graph.predecessor(edge);
            if (holdsBack(edge, unit == load) || cone.size() + path.size() > LARGEST_CONE) {
                blockPath(unit);
                return false;
            }
            edge++;
            if (!sweep.isGone(predecessor) && visitedBy[predecessor] != search) {
                visitedBy[predecessor] = search;
                path.add(unit);
                path.add(edge);
                unit = predecessor;
                edge = graph.firstEdge(unit);
            }
        }
    }

    private boolean holdsBack(int edge, boolean intoLoad) {
        int predecessor = graph.predecessor(edge);
        UnitKind other = graph.kind(predecessor);
        boolean slower = other.isLoad() && other.compareTo(kind) > 0;
        if (sweep.isGone(predecessor)) {
            // Using a load of the batch, or a slower one that may still be on its way, means waiting for it.
            return graph.carried(edge) != Bank.NONE && (memberOf[predecessor] == batch || (slower && !intoLoad));
        }
        return blockedIn[predecessor] == batch
                || other == kind
                || slower
                || other == UnitKind.FIXED
                || other == UnitKind.MATRIX;
    }

    private void blockPath(int last) {
        blockedIn[last] = batch;
        for (int i = 0; i < path.size(); i += 2) {
            blockedIn[path.get(i)] = batch;
        }
    }
}
