package wavesmith.cli.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;

/** A quick, seeded slice of what {@code scripts/fuzz-reader} does, without Jazzer's guidance. */
class ReaderFuzzTest {
    private static final int DAMAGED_INPUTS = 300;

    @ParameterizedTest
    @EnumSource(
            names = {"COMPILER", "BITCODE"},
            mode = EnumSource.Mode.EXCLUDE)
    void damagedInputIsAcceptedOrRefusedWithItsPlace(Reader reader) {
        List<byte[]> seeds = new Seeds(Path.of("..")).inputs(reader);
        assertThat(seeds)
                .anyMatch(reader::accepts)
                .anyMatch(seed -> !reader.accepts(Arrays.copyOf(seed, seed.length / 2)));
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < DAMAGED_INPUTS; i++) {
            byte[] seed = seeds.get(random.nextInt(seeds.size()));
            byte[] input = seed.clone();
            for (int changes = random.nextInt(1, 4); changes > 0 && seed.length > 0; changes--) {
                input[random.nextInt(seed.length)] = seed[random.nextInt(seed.length)];
            }
            assertThatCode(() -> reader.accepts(input))
                    .as(() -> HexFormat.of().formatHex(input))
                    .doesNotThrowAnyException();
        }
    }

    @Test
    void oddStatementsCompileOrAreRefused() {
        OddStatements statements = new Seeds(Path.of("..")).statements(1);
        int count = Integer.getInteger("wavesmith.statements", 1000);
        int accepted = 0;
        for (int i = 0; i < count; i++) {
            byte[] kernel = statements.next().getBytes(UTF_8);
            try {
                accepted += Reader.COMPILER.accepts(kernel) ? 1 : 0;
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError(Reader.targetFor(kernel) + "\n" + new String(kernel, UTF_8), e);
            }
        }
        assertThat(accepted).isBetween(count / 10, count / 2);
    }

    @Test
    void anUndefinedScalarOffsetIsEncodedWhereNoConstantCanBe() {
        Source source = Source.of("k.ll", """
            define i32 @f(<4 x i32> inreg %resource) {
              %r = call i32 @llvm.amdgcn.raw.buffer.load(<4 x i32> %resource, i32 0, i32 poison, i32 0)
              ret i32 %r
            }
            """);
        assertThat(Compiler.forTarget("gfx1201").compileToAssembly(source))
                .containsPattern("buffer_load_b32 .*], null");
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void anUndefinedMatrixSumGetsAccumulatorRegisters() {
        Source source = Source.of("k.ll", """
            define <4 x float> @f(float %a, float inreg %b) {
              %r = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %b, <4 x float> poison, i32 0, i32 0, i32 0)
              ret <4 x float> %r
            }
            """);
        assertThat(Compiler.forTarget("gfx908").verifying().compileToAssembly(source))
                .containsPattern("v_mfma.*, a\\[\\d+:\\d+]\n");
    }
}
