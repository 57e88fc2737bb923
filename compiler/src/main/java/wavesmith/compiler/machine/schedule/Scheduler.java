package wavesmith.compiler.machine.schedule;

import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.machine.regalloc.Budget;
import wavesmith.isa.Target;

/**
 * Orders each block in three stages. First it lowers the register pressure wherever that limits the occupancy. The
 * worst block then decides the occupancy, and with it a budget of registers. Within that budget, loads are gathered
 * into batches and stalls are filled.
 */
public final class Scheduler {
    /** Left to the allocator for alignment, for copies and for the lanes that scalars spill to. */
    private static final int SPARE_VGPRS = 4;

    /** Left for the lane masks of control flow, which do not exist yet. */
    private static final int SPARE_SGPRS = 16;

    /** A block with this many LDS loads keeps so many registers for those that are on their way. */
    private static final int STREAM_LOADS = 8;

    private static final int STREAM_VGPRS = 16;

    private static final UnitKind[] LOADS_SLOWEST_FIRST = {UnitKind.VECTOR_LOAD, UnitKind.LDS_LOAD, UnitKind.SCALAR_LOAD
    };

    private final Function function;
    private final Target target;
    /** The most registers that the allocator may hand out. */
    private final long ceiling;

    private final DependenceGraph graph;
    private final Orders orders;

    private Scheduler(Function function) {
        this.function = function;
        target = function.target();
        LiveValues values = new LiveValues(function);
        int addressable = Budget.vgprs(function) + (values.usesAccumulators() ? target.addressableAgprs() : 0);
        ceiling =
                Pressure.of(Math.min(Budget.vectorRegisters(function), addressable), Budget.scalarRegisters(function));
        graph = new DependenceGraph(function, values);
        orders = new Orders(graph);
    }

    public static void run(Function function) {
        ControlFlow.analyse(function);
        // Most ids belong to nodes that are long gone, and every array from here on is indexed by them.

        function.renumberNodes();

        Scheduler scheduler = new Scheduler(function);
        scheduler.hideLatency(scheduler.relieve());
    }

    /** Returns the budget. */
    private long relieve() {
        int wanted = function.attributes().maxWavesPerUnit();
        int occupancy = wanted > 0 ? Math.min(wanted, target.maxOccupancy()) : target.maxOccupancy();
        PressureScheduler relief = null;
        for (Block block : function.blocks()) {
            boolean streams = graph.count(block, UnitKind.LDS_LOAD) >= STREAM_LOADS;
            long goal = budget(occupancy) - Pressure.of(streams ? STREAM_VGPRS : 0, 0);
            long peak = graph.alwaysFits(block, goal) ? goal : orders.measure(block);
            if (Pressure.excess(peak, goal) > 0) {
                relief = relief == null ? new PressureScheduler(graph, orders) : relief;
                peak = relief.lower(block, peak, goal);
                // One more wave is no gain if the matrix unit then waits for each of its factors.
                int needed = Pressure.vector(peak)
                        + (streams && graph.count(block, UnitKind.MATRIX) > 0 ? STREAM_VGPRS / 2 : 0);
                occupancy = Math.clamp(target.occupancyForVgprs(needed), 1, occupancy);
            }
        }
        return budget(occupancy);
    }

    private long budget(int occupancy) {
        int vector = Math.min(target.vgprBudget(occupancy), Pressure.vector(ceiling));
        int scalar = Math.min(target.sgprBudget(occupancy), Pressure.scalar(ceiling));
        return Pressure.of(vector - SPARE_VGPRS, scalar - SPARE_SGPRS);
    }

    private void hideLatency(long budget) {
        Reordering sweep = new Reordering(graph, orders);
        LoadBatches batches = new LoadBatches(graph, sweep);
        Stalls stalls = new Stalls(graph, sweep, target);
        for (Block block : function.blocks()) {
            if (graph.tail(block) - graph.head(block) > 2) {

                for (UnitKind load : LOADS_SLOWEST_FIRST) {
                    if (graph.count(block, load) > 0) {
                        batches.gather(block, load, budget);
                    }
                }
                stalls.fill(block, budget);
                graph.apply(block, orders.units);
            }
        }
    }
}
