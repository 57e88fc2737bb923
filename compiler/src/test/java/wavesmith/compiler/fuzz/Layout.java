package wavesmith.compiler.fuzz;

/**
 * Where a random kernel finds its input and leaves its output. Both buffers have a row for each work item, and row 0 of
 * the input also serves as uniform data.
 */
record Layout(int items, int variables, int accumulators, int arrays) {
    /** The bytes of each kind of memory that a work item has to itself. A row starts with those of global memory. */
    static final int OWN = 128;

    /** The bytes for a typed array. */
    static final int ARRAY = 256;

    /** The bytes for a value of any type. */
    static final int SLOT = 64;

    /** The kernel ends by copying its LDS and its stack to these offsets. */
    static final int LDS_COPY = OWN;

    static final int STACK_COPY = LDS_COPY + OWN;

    /** In row 0, the cells that all work items update. */
    static final int SHARED = STACK_COPY + OWN;

    static final int SHARED_COPY = SHARED + SLOT;

    static final int DIGEST = SHARED_COPY + SLOT;

    /** The slots for values from the middle of the kernel. */
    static final int TRACES = 12;

    private static final int FIRST_TRACE = DIGEST + SLOT;

    static int trace(int index) {
        return FIRST_TRACE + SLOT * (index % TRACES);
    }

    static int variable(int index) {
        return FIRST_TRACE + SLOT * (TRACES + index);
    }

    /** An accumulator of matrix products may fill two slots. */
    int accumulator(int index) {
        return variable(variables + 2 * index);
    }

    int array(int index) {
        return accumulator(accumulators) + ARRAY * index;
    }

    int row() {
        return array(arrays);
    }

    int bytes() {
        return items * row();
    }
}
