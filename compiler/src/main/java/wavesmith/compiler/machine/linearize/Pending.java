package wavesmith.compiler.machine.linearize;

/**
 * A set of block indices that never changes, so that sets which differ little share most of their memory. It is a treap,
 * with the union of Blelloch and Reid-Miller, "Fast Set Operations Using Treaps".
 */
final class Pending {
    static final Pending NONE = new Pending();

    private final int block;
    private final Pending lower;
    private final Pending higher;

    private Pending() {
        block = WaveGraph.NOWHERE;
        lower = this;
        higher = this;
    }

    private Pending(int block, Pending lower, Pending higher) {
        this.block = block;
        this.lower = lower;
        this.higher = higher;
    }

    /** The lowest index, or {@link WaveGraph#NOWHERE}. */
    int first() {
        return lower == NONE ? block : lower.first();
    }

    Pending with(int index) {
        return union(new Pending(index, NONE, NONE));
    }

    Pending union(Pending other) {
        if (other == this || other == NONE) {
            return this;
        }
        if (this == NONE || other.priority() > priority()) {
            return other.union(this);
        }
        return withSides(lower.union(other.below(block)), higher.union(other.above(block)));
    }

    Pending above(int index) {
        if (this == NONE || block == index) {
            return higher;
        }
        return block < index ? higher.above(index) : withSides(lower.above(index), higher);
    }

    private Pending below(int index) {
        if (this == NONE || block == index) {
            return lower;
        }
        return block > index ? lower.below(index) : withSides(lower, higher.below(index));
    }

    private Pending withSides(Pending newLower, Pending newHigher) {
        return newLower == lower && newHigher == higher ? this : new Pending(block, newLower, newHigher);
    }

    /** Scatters the indices, by the golden ratio. */
    private int priority() {
        return block * 0x9e3779b9;
    }
}
