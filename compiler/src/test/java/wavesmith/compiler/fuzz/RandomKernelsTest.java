package wavesmith.compiler.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.testing.LlvmTool;

class RandomKernelsTest {
    private static final int SEEDS = 60;

    @ParameterizedTest
    @ValueSource(strings = {"gfx1100", "gfx942"})
    void compiledCodeAgreesWithTheInterpreter(String target) {
        long first = (long) SEEDS * target.hashCode();
        for (long seed = first; seed < first + SEEDS; seed++) {
            Trial trial = new Trial(target, seed);
            assertThat(trial.failure(trial.wavesmith())).as("seed %d", seed).isEmpty();
        }
    }

    @Test
    void llvmsCodeAgreesWithTheInterpreter() {
        LlvmTool.LLC.require();
        for (long seed = 0; seed < 8; seed++) {
            assertThat(new Trial("gfx1100", seed).failure(text -> LlvmTool.compile("gfx1100", text)))
                    .as("seed %d", seed)
                    .isEmpty();
        }
    }

    @Test
    void aMiscompileIsFoundAndShrunk() {
        String report = LongStream.range(0, 20)
                .mapToObj(seed -> new Trial("gfx1100", seed))
                .flatMap(trial ->
                        trial.failure(text -> trial.wavesmith().apply(text.replace("= lshr", "= ashr"))).stream())
                .findFirst()
                .orElseThrow();
        assertThat(report).contains("expected", "= lshr");
        assertThat(report.lines().count()).isLessThan(200);
    }
}
