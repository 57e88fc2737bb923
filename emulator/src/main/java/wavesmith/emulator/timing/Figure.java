package wavesmith.emulator.timing;

/**
 * Every figure of the model, in cycles unless its name says otherwise. The columns are GCN 5 (as gfx906), CDNA 1 to 4
 * and RDNA 2 to 4. "Traces" are those of gfx1100 and gfx1200 that docs/reference/timing.md describes; RDNA 2 is assumed to equal them.
 */
enum Figure {
    /** From one instruction of a wave to its next, and a VALU pass. Manuals. */
    ISSUE(4, 4, 4, 4, 4, 1, 1, 1),
    /** Passes of a transcendental. llvm-mca and traces; CDNA 4's white paper doubles the rate. */
    TRANSCENDENTAL_PASSES(4, 4, 4, 4, 2, 4, 4, 4),
    /** Passes of a 32-bit integer product. llvm-mca and traces. */
    MULTIPLY_PASSES(4, 4, 1, 1, 1, 4, 4, 4),
    /** Passes of a 64-bit shift or comparison. llvm-mca and traces. */
    WIDE_PASSES(2, 2, 1, 1, 1, 2, 2, 2),
    /** Passes in double precision. The peak rates of MI50 and MI100, and llvm-mca. */
    DOUBLE_PASSES(2, 2, 1, 1, 1, 16, 32, 32),
    /** From a VALU instruction's last pass until another can use the result. llvm-mca and traces. */
    VECTOR_LATENCY(0, 0, 0, 0, 0, 4, 4, 4),
    /** The same for a transcendental. llvm-mca. */
    TRANSCENDENTAL_LATENCY(0, 0, 0, 0, 0, 6, 6, 6),
    /** From a scalar instruction to one that uses its result. llvm-mca and traces. */
    SCALAR_LATENCY(0, 0, 0, 0, 0, 2, 2, 2),
    /** The same for scalar floating point. llvm-mca. */
    SCALAR_FLOAT_LATENCY(0, 0, 0, 0, 0, 4, 4, 4),
    /** From a VALU instruction's last pass until memory instructions, branches and the scalar unit may follow. Traces. */
    VECTOR_DRAIN(0, 0, 0, 0, 0, 16, 16, 16),
    /** From a scalar instruction until memory instructions and conditional branches may follow. Traces. */
    SCALAR_DRAIN(0, 0, 0, 0, 0, 9, 9, 9),
    /** From a vector memory or LDS instruction until it has read its registers, and the VALU may follow. Traces. */
    OPERAND_READ(0, 0, 0, 0, 0, 7, 7, 7),
    /** For how long a matrix instruction keeps the VALU, if it lets it run at all. AMD's matrix instruction calculator. */
    MATRIX_ISSUE(0, 8, 4, 4, 4, 0, 0, 0),
    /** A pass of a matrix instruction. The calculator. */
    MATRIX_PASS(4, 4, 4, 4, 4, 4, 4, 4),
    /** Traces; assumed for GCN and CDNA. */
    TAKEN_BRANCH(16, 16, 16, 16, 16, 9, 9, 9),
    UNTAKEN_BRANCH(4, 4, 4, 4, 4, 3, 3, 3),
    /** From the last wave's arrival. Traces; assumed for GCN and CDNA. */
    BARRIER(16, 16, 16, 16, 16, 16, 16, 16),
    /** The workgroups of several waves that a unit holds. Assumed, as LLVM does. */
    BARRIERS(16, 16, 16, 16, 16, 32, 32, 32),
    /** From a workgroup's end to its successor's start. Assumed. */
    LAUNCH(64, 64, 64, 64, 64, 64, 64, 64),
    /** The SIMDs that share LDS banks and a vector cache. Manuals. */
    SIMDS_PER_CACHE(4, 4, 4, 4, 4, 2, 2, 2),
    /** Each serves a dword in a cycle. Manuals. */
    LDS_BANKS(32, 32, 32, 32, 64, 32, 32, 32),
    /** Beyond the cycles in the banks. Traces; assumed for GCN and CDNA. */
    LDS_LATENCY(60, 60, 60, 60, 60, 31, 31, 31),
    /** The work that may queue for LDS before a SIMD has to wait. Assumed. */
    LDS_QUEUE(64, 64, 64, 64, 64, 64, 64, 64),
    /** White papers and manuals. */
    LINE_BYTES(64, 64, 64, 128, 128, 128, 128, 128),
    VECTOR_CACHE_KILOBYTES(16, 16, 16, 32, 32, 16, 32, 32),
    /** What the vector cache delivers in a cycle, of at most one line. White papers. */
    CACHE_BYTES_PER_CYCLE(64, 64, 64, 128, 128, 128, 128, 128),
    /** The lanes whose addresses are worked out in a cycle. Traces; assumed for GCN and CDNA. */
    ADDRESSES_PER_CYCLE(16, 16, 16, 16, 16, 16, 16, 16),
    /** A vector cache's share of L2's bandwidth: the white papers' totals by the compute units, to a power of two. */
    L2_BYTES_PER_CYCLE(32, 32, 32, 64, 64, 32, 32, 32),
    /** A hit in the vector cache. Assumed. */
    CACHE_LATENCY(120, 120, 120, 120, 120, 80, 80, 80),
    /** Stores, scratch and instructions, which L2 serves. The stores in the traces; assumed for GCN and CDNA. */
    L2_LATENCY(300, 300, 300, 300, 300, 320, 320, 340),
    /** A load that misses. Assumed: between L2's latency and the 720 to 1,090 of the traces' single loads from DRAM. */
    MISS_LATENCY(500, 500, 500, 500, 500, 500, 500, 500),
    /** The work that may queue for memory before a SIMD has to wait. Assumed. */
    MEMORY_QUEUE(512, 512, 512, 512, 512, 512, 512, 512),
    /** A hit in the scalar cache. Assumed. */
    SCALAR_CACHE_LATENCY(40, 40, 40, 40, 40, 40, 40, 40),
    /** White papers. */
    SCALAR_CACHE_KILOBYTES(16, 16, 16, 16, 16, 16, 16, 16),
    INSTRUCTION_CACHE_KILOBYTES(32, 32, 32, 64, 64, 32, 32, 32),
    /** The code that one trip to L2 brings. The trace of gfx1200; assumed for the others. */
    FETCH_BYTES(256, 256, 256, 256, 256, 256, 256, 256);

    @SuppressWarnings("ImmutableEnumChecker") // Never written.
    private final int[] values;

    Figure(int... values) {
        this.values = values;
    }

    int in(Architecture architecture) {
        return values[architecture.ordinal()];
    }
}
