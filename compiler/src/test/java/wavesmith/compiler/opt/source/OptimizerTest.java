package wavesmith.compiler.opt.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import wavesmith.compiler.harness.Execution;
import wavesmith.compiler.harness.PassCases;
import wavesmith.testing.TextCases;

/** The property wavesmith.seeds asks for more random programs. */
class OptimizerTest {
    private static final int LANES = 8;

    /** A case shows its module simplified. If that has a function {@code @f}, it is also executed. */
    @TestFactory
    Stream<DynamicNode> cases() {
        return TextCases.of(OptimizerTest.class, (_, input) -> {
            if (input.contains("define i32 @f(")) {
                assertSameValues(input, "gfx1100");
            }
            return PassCases.run("inline shape-loops", input);
        });
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("wavesmith.seeds", 30));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void randomStatementsKeepTheirMeaning(long seed) {
        assertSameValues(new RandomStatements(seed).text(), Execution.TARGETS.get((int) (seed % 2)));
    }

    private static void assertSameValues(String ir, String target) {
        assertThat(Execution.values(ir, target, LANES)).as(ir).isEqualTo(Execution.values(literal(ir), target, LANES));
    }

    /** Makes every access volatile, which no pass may then promote, move or drop. */
    private static String literal(String ir) {
        return ir.replaceAll("(= load| store) (?!volatile|atomic)", "$1 volatile ");
    }
}
