package wavesmith.emulator.inspect;

import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;

/**
 * A rule that some path breaks.
 *
 * @param step the instruction, unless the fault is in the descriptor or there is no valid instruction
 */
public record Defect(
        String function, long address, @Nullable Step step, String reason) {}
