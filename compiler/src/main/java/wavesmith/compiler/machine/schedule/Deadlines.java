package wavesmith.compiler.machine.schedule;

import java.util.Arrays;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.machine.model.Pipe;

/**
 * Ranks the units of a block by the latest time at which each can start if the base order is to run without a stall.
 * A load thus ranks its latency ahead of its first use, with its address before it, and a run of matrix products ranks
 * as far ahead as the matrix unit needs to finish it.
 */
final class Deadlines {
    /** What a unit leads up to, which says how much of the spare registers it may take. */
    enum Purpose {
        /** An LDS load, a scalar load or a matrix product. */
        STREAM,
        VECTOR_LOAD,
        OTHER
    }

    // Latencies grow with the traffic, so loads start this many times as early as the model asks.
    private static final int VECTOR_MARGIN = 4;
    private static final int MARGIN = 2;

    /** In cycles. */
    private static final int HORIZON = 96;

    private final DependenceGraph graph;
    private final Timings timings;
    /** A block has the ranks from the number after its head's to that before its tail's. */
    private final int[] ranked;

    private final int[] ranks;
    private final int[] deadlines;
    private final Purpose[] purposes;
    private final long[] keys;
    /** The cycles that one step of distance takes. */
    private final int slot;

    Deadlines(DependenceGraph graph, Timings timings) {
        this.graph = graph;
        this.timings = timings;
        ranked = new int[graph.units()];
        ranks = new int[graph.units()];
        deadlines = new int[graph.units()];
        purposes = new Purpose[graph.units()];
        keys = new long[graph.units()];
        slot = timings.model.issue(Pipe.VALU);
    }

    int rank(int unit) {
        return ranks[unit];
    }

    int unitOfRank(int rank) {
        return ranked[rank];
    }

    /** A stream that is far ahead of the unit with the first rank left has no more claim than any other filler. */
    Purpose purpose(int unit, int firstRank) {
        boolean isFarAhead = deadlines[unit] - deadlines[ranked[firstRank]] > HORIZON;
        return purposes[unit] == Purpose.STREAM && isFarAhead ? Purpose.OTHER : purposes[unit];
    }

    /** Times count back from 0 at the block's end. */
    void add(Block block, int[] order) {
        int head = graph.head(block);
        int tail = graph.tail(block);
        int clock = 0;
        int earliest = 0;
        int nextProduct = 0;
        for (int place = tail - 1; place > head; place--) {
            int unit = order[place];
            UnitKind kind = graph.kind(unit);
            // Little can pass a barrier, so what stands before it is more urgent than all that follows.
            clock = (kind == UnitKind.FIXED ? earliest : clock) - timings.issue(unit);
            int deadline = Math.min(clock, beforeSuccessors(unit, kind));
            if (kind == UnitKind.MATRIX) {
                deadline = Math.min(deadline, nextProduct - timings.busy(unit));
                nextProduct = deadline;
            }
            deadlines[unit] = deadline;
            earliest = Math.min(earliest, deadline);
            keys[place] = (long) deadline << Integer.SIZE | place;
        }
        Arrays.sort(keys, head + 1, tail);
        for (int rank = head + 1; rank < tail; rank++) {
            ranked[rank] = order[(int) keys[rank]];
            ranks[ranked[rank]] = rank;
        }
    }

    /** Also settles the unit's purpose. */
    private int beforeSuccessors(int unit, UnitKind kind) {
        int lead = timings.latency(unit) * margin(unit, kind);
        int deadline = kind.isLoad() ? -lead : 0;
        Purpose purpose = Purpose.OTHER;
        for (int edge = timings.firstOutgoing(unit); edge >= 0; edge = timings.nextOutgoing(edge)) {
            int successor = timings.successor(edge);
            int delay = Math.max(timings.awaits(edge) ? lead : timings.issue(unit), slot * timings.distance(edge));
            deadline = Math.min(deadline, deadlines[successor] - delay);
            if (graph.carried(edge) != Bank.NONE && purposes[successor].compareTo(purpose) < 0) {
                purpose = purposes[successor];
            }
        }
        purposes[unit] = kind == UnitKind.VECTOR_LOAD
                ? Purpose.VECTOR_LOAD
                : kind.isLoad() || kind == UnitKind.MATRIX ? Purpose.STREAM : purpose;
        return deadline;
    }

    /** A copy to LDS is for a later iteration. Sent off first, it would keep the matrix unit waiting for this one's operands. */
    private int margin(int unit, UnitKind kind) {
        if (kind == UnitKind.VECTOR_LOAD && !UnitKind.copiesToLds(graph.node(unit))) {
            return VECTOR_MARGIN;
        }
        return kind.isLoad() ? MARGIN : 1;
    }
}
