package wavesmith.emulator.dispatch;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.check.Allocation;
import wavesmith.emulator.check.Errata;
import wavesmith.emulator.check.InstructionErrata;
import wavesmith.emulator.execute.Step;

/** Looks for the errata of single instructions, once for each that the waves of a launch execute. */
final class ErrataWatch {
    private final Errata errata;
    private final InstructionErrata rules;
    private final Allocation allocation;

    /** By dword. Threads that race here only look at an instruction twice. */
    private final boolean[] visited;

    ErrataWatch(Errata errata, Allocation allocation, int imageBytes) {
        this.errata = errata;
        this.rules = new InstructionErrata(errata);
        this.allocation = allocation;
        this.visited = new boolean[imageBytes / Integer.BYTES];
    }

    void visit(Step step, @Nullable Step previous) {
        int index = (int) (step.address / Integer.BYTES);
        if (!visited[index]) {
            // A jump may come here later, past the shield.
            visited[index] = !InstructionErrata.shields(previous);
            rules.check(step, previous);
            rules.checkRoom(step, allocation);
        }
    }

    /** Forgets what has been found since {@link Errata#found} gave a list. */
    void undo(List<Errata.Occurrence> earlier) {
        errata.restore(earlier);
        Arrays.fill(visited, false);
    }
}
