package wavesmith.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import wavesmith.compiler.harness.Execution;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Launch;

/**
 * Kinds of wrong code that have reached the users of other compilers for these GPUs. Each is a file in {@code faults}
 * with a function of the lane's number, which is executed and compared with the same function in Java.
 */
class KnownFaultsTest {
    private static final int LANES = 64;

    private static String read(String name) throws IOException {
        try (InputStream file = KnownFaultsTest.class.getResourceAsStream("faults/" + name + ".ll")) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static void check(String name, IntUnaryOperator expected) throws IOException {
        for (String target : Execution.TARGETS) {
            assertThat(Execution.values(read(name), target, LANES))
                    .as(target)
                    .containsExactly(IntStream.range(0, LANES).map(expected).toArray());
        }
    }

    private static int half(float value) {
        return Float.floatToFloat16(value) & 0xffff;
    }

    @Test
    void equalHalvesAreNoInlineConstant() throws IOException {
        check("equal-halves", lane -> lane % 4 == 3 ? 1 : 0);
    }

    @Test
    void theHighHalfOfAConstantIsNotItsLowHalf() throws IOException {
        check("high-half", lane -> lane * (lane < 5 ? 7 : 9));
    }

    @Test
    void aPackedConstantKeepsBothHalves() throws IOException {
        check("packed-constant", lane -> half((float) (lane + lane % 8)));
    }

    @Test
    void aLiteralUsedTwiceAndAScalarFitTheBus() throws IOException {
        check("constant-bus", lane -> lane + 3 * 10 + 10);
    }

    @Test
    void aNegationDoesNotBecomeAModifierOfAnIntegerInstruction() throws IOException {
        check("integer-negation", lane -> {
            int sum = ((half((float) lane) ^ 0x8000) + lane) & 0xffff;
            return sum << 16 | sum;
        });
    }

    @Test
    void aClampKeepsWhatNanGives() throws IOException {
        // The maximum first gives 0 for NaN, and the minimum first gives 1.
        check("clamp-nan", lane -> lane == 0 ? 1 : 11);
    }

    @Test
    void aSubDwordSubtractionKeepsItsOrder() throws IOException {
        check("half-differences", lane -> 3 * (1000 - lane) + 5 * (lane - 1000));
    }

    @Test
    void aUniformVectorResultReachesAScalarArgument() throws IOException {
        check("vector-to-inreg", lane -> lane + 6);
    }

    @Test
    void oneConditionServesASelectAndABranchAroundACarry() throws IOException {
        check("scalar-condition", lane -> lane + 40 + 4);
    }

    @Test
    void aCounterIsReadAsItWasWhenTheLaneLeft() throws IOException {
        check("divergent-exit", lane -> lane % 7 + 1);
    }

    @Test
    void aValueSurvivesNestedJoins() throws IOException {
        check("nested-joins", lane -> lane % 2 == 0 ? lane + 100 : lane % 4 == 1 ? 3 * lane : lane + 200);
    }

    @Test
    void aLoadIsWaitedForOnTheBackEdge() throws IOException {
        check("back-edge-wait", lane -> lane + 5);
    }

    @Test
    void aReleaseWaitsForItsWriteBack() throws IOException {
        check("release", lane -> lane + 1);
        // The emulator has no caches to show a missing wait, so the instructions are read too.
        assertThat(Compiler.forTarget("gfx942").compileToAssembly(Source.of("release.ll", read("release"))))
                .containsPattern("buffer_wbl2[^\n]*\n(?:(?!.*store).*\n)*?\\s*s_waitcnt vmcnt\\(0\\)");
    }

    @Test
    void spillsSurviveALoopOverDescriptors() throws IOException {
        String ir = read("spill-in-waterfall");
        for (String target : Execution.TARGETS) {
            assertThat(Compiler.forTarget(target).compileToAssembly(Source.of("spill.ll", ir)))
                    .containsPattern("vgpr_spill_count: +[1-9]");
            int[] values = new int[LANES];
            Execution.launch(
                    ir, target, Launch.of("crowded").global(LANES).local(LANES).arguments(Argument.buffer(values)));
            assertThat(values)
                    .containsExactly(IntStream.range(0, LANES)
                            .map(lane -> 40 * lane + (lane % 2 == 0 ? 11 : 22))
                            .toArray());
        }
    }
}
