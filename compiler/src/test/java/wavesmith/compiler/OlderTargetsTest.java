package wavesmith.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.emulator.Emulator;

/** What gfx10.1 and the processors before gfx9 need done in ways of their own. */
class OlderTargetsTest {
    /** The code, in which the checker must find nothing. */
    private static String assembly(String target, String ir) {
        Compiler compiler = Compiler.forTarget(target).verifying();
        assertThat(Emulator.load(compiler.compile(Source.of("o.ll", ir)).codeObject())
                        .check())
                .isEmpty();
        return compiler.compileToAssembly(Source.of("o.ll", ir));
    }

    @ParameterizedTest
    @CsvSource({"gfx1010, 62, 0", "gfx1010, 63, 1", "gfx1010, 64, 0", "gfx1030, 63, 0"})
    void noBranchPassesOver63Words(String target, int words, int nops) {
        String code = assembly(target, """
            define amdgpu_kernel void @k() {
              call void asm sideeffect "s_cbranch_scc0 over\\0A.rept %d\\0Av_nop\\0A.endr\\0Aover:", ""()
              ret void
            }
            """.formatted(words));
        assertThat(code.lines().filter(line -> line.contains("s_nop"))).hasSize(nops);
    }

    @Test
    void separateImageAddressesAreFewAndStandInNoClause() {
        String ir = """
            define float @f(<8 x i32> inreg %i, <4 x i32> inreg %s, float %x, float %y, float %z) {
              %a = call float @llvm.amdgcn.image.sample.2d.f32.f32(i32 1, float %y, float %x, <8 x i32> %i, <4 x i32> %s, i1 0, i32 0, i32 0)
              %b = call float @llvm.amdgcn.image.sample.2d.f32.f32(i32 1, float %z, float %x, <8 x i32> %i, <4 x i32> %s, i1 0, i32 0, i32 0)
              %c = call float @llvm.amdgcn.image.sample.d.2d.f32.f32.f32(i32 1, float %a, float %b, float %z, float %y, float %x, float %z, <8 x i32> %i, <4 x i32> %s, i1 0, i32 0, i32 0)
              ret float %c
            }
            """;
        assertThat(assembly("gfx1010", ir)).doesNotContain("s_clause").containsPattern("image_sample_d v\\d+, v\\[");
        assertThat(assembly("gfx1030", ir)).containsPattern("image_sample_d v\\d+, \\[");
    }
}
