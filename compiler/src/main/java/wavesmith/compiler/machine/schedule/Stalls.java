package wavesmith.compiler.machine.schedule;

import wavesmith.compiler.analysis.Ints;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Feature;
import wavesmith.isa.Generation;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/**
 * Puts independent work between an ALU instruction and a user that would have to wait for it, in place of the no-ops,
 * waits and idle cycles that would otherwise stand there. Memory instructions keep their order.
 */
final class Stalls {
    private static final int LOOK_AHEAD = 32;
    /** A producer, its user and a filler. */
    private static final int FEWEST_FOR_A_FILL = 3;

    // Distances in instructions; 1 is back to back.
    private static final int DUAL_ISSUE_DISTANCE = 3;
    /** Seven would do, but some of the instructions between will pair up. */
    private static final int TRANS_USE_DISTANCE = 10;

    private static final int SCALAR_RESULT_DISTANCE = 3;
    private static final int LATE_READER_DISTANCE = 5;
    private static final int MATRIX_RESULT_EXTRA = 4;

    private final DependenceGraph graph;
    private final Reordering sweep;
    private final Target target;
    private final boolean waitStates;
    private final boolean forwardsLittle;
    private final int valuDistance;
    private final int transDistance;
    private final int maskDistance;
    /** By unit: when it went out. */
    private final int[] issuedAt;
    /** By unit: whether a use of its load has gone out, and so the wait for it. */
    private final boolean[] awaited;

    /** By unit: whether its mask has to be in VCC, which holds only one at a time. */
    private final boolean[] needsVcc;

    /** The places of the units that could fill a stall, unless they are known to wait for another. */
    private final long[] candidates;
    // By unit: the first of those that are known to wait for it, and the next that waits for the same; or 0.
    private final int[] firstWaiters;
    private final int[] nextWaiters;

    private int masksInVcc;
    private final Ints single = new Ints(1);
    private int now;
    /** When the last transcendental instruction went out. */
    private int lastTrans;

    /** Older transcendental results are safe to use: a wait or two more of their kind have followed. */
    private int transSafeBefore;

    Stalls(DependenceGraph graph, Reordering sweep, Target target) {
        this.graph = graph;
        this.sweep = sweep;
        this.target = target;
        waitStates = target.generation() == Generation.GFX9;
        forwardsLittle = target.has(Feature.FORWARDING_HAZARDS);
        valuDistance = waitStates ? 1 : DUAL_ISSUE_DISTANCE;
        transDistance = target.has(Feature.TRANS_USE_HAZARD) ? TRANS_USE_DISTANCE : forwardsLittle ? 2 : valuDistance;
        // On gfx12 one wait then serves several lane masks.
        maskDistance = target.generation() == Generation.GFX12 ? SCALAR_RESULT_DISTANCE : 0;
        issuedAt = new int[graph.units()];
        awaited = new boolean[graph.units()];
        needsVcc = new boolean[graph.units()];
        candidates = new long[graph.units() / Long.SIZE + 2];
        firstWaiters = new int[graph.units()];
        nextWaiters = new int[graph.units()];
    }

    void fill(Block block, long limit) {
        int vectorAlu = graph.count(block, UnitKind.VALU)
                + graph.count(block, UnitKind.TRANS)
                + graph.count(block, UnitKind.MATRIX);
        if (vectorAlu < (waitStates ? 1 : FEWEST_FOR_A_FILL)) {
            return;
        }
        masksInVcc = 0;
        sweep.start(block, limit);
        for (int unit = graph.head(block) + 1; unit < graph.tail(block); unit++) {
            setCandidate(unit, mayFill(graph.kind(unit)));
            if (readsVcc(unit)) {
                needsVcc[graph.predecessor(graph.endEdge(unit) - 1)] = true;
            }
        }
        while (!sweep.isDone()) {
            int unit = sweep.unitAt(sweep.cursor());
            int ready = readyAt(unit);
            if (ready <= now || !pullFiller()) {
                if (ready - now > valuDistance) {
                    transSafeBefore = now;
                }
                now = waitStates ? Math.max(now, ready) : now;
                issue(sweep.step());
            }
        }
        sweep.finish(block);
    }

    /** Whether a unit takes from VCC, as its last argument, a mask that is made in its block. */
    private boolean readsVcc(int unit) {
        Node node = graph.node(unit);
        return graph.kind(unit) == UnitKind.VALU
                && node.is(Op.MACHINE)
                && node.opcode().has(Trait.READS_VCC)
                && graph.endEdge(unit) > graph.firstEdge(unit)
                && graph.carried(graph.endEdge(unit) - 1) == Bank.SCALAR;
    }

