package wavesmith.compiler.machine.schedule;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.machine.regalloc.Accumulators;
import wavesmith.compiler.machine.regalloc.Budget;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/**
 * Orders each block in two stages. The first lowers the register pressure wherever that limits the occupancy, which
 * gives a <em>base order</em>. The worst block then decides the best occupancy in reach, and with it a budget of
 * registers, within which the second stage hides latency. Where the budget starves that stage, lower occupancies are
 * tried, and the one with the best {@link Estimate} is kept.
 */
public final class Scheduler {
    /** Left to the allocator for alignment, for copies and for the lanes that scalars spill to. */
    private static final int SPARE_VGPRS = 4;

    /** Left for the lane masks of control flow, which do not exist yet. */
    private static final int SPARE_SGPRS = 16;

    /** A block with this many LDS loads keeps so many registers for those that are on their way. */
    private static final int STREAM_LOADS = 8;

    private static final int STREAM_VGPRS = 16;

    /** A loop is taken to go round two to this many times. */
    private static final int LOG_TRIPS = 3;

    /** A lower occupancy must bring the estimated cost down to this share. */
    private static final double WORTHWHILE = 0.92;

    /** The same where no wave is lost, since LDS or the size of workgroups kept it out anyway. */
    private static final double WORTHWHILE_IF_FREE = 0.995;

    /** The same where the launch adds LDS, which may well keep the wave out. */
    private static final double WORTHWHILE_IF_UNKNOWN = 0.985;

    private static final int MOST_TRIALS = 3;

    private final Function function;
    private final Target target;
    /** The most registers that the allocator may hand out. */
    private final long ceiling;

    private final DependenceGraph graph;
    private final Orders orders;
    private @Nullable Pipelines pipelines;

    private Scheduler(Function function) {
        this.function = function;
        target = function.target();
        LiveValues values = new LiveValues(function);
        graph = new DependenceGraph(function, values);
        int agprs = values.usesAccumulators()
                ? target.addressableAgprs()
                : graph.hasProducts() ? Accumulators.movableRegisters(function) : 0;
        ceiling = Pressure.of(
                Math.min(Budget.vectorRegisters(function), Budget.vgprs(function) + agprs),
                Budget.scalarRegisters(function));
        orders = new Orders(graph);
    }

    public static void run(Function function) {
        ControlFlow.analyse(function);
        // Most ids belong to nodes that are long gone, and every array from here on is indexed by them.
        function.renumberNodes();

        Scheduler scheduler = new Scheduler(function);
        scheduler.hideLatency(scheduler.lowerPressure());
    }

    static int streamRegisters(DependenceGraph graph, Block block) {
        return graph.count(block, UnitKind.LDS_LOAD) >= STREAM_LOADS ? STREAM_VGPRS : 0;
    }

    /** Returns the occupancy that the base order allows. */
    private int lowerPressure() {
        int wanted = function.attributes().maxWavesPerUnit();
        int occupancy = wanted > 0
                ? Math.min(wanted, target.simd().maxOccupancy())
                : target.simd().maxOccupancy();
        PressureScheduler lowering = null;
        long budget = budget(occupancy);
        for (Block block : function.blocks()) {
            long goal = budget - Pressure.of(streamRegisters(graph, block), 0);
            if (graph.alwaysFits(block, goal) && !graph.hasGroups(block)) {
                continue;
            }
            long peak = orders.measure(block);
            if (Pressure.excess(peak, goal) > 0) {
                lowering = lowering == null ? new PressureScheduler(graph, orders) : lowering;
                peak = lowering.lower(block, peak, goal);
            }
            if (graph.hasGroups(block)) {
                pipelines = pipelines == null ? new Pipelines(graph, orders) : pipelines;
                pipelines.arrange(block);
                peak = orders.measure(block);
            }
            occupancy = Math.clamp(target.simd().occupancyForVgprs(Pressure.vector(peak)), 1, occupancy);
            budget = budget(occupancy);
        }
        return occupancy;
    }

    private long budget(int occupancy) {
        int vector = Math.min(target.simd().vgprBudget(occupancy), Pressure.vector(ceiling));
        int scalar = Math.min(target.simd().sgprBudget(occupancy), Pressure.scalar(ceiling));
        return Pressure.of(vector - SPARE_VGPRS, scalar - SPARE_SGPRS);
    }

