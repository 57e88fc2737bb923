package wavesmith.compiler.machine.regalloc;

/** A row of one-dword cells outside the registers of a bank. A tuple of registers goes to consecutive cells. */
sealed interface SpillArea permits ScratchArea, LaneArea {
    void store(PhysicalBuilder builder, int cell, int registers);

    void load(PhysicalBuilder builder, int registers, int cell);
}
