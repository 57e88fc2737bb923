package wavesmith.compiler.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of one kernel or callable function.
 *
 * @param kernel its figures at launch; null for a callable function
 * @param vectorBudget what bounds its vector registers, in words that go before "room for 64"
 */
public record FunctionReport(
        String name,
        @Nullable KernelFigures kernel,
        String vectorBudget,
        List<CodeLine> code,
        List<SpilledValue> spills,
        List<PassText> passes) {
    /**
     * The function after a pass.
     *
     * @param text null if the report had no room left for it
     */
    public record PassText(String pass, @Nullable String text) {}

    /** The first instruction at which the most values of a kind are live. */
    public CodeLine peak(RegisterKind kind) {
        CodeLine peak = code.getFirst();
        for (CodeLine line : code) {
            peak = line.live(kind) > peak.live(kind) && !line.isLabel() ? line : peak;
        }
        return peak;
    }

    public int instructions() {
        return (int) code.stream().filter(line -> !line.isLabel()).count();
    }
}
