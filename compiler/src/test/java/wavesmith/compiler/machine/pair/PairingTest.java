package wavesmith.compiler.machine.pair;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;

/** Operations are paired where that pays, and give the same values. All numbers are small and whole, so nothing rounds. */
class PairingTest {
    private static final int ITEMS = 32;
    private static final int ROUNDS = 3;

    /** An item's row has four elements, a to d, and is written back. */
    private static final String KERNEL = """
        target triple = "amdgcn-amd-amdhsa"
        define amdgpu_kernel void @k(ptr addrspace(1) %rows, i32 %rounds) {
        entry:
          %item = call i32 @llvm.amdgcn.workitem.id.x()
          %row = getelementptr [4 x i32], ptr addrspace(1) %rows, i32 %item
          %all = load <4 x TYPE>, ptr addrspace(1) %row
          %a = extractelement <4 x TYPE> %all, i32 0
          %b = extractelement <4 x TYPE> %all, i32 1
          %c = extractelement <4 x TYPE> %all, i32 2
          %d = extractelement <4 x TYPE> %all, i32 3
        BODY
          %first = insertelement <2 x TYPE> poison, TYPE %x, i32 0
          %both = insertelement <2 x TYPE> %first, TYPE %y, i32 1
          store <2 x TYPE> %both, ptr addrspace(1) %row
          ret void
        }
        !0 = distinct !{!0, !1}
        !1 = !{!"llvm.loop.unroll.disable"}
        """;

    private interface Reference {
        float[] apply(float a, float b, float c, float d);
    }

    private static String check(String target, String type, String body, Reference reference) {
        Source source = Source.of("case.ll", KERNEL.replace("BODY", body).replace("TYPE", type));
        Compiler compiler = Compiler.forTarget(target).verifying();
        boolean isHalf = type.equals("half");
        float[] inputs = new float[4 * ITEMS];
        int[] rows = new int[4 * ITEMS];
        Random random = new Random(1);
        for (int i = 0; i < inputs.length; i++) {
            inputs[i] = 1 + random.nextInt(9);
            if (isHalf) {
                rows[i / 4 * 4 + i % 4 / 2] |= Float.floatToFloat16(inputs[i]) << (16 * (i % 2));
            } else {
                rows[i] = Float.floatToRawIntBits(inputs[i]);
            }
        }
        Emulator.load(compiler.compile(source).codeObject())
                .run(Launch.of("k")
                        .global(ITEMS)
                        .local(ITEMS)
                        .arguments(Argument.buffer(rows), Argument.value(ROUNDS)));
        for (int i = 0; i < rows.length; i += 4) {
            float x = isHalf ? Float.float16ToFloat((short) rows[i]) : Float.intBitsToFloat(rows[i]);
            float y = isHalf ? Float.float16ToFloat((short) (rows[i] >> 16)) : Float.intBitsToFloat(rows[i + 1]);
            assertThat(new float[] {x, y})
                    .containsExactly(reference.apply(inputs[i], inputs[i + 1], inputs[i + 2], inputs[i + 3]));
        }
        return compiler.compileToAssembly(source);
    }

    private static long count(String assembly, String pattern) {
        return Pattern.compile(pattern).matcher(assembly).results().count();
    }

    @ParameterizedTest
    @CsvSource({"gfx942,float", "gfx950,float", "gfx900,half", "gfx942,half", "gfx1100,half", "gfx1201,half"})
    void chainsArePairedWithSwizzlesAndSigns(String target, String type) {
        String assembly = check(target, type, """
            %p = fmul TYPE %a, %d
            %x = fsub TYPE %p, %b
            %q = fmul TYPE %d, %b
            %y = fadd TYPE %a, %q
            """, (a, b, _, d) -> new float[] {a * d - b, a + d * b});
        assertThat(count(assembly, "v_pk_(mul|add)_f")).isEqualTo(2);
        assertThat(assembly).doesNotContainPattern("v_pack|v_perm|v_mov_b32.*, v");
    }

