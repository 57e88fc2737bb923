package wavesmith.compiler.machine.finish;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.Listing;
import wavesmith.compiler.pipeline.Pass;
import wavesmith.compiler.pipeline.Passes;
import wavesmith.isa.Target;
import wavesmith.testing.TextCases;

/** Runs one step on each text case. The options are a target, the step, and perhaps "callable" or "wave64". */
class StepsTest {
    @TestFactory
    Stream<DynamicNode> cases() {
        return TextCases.of(StepsTest.class, StepsTest::run);
    }

    private static String run(String options, String input) {
        List<String> words = List.of(options.split(" ", -1));
        Target named = Target.named(words.get(0));
        Target target = words.contains("wave64") ? named.withWaveSize(64) : named;
        CodeFunction function = Snippet.parse(target, !words.contains("callable"), input);
        Pass.OnCode step = Passes.finishing(target).stream()
                .filter(each -> each.name().equals(words.get(1)))
                .findFirst()
                .orElseThrow();
        step.action().accept(function);
        // Encoding shows that every instruction is still legal.
        ByteEmitter.emit(function);
        return Listing.of(function).replace("\t", "  ");
    }
}
