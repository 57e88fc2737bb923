package wavesmith.emulator.inspect;

import org.jspecify.annotations.Nullable;
import wavesmith.emulator.check.Errata;
import wavesmith.emulator.check.Erratum;
import wavesmith.emulator.execute.Step;

/**
 * A rule that the code breaks.
 *
 * @param step the instruction, unless the fault is in the descriptor or there is no valid instruction
 * @param erratum null for any other rule
 */
public record Defect(
        String function,
        long address,
        @Nullable Step step,
        String reason,
        @Nullable Erratum erratum) {
    Defect(String function, long address, @Nullable Step step, String reason) {
        this(function, address, step, reason, null);
    }

    public Defect(String function, Errata.Occurrence occurrence) {
        this(function, occurrence.step().address, occurrence.step(), occurrence.reason(), occurrence.erratum());
    }
}
