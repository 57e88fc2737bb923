package wavesmith.compiler.machine.schedule;

/**
 * The time of some code on one wave.
 *
 * @param cycles with a SIMD to itself
 * @param busy the cycles of its busiest pipe, which no other wave can use
 * @param starved the cycles that it stalls after a load or product was held back for want of registers
 */
record Estimate(double cycles, double busy, double starved) {
    static final Estimate NONE = new Estimate(0, 0, 0);

    /** Most of a GPU's time goes to launches that fill it. */
    private static final double SHARE_OF_FULL_LAUNCHES = 0.8;

    Estimate plus(Estimate other, double times) {
        return new Estimate(cycles + times * other.cycles, busy + times * other.busy, starved + times * other.starved);
    }

    /**
     * What to minimize. A launch that fills the GPU pays for the time that a SIMD spends on each wave, whose stalls others
     * overlap. A small one pays for the time of one wave. Which it will be is not known, so this is a weighted mean of the two.
     */
    double cost(int occupancy) {
        double shared = busy + (cycles - busy) / occupancy;
        return StrictMath.pow(shared, SHARE_OF_FULL_LAUNCHES) * StrictMath.pow(cycles, 1 - SHARE_OF_FULL_LAUNCHES);
    }

    /** The least that more registers could make of this. */
    Estimate unstarved() {
        return new Estimate(Math.max(busy, cycles - starved), busy, 0);
    }
}
