package wavesmith.emulator.execute;

import org.jspecify.annotations.Nullable;
import wavesmith.emulator.state.LaneAddress;
import wavesmith.emulator.state.Wave;

/** Finds what one lane of a memory instruction addresses. */
@FunctionalInterface
interface LaneAddressing {
    /**
     * Returns the place of some bytes at a distance from the lane's address, or null where a buffer's
     * range check turns the access into nothing.
     */
    @Nullable
    LaneAddress locate(Wave wave, int lane, int distance, int bytes);
}
