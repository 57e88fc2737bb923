package wavesmith.emulator.timing;

/** Where an instruction enters a SIMD. Instructions of different waves issue together if their ports differ. */
enum Port {
    VECTOR,
    TRANSCENDENTAL,
    /** Open when both the VALU and the matrix unit are free. */
    MATRIX,
    SCALAR,
    LDS,
    MEMORY,
    /** Always open: waits, branches and the like stay in the sequencer. */
    NONE
}
