package wavesmith.compiler.prepare;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import wavesmith.compiler.harness.Execution;

/** Runs random programs through the whole compiler. The property wavesmith.seeds asks for more of them. */
class RandomProgramTest {
    private static final int LANES = 40;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("wavesmith.seeds", 60));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyLaneComputesWhatTheProgramMeans(long seed) {
        RandomProgram program = new RandomProgram(seed);
        int[] expected = IntStream.range(0, LANES).map(program::valueFor).toArray();
        for (String target : Execution.TARGETS) {
            assertThat(Execution.values(program.text(), target, LANES))
                    .as("seed %d on %s", seed, target)
                    .isEqualTo(expected);
        }
    }
}
