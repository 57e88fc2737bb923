package wavesmith.compiler.machine.schedule;

import wavesmith.compiler.analysis.IntLists;
import wavesmith.compiler.analysis.Ints;
import wavesmith.compiler.ir.Block;

/**
 * Lowers the register pressure of a block with two greedy list schedulers that take turns. Both keep to the order that
 * they are given, except that a unit goes as soon as it is ready and costs no register: bottom-up this sinks values to
 * their uses, and top-down it raises the uses that free values.
 */
final class PressureScheduler {
    private static final int TURNS = 3;
    private static final int DEEPEST_TREE = 4;

    private final DependenceGraph graph;
    private final Orders orders;
    private final int[] seed;
    private final int[] trial;
    /** By unit: how many of its neighbours have to go before it, or -1 once it has gone itself. */
    private final int[] blockers;

    private final IntLists successors;
    /** By value: the units that use it. */
    private final IntLists users;
    /** By value: the users that have not gone yet. */
    private final int[] waiting;

    private final Ints candidates = new Ints(16);
    private int scalarWeight;
    private long best;

    PressureScheduler(DependenceGraph graph, Orders orders) {
        this.graph = graph;
        this.orders = orders;
        seed = new int[graph.units()];
        trial = new int[graph.units()];
        blockers = new int[graph.units()];
        successors = new IntLists(graph.units());
        users = new IntLists(graph.valueIds());
        waiting = new int[graph.valueIds()];
    }

    /** Returns the peak of the best order found, which becomes the current one. The block must just have been measured. */
    long lower(Block block, long peak, long limit) {
        int head = graph.head(block);
        int tail = graph.tail(block);
        // No order changes what is live at the start, or before the terminator.
        long floor = Pressure.max(orders.profile[head], orders.profile[tail - 1]);
        if (Pressure.excess(peak, limit) == Pressure.excess(floor, limit)) {
            return peak;
        }
        index(head, tail);
        best = peak;
        scalarWeight = Pressure.scalar(peak) > Pressure.scalar(limit) ? 1 : 0;
        System.arraycopy(orders.units, head, seed, head, tail + 1 - head);
        improve(block, limit);
        boolean matrix = graph.count(block, UnitKind.MATRIX) > 0;
        if (Pressure.excess(best, limit) > 0 && (matrix || graph.count(block, UnitKind.LDS_LOAD) > 0)) {
            seedBySteps(head, tail, matrix ? UnitKind.MATRIX : UnitKind.VALU);
            improve(block, limit);
        }
        return best;
    }

    private void improve(Block block, long limit) {
        int head = graph.head(block);
        int tail = graph.tail(block);
        long before = best;
        // If sinking and raising have both gained nothing, sinking again will not either.
        for (int turn = 0; turn < (best == before ? TURNS - 1 : TURNS) && Pressure.excess(best, limit) > 0; turn++) {
            if (turn % 2 == 0) {
                sink(seed, head, tail);
            } else {
                raise(seed, head, tail);
            }
            long found = orders.measure(block, trial);
            if (Pressure.excess(found, limit) < Pressure.excess(best, limit)) {
                orders.accept(block, trial);
                best = found;
            }
            System.arraycopy(trial, head, seed, head, tail + 1 - head);
        }
    }

    /**
     * Sorts the units by the longest chain of one kind that still has to follow them. A tiled product then advances all its
     * accumulators one step at a time, and needs the factors of that step only.
     */
    private void seedBySteps(int head, int tail, UnitKind counted) {
        int[] steps = new int[tail - head];
        int most = 0;
        for (int unit = tail - 1; unit > head; unit--) {
            int own = steps[unit - head] + (graph.kind(unit) == counted ? 1 : 0);
            steps[unit - head] = own;
            most = Math.max(most, own);
            for (int edge = graph.firstEdge(unit); edge < graph.endEdge(unit); edge++) {
                int index = graph.predecessor(edge) - head;
                steps[index] = Math.max(steps[index], own);
            }
        }
        IntLists bySteps = new IntLists(most + 1);
        for (int unit = tail - 1; unit > head; unit--) {
            bySteps.add(steps[unit - head], unit);
        }
        int place = head + 1;
        for (int step = most; step >= 0; step--) {
            for (int cursor = bySteps.first(step); cursor != 0; cursor = bySteps.next(cursor)) {
                seed[place++] = bySteps.item(cursor);
            }
        }
    }

    private void index(int head, int tail) {
        for (int use = graph.firstUse(head), end = graph.endUse(tail); use < end; use++) {
            users.clear(graph.usedValue(use));
        }
        for (int unit = head + 1; unit <= tail; unit++) {
            for (int edge = graph.firstEdge(unit); edge < graph.endEdge(unit); edge++) {
                successors.add(graph.predecessor(edge), unit);
            }
            for (int use = graph.firstUse(unit); use < graph.endUse(unit); use++) {
                users.add(graph.usedValue(use), unit);
            }
        }
    }

