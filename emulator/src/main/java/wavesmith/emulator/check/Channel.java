package wavesmith.emulator.check;

import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/**
 * A stream of memory accesses. Several may share a counter, but only within an ordered one does a
 * count above zero say anything about which accesses are complete.
 */
public enum Channel {
    /** Vector memory loads, and stores too where they have no counter of their own. */
    LOAD(true, "vmcnt", "loadcnt"),
    STORE(true, "vscnt", "storecnt"),
    /** Only gfx12 counts samples and ray tests apart from other loads. */
    SAMPLE(true, "vmcnt", "samplecnt"),
    RAY(true, "vmcnt", "bvhcnt"),
    LDS(true, "lgkmcnt", "dscnt"),
    SCALAR(false, "lgkmcnt(0)", "kmcnt 0"),
    /** On gfx9, a flat access may overtake and be overtaken on both counters. */
    FLAT_MEMORY(false, "vmcnt(0)", ""),
    FLAT_LDS(false, "lgkmcnt(0)", ""),
    /** The copies of gfx125x between memory and LDS. */
    ASYNC(true, "", "asynccnt"),
    TENSOR(true, "", "tensorcnt");

    final boolean isOrdered;
    private final String sharedCounter;
    private final String splitCounter;

    Channel(boolean isOrdered, String sharedCounter, String splitCounter) {
        this.isOrdered = isOrdered;
        this.sharedCounter = sharedCounter;
        this.splitCounter = splitCounter;
    }

    String counter(Target target) {
        return target.has(Feature.SPLIT_WAIT_COUNTERS) ? splitCounter : sharedCounter;
    }
}