    private void hideLatency(int occupancy) {
        ListScheduler scheduler = new ListScheduler(graph, orders, pipelines, target);
        List<Block> blocks = new ArrayList<>();
        for (Block block : function.blocks()) {
            if (canGain(block)) {
                scheduler.prepare(block);
                blocks.add(block);
            } else if (graph.tail(block) - graph.head(block) > 2) {
                graph.apply(block, orders.units);
            }
        }
        Trial trial = new Trial(blocks.size(), graph.units());
        trial.run(scheduler, blocks, budget(occupancy));
        int[] best = trial.total.starved() > 0 ? tryLowerOccupancies(trial, scheduler, blocks, occupancy) : trial.order;
        for (Block block : blocks) {
            graph.apply(block, best);
        }
    }

    /** Goes on from a trial at the highest occupancy, and gives the best order. */
    private int[] tryLowerOccupancies(Trial trial, ListScheduler scheduler, List<Block> blocks, int highest) {
        int occupancy = highest;
        int[] best = trial.order;
        int bestOccupancy = occupancy;
        double bestCost = cost(trial.total, occupancy);
        for (int tried = 0; tried < MOST_TRIALS && trial.total.starved() > 0; tried++) {
            occupancy = nextLower(occupancy);
            if (occupancy == 0) {
                break;
            }
            double toBeat = bestCost * worthwhile(bestOccupancy, occupancy);
            if (cost(trial.total.unstarved(), occupancy) >= toBeat) {
                break;
            }
            trial.order = trial.order.clone();
            trial.run(scheduler, blocks, budget(occupancy));
            if (cost(trial.total, occupancy) < toBeat) {
                best = trial.order;
                bestOccupancy = occupancy;
                bestCost = cost(trial.total, occupancy);
            }
        }
        return best;
    }

    /** Whether a block has something that can stall, and something to put into the gap. */
    private boolean canGain(Block block) {
        int loads = graph.count(block, UnitKind.VECTOR_LOAD)
                + graph.count(block, UnitKind.LDS_LOAD)
                + graph.count(block, UnitKind.SCALAR_LOAD);
        int vectorAlu = graph.count(block, UnitKind.VALU)
                + graph.count(block, UnitKind.TRANS)
                + graph.count(block, UnitKind.MATRIX);
        int units = graph.tail(block) - graph.head(block) - 1;
        return loads > 0 ? units > 1 : units > 2 && vectorAlu > (target.has(Feature.MANUAL_WAIT_STATES) ? 0 : 2);
    }

    /** The next occupancy that has clearly more registers, or 0. */
    private int nextLower(int occupancy) {
        int registers = Pressure.vector(budget(occupancy));
        int lower = Math.min(Budget.residentWaves(function, occupancy), occupancy - 1);
        while (lower > 0 && Pressure.vector(budget(lower)) < registers + registers / 8) {
            lower--;
        }
        // The registers of a function are its callers' affair, and those beyond the first few must be saved.
        return function.isKernel() ? lower : 0;
    }

    private double worthwhile(int from, int to) {
        if (Budget.residentWaves(function, to) >= Budget.residentWaves(function, from)) {
            return WORTHWHILE_IF_FREE;
        }
        return function.resources().usesDynamicLds() ? WORTHWHILE_IF_UNKNOWN : WORTHWHILE;
    }

    private double cost(Estimate estimate, int occupancy) {
        return estimate.cost(Budget.residentWaves(function, occupancy));
    }

    /** The schedule of all blocks under growing budgets. A block that did not starve keeps its order. */
    private static final class Trial {
        final @Nullable Estimate[] estimates;
        int[] order;
        Estimate total = Estimate.NONE;

        Trial(int blocks, int units) {
            estimates = new Estimate[blocks];
            order = new int[units];
        }

        void run(ListScheduler scheduler, List<Block> blocks, long budget) {
            total = Estimate.NONE;
            for (int i = 0; i < estimates.length; i++) {
                Estimate estimate = estimates[i];
                if (estimate == null || estimate.starved() > 0) {
                    estimate = scheduler.schedule(blocks.get(i), budget, order);
                    estimates[i] = estimate;
                }
                total = total.plus(
                        estimate, Math.scalb(1.0, LOG_TRIPS * blocks.get(i).loopDepth()));
            }
        }
    }
}