    private void sink(int[] order, int head, int tail) {
        reset(head, tail);
        for (int edge = graph.firstEdge(head); edge < graph.endEdge(tail); edge++) {
            blockers[graph.predecessor(edge)]++;
        }
        int place = tail;
        for (int cursor = tail; cursor > head; cursor--) {
            for (int unit = order[cursor]; unit >= 0; unit = nextFree(true, tail)) {
                if (blockers[unit] == 0) {
                    trial[place--] = unit;
                    goUp(unit);
                }
            }
        }
        trial[head] = head;
    }

    /** Going upwards, a value is live once one of its users has gone, which {@code waiting} marks with 0. */
    private void goUp(int unit) {
        blockers[unit] = -1;
        for (int use = graph.firstUse(unit); use < graph.endUse(unit); use++) {
            int value = graph.usedValue(use);
            if (waiting[value] > 0) {
                waiting[value] = 0;
                reconsiderUsers(value);
            }
        }
        for (int edge = graph.firstEdge(unit); edge < graph.endEdge(unit); edge++) {
            release(graph.predecessor(edge));
        }
    }

    private void raise(int[] order, int head, int tail) {
        reset(head, tail);
        for (int unit = tail; unit > head; unit--) {
            blockers[unit] = graph.endEdge(unit) - graph.firstEdge(unit);
            if (blockers[unit] == 0) {
                candidates.add(unit);
            }
        }
        int place = head + 1;
        for (int cursor = head + 1; cursor < tail; cursor++) {
            for (int unit = order[cursor]; unit >= 0; unit = nextFree(false, tail)) {
                if (blockers[unit] == 0) {
                    trial[place++] = unit;
                    goDown(unit);
                }
            }
        }
        trial[head] = head;
        trial[tail] = tail;
    }

    private void goDown(int unit) {
        blockers[unit] = -1;
        for (int use = graph.firstUse(unit); use < graph.endUse(unit); use++) {
            if (--waiting[graph.usedValue(use)] == 1) {
                reconsiderUsers(graph.usedValue(use));
            }
        }
        for (int cursor = successors.first(unit); cursor != 0; cursor = successors.next(cursor)) {
            release(successors.item(cursor));
        }
    }

    private void reset(int head, int tail) {
        candidates.clear();
        for (int unit = head; unit <= tail; unit++) {
            blockers[unit] = 0;
        }
        int end = graph.endUse(tail);
        for (int use = graph.firstUse(head); use < end; use++) {
            waiting[graph.usedValue(use)] = 0;
        }
        for (int use = graph.firstUse(head); use < end; use++) {
            waiting[graph.usedValue(use)]++;
        }
    }

    private void release(int unit) {
        if (--blockers[unit] == 0) {
            candidates.add(unit);
        }
    }

    private void reconsiderUsers(int value) {
        for (int cursor = users.first(value); cursor != 0; cursor = users.next(cursor)) {
            if (blockers[users.item(cursor)] == 0) {
                candidates.add(users.item(cursor));
            }
        }
    }

    /** A ready unit that costs no register, or -1. */
    private int nextFree(boolean upwards, int tail) {
        while (!candidates.isEmpty()) {
            int unit = candidates.pop();
            if (blockers[unit] == 0
                    && unit != tail
                    && graph.kind(unit) != UnitKind.FIXED
                    && (upwards ? costOfSinking(unit) : costOfRaising(unit)) <= 0) {
                return unit;
            }
        }
        return -1;
    }

    /** What stays live above a unit, once the trees that only it uses have followed, less what it defines. */
    private int costOfSinking(int unit) {
        return inputs(unit, DEEPEST_TREE) - cost(graph.births(unit));
    }

    private int inputs(int unit, int depth) {
        int total = 0;
        for (int use = graph.firstUse(unit); use < graph.endUse(unit); use++) {
            int value = graph.usedValue(use);
            if (waiting[value] > 0) {
                int maker = graph.maker(value);
                int own = cost(graph.weight(value));
                boolean follows = depth > 0 && blockers[maker] == 1 && graph.kind(maker) != UnitKind.FIXED;
                total += follows ? Math.min(own, inputs(maker, depth - 1)) : own;
            }
        }
        return total;
    }

    private int costOfRaising(int unit) {
        long change = graph.births(unit);
        for (int use = graph.firstUse(unit); use < graph.endUse(unit); use++) {
            int value = graph.usedValue(use);
            change -= waiting[value] == 1 ? graph.weight(value) : 0;
        }
        // Scalar values that are not scarce yet still should not pile up.
        return cost(change) == 0 ? Pressure.scalar(change) : cost(change);
    }

    private int cost(long registers) {
        return 4 * Pressure.vector(registers) + scalarWeight * Pressure.scalar(registers);
    }
}
