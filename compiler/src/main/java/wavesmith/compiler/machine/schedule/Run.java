package wavesmith.compiler.machine.schedule;

/**
 * The kinds of instructions that RDNA issues best in runs. A memory instruction waits until its wave's ALUs have drained,
 * and the next vector instruction until it has read its registers, so every change between them is a stall.
 */
enum Run {
    SCALAR(32),
    VECTOR(32),
    MEMORY(64);

    /** A run goes on with units up to this many ranks behind the most urgent one, which waits meanwhile. */
    final int reach;

    Run(int reach) {
        this.reach = reach;
    }
}
