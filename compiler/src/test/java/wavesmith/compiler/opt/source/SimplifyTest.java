package wavesmith.compiler.opt.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import wavesmith.compiler.harness.Execution;
import wavesmith.compiler.harness.PassCases;
import wavesmith.testing.TextCases;

/** The property wavesmith.seeds asks for more random programs. */
class SimplifyTest {
    private static final int LANES = 8;

    /** A case shows its module simplified. If that has a function {@code @f}, it is also executed. */
    @TestFactory
    Stream<DynamicNode> cases() {
        return TextCases.of(SimplifyTest.class, (_, input) -> {
            if (input.contains("define i32 @f(")) {
                assertSameValues(input, "gfx1100");
            }
            return PassCases.run("inline", Reference.unoptimised(input));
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
        assertThat(Execution.values(Reference.unoptimised(ir), target, LANES))
                .as(ir)
                .isEqualTo(Execution.values(Reference.literal(ir), target, LANES));
    }

    @Test
    void aFunctionWithoutAScalarInASlotIsLeftAlone() {
        String ir = """
            declare void @fill(ptr addrspace(5))
            define i32 @g(i32 %x) {
              %escapes = alloca i32, addrspace(5)
              store i32 %x, ptr addrspace(5) %escapes
              call void @fill(ptr addrspace(5) %escapes)
              %sum = add i32 1, 2
              ret i32 %sum
            }
            """;
        assertThat(PassCases.run("inline", ir)).contains("add 1, 2");
        assertThat(PassCases.run("inline", Reference.unoptimised(ir))).contains("return 3");
    }
}
