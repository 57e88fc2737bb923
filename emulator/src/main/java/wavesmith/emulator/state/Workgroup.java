package wavesmith.emulator.state;

/**
 * What the waves of one workgroup share.
 *
 * @param number the workgroup's position in the grid
 * @param scratchBytes the size of each lane's scratch
 * @param spansComputeUnits whether its waves may sit behind different caches, so that their accesses to global
 *     memory are not ordered by themselves
 * @param sramEcc whether the code must expect error correction, under which a 16-bit load clears the other half
 */
public record Workgroup(
        long number,
        GlobalMemory memory,
        GlobalDataShare gds,
        Barriers barriers,
        Region lds,
        int scratchBytes,
        boolean spansComputeUnits,
        boolean sramEcc) {}
