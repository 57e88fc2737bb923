package wavesmith.compiler.linearize;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;

/** Each lane of a wave computes what it would compute alone, whatever the graph. */
class RandomControlFlowTest {
    private static final int FIRST = Integer.getInteger("wavesmith.firstSeed", 0);
    private static final int GRAPHS = Integer.getInteger("wavesmith.seeds", 300);
    private static final int ITEMS = 70;

    @ParameterizedTest
    @ValueSource(strings = {"gfx1100", "gfx942"})
    void lanesAgreeWithJava(String target) {
        Compiler compiler = Compiler.forTarget(target).verifying();
        for (int seed = FIRST; seed < FIRST + GRAPHS; seed++) {
            RandomGraph graph = new RandomGraph(seed);
            assertThatCode(() -> check(compiler, graph))
                    .as("seed %d:%n%s", seed, graph.text())
                    .doesNotThrowAnyException();
        }
    }

    private static void check(Compiler compiler, RandomGraph graph) {
        Emulator emulator = Emulator.load(
                compiler.compile(Source.of("graph.ll", graph.text())).codeObject());
        for (int input : new int[] {0, 11, 30}) {
            int[] output = new int[ITEMS * RandomGraph.OUTPUTS];
            emulator.run(Launch.of("graph")
                    .global(ITEMS)
                    .local(ITEMS)
                    .arguments(Argument.buffer(output), Argument.value(input)));
            for (int item = 0; item < ITEMS; item++) {
                assertThat(Arrays.copyOfRange(output, item * RandomGraph.OUTPUTS, (item + 1) * RandomGraph.OUTPUTS))
                        .as("work item %d with input %d", item, input)
                        .isEqualTo(graph.evaluate(item, input));
            }
        }
    }
}
