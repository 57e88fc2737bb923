package wavesmith.compiler.machine.finish;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.FinishedFunction;
import wavesmith.isa.Feature;
import wavesmith.isa.Generation;
import wavesmith.isa.Target;

/** Takes a function from assigned registers to bytes. */
public final class Finisher {
    record Step(String name, Predicate<Target> applies, Consumer<CodeFunction> run) {}

    /** Nothing moves or goes once the waits are in, so each later step keeps true what the earlier ones arranged. */
    static final List<Step> STEPS = List.of(
            new Step("jumps", _ -> true, Jumps::run),
            new Step("repeats", _ -> true, ScalarRepeats::run),
            new Step("peepholes", _ -> true, ScalarPeepholes::run),
            new Step("shrink", _ -> true, Shrinker::run),
            new Step("twins", target -> pairs(target) && target.has(Feature.DUAL_SOURCE_PARITY_BUG), SourceTwins::run),
            new Step("pair", Finisher::pairs, DualIssue::run),
            new Step("errata", _ -> true, Workarounds::run),
            new Step("waits", _ -> true, WaitInsertion::run),
            new Step("replay", target -> target.has(Feature.XNACK), ReplayBreaks::run),
            new Step("wait-states", target -> target.generation() == Generation.GFX9, NopInsertion::run),
            new Step("forwarding", target -> target.generation().atLeast(Generation.GFX11), ForwardingHazards::run),
            new Step("scalar-hazards", target -> target.generation() == Generation.GFX12, ScalarHazards::run),
            new Step("clauses", target -> target.generation().atLeast(Generation.GFX10), Clauses::run),
            new Step("delays", target -> target.has(Feature.DELAY_ALU), DelayHints::run),
            new Step("long-branches", _ -> true, LongBranches::run));

    private Finisher() {}

    private static boolean pairs(Target target) {
        return target.has(Feature.VOPD) && target.waveSize() == 32;
    }

    /** Finishes functions in place. All go through a step before any takes the next, while its code is in the cache. */
    public static List<FinishedFunction> finish(List<CodeFunction> functions) {
        for (Step step : STEPS) {
            for (CodeFunction function : functions) {
                if (step.applies.test(function.target())) {
                    step.run.accept(function);
                }
            }
        }
        List<FinishedFunction> finished = new ArrayList<>();
        for (CodeFunction function : functions) {
            finished.add(ByteEmitter.emit(function));
        }
        return finished;
    }
}
