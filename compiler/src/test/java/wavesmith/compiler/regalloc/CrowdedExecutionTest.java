package wavesmith.compiler.regalloc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.Compilation;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;

/** Spills, reloads and saved registers keep every lane's values, whichever lanes are active when they run. */
class CrowdedExecutionTest {
    private static final int PROGRAMS = Integer.getInteger("wavesmith.seeds", 10);
    private static final int ITEMS = 70;
    private static final long INPUT = 12345;

    @ParameterizedTest
    @ValueSource(strings = {"gfx1100", "gfx942"})
    void lanesAgreeWithJava(String target) {
        Compiler compiler = Compiler.forTarget(target).verifying();
        int spilling = 0;
        for (int seed = 0; seed < PROGRAMS; seed++) {
            CrowdedProgram program = new CrowdedProgram(seed);
            Compilation compilation = compiler.compile(Source.of("crowded.ll", program.text()));
            long[] output = new long[ITEMS * CrowdedProgram.VARIABLES];
            Emulator.load(compilation.codeObject())
                    .run(Launch.of("crowded")
                            .global(ITEMS)
                            .local(ITEMS)
                            .arguments(Argument.buffer(output), Argument.value(INPUT)));
            for (int item = 0; item < ITEMS; item++) {
                int first = item * CrowdedProgram.VARIABLES;
                assertThat(Arrays.copyOfRange(output, first, first + CrowdedProgram.VARIABLES))
                        .as("seed %d, work item %d", seed, item)
                        .isEqualTo(program.evaluate(item, INPUT));
            }
            spilling += compilation.kernels().getFirst().scratchBytes() > 0 ? 1 : 0;
        }
        assertThat(spilling).isGreaterThan(PROGRAMS / 2);
    }
}