    private boolean pullFiller() {
        int first = sweep.cursor() + 1;
        long ahead = (candidates[first >> 6] >>> first) | (candidates[(first >> 6) + 1] << 1 << ~first);
        for (ahead &= (1L << (LOOK_AHEAD - 1)) - 1; ahead != 0; ahead &= ahead - 1) {
            int unit = sweep.unitAt(first + Long.numberOfTrailingZeros(ahead));
            if (canFill(unit) && readyAt(unit) <= now) {
                single.clear();
                single.add(unit);
                if (sweep.pull(single)) {
                    issue(unit);
                    return true;
                }
            }
        }
        return false;
    }

    private void setCandidate(int unit, boolean isCandidate) {
        int place = sweep.placeOf(unit);
        candidates[place >> 6] = (candidates[place >> 6] & ~(1L << place)) | (isCandidate ? 1L << place : 0);
    }

    private boolean mayFill(UnitKind kind) {
        return waitStates ? kind.isAlu() : kind.isVectorAlu();
    }

    private boolean canFill(int unit) {
        if (needsVcc[unit] && masksInVcc > 0) {
            return false;
        }
        for (int edge = graph.firstEdge(unit); edge < graph.endEdge(unit); edge++) {
            int predecessor = graph.predecessor(edge);
            if (!sweep.isGone(predecessor)) {
                setCandidate(unit, false);
                nextWaiters[unit] = firstWaiters[predecessor];
                firstWaiters[predecessor] = unit;
                return false;
            }
            if (graph.kind(predecessor).isLoad() && !awaited[predecessor]) {
                return false;
            }
        }
        return !decidesBranch(unit);
    }

    /** Such a compare can become a part of the branch if it stays next to it. */
    private boolean decidesBranch(int unit) {
        int tail = sweep.tail();
        return graph.firstEdge(tail) < graph.endEdge(tail) && graph.predecessor(graph.firstEdge(tail)) == unit;
    }

    private void issue(int unit) {
        UnitKind kind = graph.kind(unit);
        issuedAt[unit] = now;
        setCandidate(unit, false);
        for (int waiter = firstWaiters[unit]; waiter != 0; waiter = nextWaiters[waiter]) {
            setCandidate(waiter, true);
        }
        masksInVcc += needsVcc[unit] ? 1 : masksInVcc > 0 && readsVcc(unit) ? -1 : 0;
        if (kind == UnitKind.TRANS) {
            transSafeBefore = Math.max(transSafeBefore, lastTrans);
            lastTrans = now;
        } else if (!kind.isAlu() && kind != UnitKind.SCALAR_LOAD) {
            transSafeBefore = now;
        }
        for (int edge = graph.firstEdge(unit); edge < graph.endEdge(unit); edge++) {
            awaited[graph.predecessor(edge)] |= kind != UnitKind.FREE && graph.carried(edge) != Bank.NONE;
        }
        // Without wait states, only vector instructions make distance.
        now += kind.isVectorAlu() || (waitStates && kind != UnitKind.FREE) ? 1 : 0;
    }

    private int readyAt(int unit) {
        int ready = 0;
        for (int edge = graph.firstEdge(unit); edge < graph.endEdge(unit); edge++) {
            int predecessor = graph.predecessor(edge);
            if (graph.kind(predecessor).isVectorAlu() && graph.carried(edge) != Bank.NONE) {
                ready = Math.max(ready, issuedAt[predecessor] + distance(predecessor, unit, graph.carried(edge)));
            }
        }
        return ready;
    }

    private int distance(int producer, int consumer, Bank bank) {
        UnitKind first = graph.kind(producer);
        UnitKind second = graph.kind(consumer);
        if (!waitStates) {
            boolean unsafe = first == UnitKind.TRANS && issuedAt[producer] >= transSafeBefore;
            return !second.isVectorAlu()
                    ? 0
                    : bank == Bank.SCALAR ? maskDistance : unsafe ? transDistance : valuDistance;
        }
        Node reader = graph.node(consumer);
        if (first == UnitKind.MATRIX) {
            Node product = graph.node(producer);
            return second == UnitKind.MATRIX
                    ? 1
                    : product.opcode().passes(target, product.modifiers()) + MATRIX_RESULT_EXTRA;
        }
        if (bank == Bank.SCALAR) {
            boolean late = !second.isAlu() || readsVcc(consumer);
            return second == UnitKind.SALU
                    ? 1
                    : late ? LATE_READER_DISTANCE : forwardsLittle ? SCALAR_RESULT_DISTANCE : 1;
        }
        if (second == UnitKind.MATRIX || reader.encoding().isDpp()) {
            return SCALAR_RESULT_DISTANCE;
        }
        boolean readsLane = reader.isMachine(Opcodes.V_READFIRSTLANE_B32) || reader.isMachine(Opcodes.V_READLANE_B32);
        Node writer = graph.node(producer);
        boolean isPacked = writer.is(Op.MACHINE) && writer.opcode().has(Trait.PACKED) && second.isVectorAlu();
        return readsLane || isPacked || (first == UnitKind.TRANS && second == UnitKind.VALU) ? transDistance : 1;
    }
}
