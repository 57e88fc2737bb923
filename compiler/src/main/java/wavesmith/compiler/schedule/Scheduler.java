package wavesmith.compiler.schedule;

import wavesmith.compiler.analysis.ControlFlow;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.regalloc.Budget;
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

    private static final Kind[] LOADS_SLOWEST_FIRST = {Kind.VECTOR_LOAD, Kind.LDS_LOAD, Kind.SCALAR_LOAD};

    private final Function function;
    private final Target target;
    /** The most registers that the allocator may hand out. */
    private final long ceiling;

    private final Graph graph;
    private final Orders orders;

    private Scheduler(Function function) {
        this.function = function;
        target = function.target();
        Values values = new Values(function);
        int addressable = target.addressableVgprs() + (values.usesAccumulators() ? target.addressableAgprs() : 0);
        ceiling =
                Pressure.of(Math.min(Budget.vectorRegisters(function), addressable), Budget.scalarRegisters(function));
        graph = new Graph(function, values);
        orders = new Orders(graph);
    }

    public static void run(Function function) {
        ControlFlow.analyse(function);
        Scheduler scheduler = new Scheduler(function);
        scheduler.hideLatency(scheduler.relieve());
    }

    /** Returns the budget. */
    private long relieve() {
        int wanted = function.attributes().maxWavesPerUnit();
        int occupancy = wanted > 0 ? Math.min(wanted, target.maxOccupancy()) : target.maxOccupancy();
        Relief relief = null;
        for (Block block : function.blocks()) {
            long peak = orders.measure(block);
            if (Pressure.excess(peak, budget(occupancy)) > 0) {
                relief = relief == null ? new Relief(graph, orders) : relief;
                peak = relief.lower(block, peak, budget(occupancy));
                occupancy = Math.min(occupancy, Math.max(1, target.occupancyForVgprs(Pressure.vector(peak))));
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
        Sweep sweep = new Sweep(graph, orders);
        LoadBatches batches = new LoadBatches(graph, sweep);
        Stalls stalls = new Stalls(graph, sweep, target);
        for (Block block : function.blocks()) {
            if (graph.tail(block) - graph.head(block) > 2) {
                int kinds = kindsIn(block);
                for (Kind load : LOADS_SLOWEST_FIRST) {
                    if ((kinds >> load.ordinal() & 1) != 0) {
                        batches.gather(block, load, budget);
                    }
                }
                stalls.fill(block, budget);
                graph.apply(block, orders.units);
            }
        }
    }

    private int kindsIn(Block block) {
        int kinds = 0;
        for (int unit = graph.head(block); unit < graph.tail(block); unit++) {
            kinds |= 1 << graph.kind(unit).ordinal();
        }
        return kinds;
    }
}
