package wavesmith.compiler.machine.schedule;

import wavesmith.compiler.machine.model.Pipe;

/** Follows one wave through a block on the machine model. */
final class WaveClock {
    private final DependenceGraph graph;
    private final Timings timings;

    private int cycle;
    private int slot;
    private Run run = Run.SCALAR;
    private int matrixFreeAt;
    private int ldsFreeAt;

    // The cycles so far for which each pipe was busy, and those in which the wave starved.
    private int valuBusy;
    private int matrixBusy;
    private int ldsBusy;
    private int starved;

    WaveClock(DependenceGraph graph, Timings timings) {
        this.graph = graph;
        this.timings = timings;
    }

    int cycle() {
        return cycle;
    }

    /** The count of instructions by which {@link Timings#distance} is measured. */
    int slot() {
        return slot;
    }

    Run run() {
        return run;
    }

    boolean isMatrixUnitFree() {
        return matrixFreeAt <= cycle;
    }

    /** Waits for a cycle, or until the matrix unit comes free. */
    void stall(int until, boolean isStarved) {
        int next = isMatrixUnitFree() ? until : Math.min(until, matrixFreeAt);
        starved += isStarved ? next - cycle : 0;
        cycle = next;
    }

    /** Passes the time up to a slot with no-ops or a delay. */
    void pad(int until) {
        if (until > slot) {
            cycle += (until - slot) * timings.model.issue(Pipe.VALU);
            slot = until;
        }
    }

    /** Returns the cycle in which the unit is complete. */
    int issue(int unit) {
        if (graph.kind(unit) != UnitKind.FREE) {
            Run next = graph.kind(unit).run;
            cycle += run == Run.VECTOR && next == Run.MEMORY ? timings.model.vectorDrain() : 0;
            run = next;
        }
        int start = cycle;
        int busy = timings.busy(unit);
        if (timings.pipe(unit) == Pipe.MATRIX) {
            matrixBusy += busy;
            matrixFreeAt = start + busy;
        } else if (timings.pipe(unit) == Pipe.LDS) {
            start = Math.max(start, ldsFreeAt);
            ldsBusy += busy;
            ldsFreeAt = start + busy;
        }
        int issue = timings.issue(unit);
        valuBusy += graph.kind(unit).isVectorAlu() ? issue : 0;
        cycle += issue;
        slot += timings.makesDistance(unit) ? 1 : 0;
        return start + timings.latency(unit);
    }

    Estimate estimate() {
        int cycles = Math.max(cycle, matrixFreeAt);
        int alus = timings.model.hasMatrixCores() ? Math.max(valuBusy, matrixBusy) : valuBusy + matrixBusy;
        int busiest = Math.max(alus, timings.model.simdsPerLds() * ldsBusy);
        return new Estimate(cycles, Math.min(cycles, busiest), starved);
    }
}