    @ParameterizedTest
    @CsvSource({"gfx942,float", "gfx950,float", "gfx942,half", "gfx1100,half"})
    void sumsStayPairedRoundALoop(String target, String type) {
        String assembly = check(
                target,
                type,
                """
              br label %loop
            loop:
              %i = phi i32 [ 0, %entry ], [ %next, %loop ]
              %s = phi TYPE [ 1.0, %entry ], [ %x, %loop ]
              %t = phi TYPE [ 2.0, %entry ], [ %y, %loop ]
              %x = call TYPE @llvm.fma(TYPE %s, TYPE %c, TYPE %a)
              %y = call TYPE @llvm.fma(TYPE %t, TYPE %c, TYPE %b)
              %next = add i32 %i, 1
              %more = icmp ult i32 %next, %rounds
              br i1 %more, label %loop, label %done, !llvm.loop !0
            done:
            """.replace("llvm.fma", type.equals("half") ? "llvm.fma.f16" : "llvm.fma.f32"),
                (a, b, c, _) -> new float[] {((c + a) * c + a) * c + a, ((2 * c + b) * c + b) * c + b});
        assertThat(assembly).contains("v_pk_fma_f").doesNotContainPattern("v_fmac?_f|v_pack|v_perm");
    }

    @ParameterizedTest
    @CsvSource({"gfx942,float", "gfx1100,half"})
    void anOperationIsNotPairedWithOneThatItNeeds(String target, String type) {
        String assembly = check(target, type, """
            %x = fmul TYPE %a, %c
            %y = fmul TYPE %x, %d
            """, (a, _, c, d) -> new float[] {a * c, a * c * d});
        assertThat(assembly).doesNotContain("v_pk_mul");
    }

    @Test
    void floatsThatLieApartAreNotMovedTogether() {
        String assembly = check("gfx942", "float", """
            %x = fmul TYPE %a, %b
            %y = fmul TYPE %c, %d
            """, (a, b, c, d) -> new float[] {a * b, c * d});
        assertThat(assembly).doesNotContain("v_pk_mul");
    }

    @Test
    void aUserBetweenTheTwoComesAfterTheirPack() {
        String assembly = check("gfx942", "float", """
            %p = fmul float %a, %c
            %x = call float @llvm.floor.f32(float %p)
            %q = fmul float %b, %d
            %y = call float @llvm.ceil.f32(float %q)
            """, (a, b, c, d) -> new float[] {a * c, b * d});
        assertThat(assembly).contains("v_pk_mul_f32");
    }

    @ParameterizedTest
    @CsvSource({"gfx906", "gfx942", "gfx950", "gfx1100", "gfx1201"})
    void conversionsGoIntoTheArithmetic(String target) {
        String assembly = check(target, "half", """
            %wa = fpext half %a to float
            %wb = fpext half %b to float
            %wc = fpext half %c to float
            %wd = fpext half %d to float
            %sum = fadd float %wa, 0.5
            %p = fmul float %sum, %wd
            %twice = fmul float %wb, 2.5
            %q = fsub float %wc, %twice
            %x = fptrunc float %p to half
            %y = fptrunc float %q to half
            """, (a, b, c, d) -> new float[] {(a + 0.5f) * d, c - 2.5f * b});
        assertThat(assembly)
                .contains("v_fma_mix_f32", "v_fma_mixlo_f16", "v_fma_mixhi_f16")
                .doesNotContain("v_cvt");
    }

    @Test
    void aNarrowedProductKeepsTheSignOfZero() {
        String assembly = check("gfx942", "half", """
            %wa = fpext half %a to float
            %wb = fpext half %b to float
            %three = uitofp i32 %rounds to float
            %zero = fsub float %three, 3.0
            %negative = fneg float %wa
            %p = fmul float %negative, %zero
            %q = fmul float %wb, %zero
            %x = fptrunc float %p to half
            %y = fptrunc float %q to half
            """, (_, _, _, _) -> new float[] {-0f, 0f});
        assertThat(assembly).contains("v_fma_mixlo_f16");
    }

    @Test
    void twoConversionsBecomeOne() {
        String assembly =
                check("gfx950", "half", """
            %wa = fpext half %a to float
            %wb = fpext half %b to float
            %p = call float @llvm.ldexp.f32.i32(float %wa, i32 %rounds)
            %q = call float @llvm.ldexp.f32.i32(float %wb, i32 %rounds)
            %x = fptrunc float %p to half
            %y = fptrunc float %q to half
            """, (a, b, _, _) -> new float[] {a * (1 << ROUNDS), b * (1 << ROUNDS)});
        assertThat(assembly).contains("v_cvt_pk_f16_f32");
    }
}
