package wavesmith.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The errata that the compiler avoids before its finishing steps, which have cases of their own. */
class ErrataTest {
    private static String assembly(String target, String attributes, String ir) {
        return Compiler.forTarget(target)
                .withAttributes(attributes)
                .verifying()
                .compileToAssembly(Source.of("e.ll", ir));
    }

    private static String assembly(String target, String ir) {
        return assembly(target, "", ir);
    }

    private static List<MatchResult> matches(String pattern, String assembly) {
        List<MatchResult> found =
                Pattern.compile(pattern).matcher(assembly).results().toList();
        assertThat(found).as(assembly).isNotEmpty();
        return found;
    }

    private static int number(MatchResult match, int group) {
        return Integer.parseInt(match.group(group));
    }

    @ParameterizedTest
    @CsvSource({
        "gfx90a, i32, add, true",
        "gfx90a, i32, sub, false",
        "gfx1201, i32, sub, false",
        "gfx1100, float, fsub, false",
        "gfx906, i32, lshr, false",
        "gfx1030, i32, ashr, false",
        "gfx1100, i32, shl, true"
    })
    void aReversedOpcodeTakesInNoLaneMove(String target, String type, String operation, boolean folds) {
        String code = assembly(target, """
            define T @f(T %own, T %other) {
              %moved = call T @llvm.amdgcn.update.dpp.SUFFIX(T poison, T %other, i32 177, i32 15, i32 15, i1 true)
              %result = OPERATION T %own, %moved
              ret T %result
            }
            """.replace("OPERATION", operation)
                .replace("SUFFIX", type.replace("float", "f32"))
                .replace("T", type));
        assertThat(matches("\\w+_dpp", code))
                .singleElement()
                .matches(dpp -> dpp.group().equals("v_mov_b32_dpp") != folds);
    }

    @ParameterizedTest
    @CsvSource({"gfx942, sdwa", "gfx950, (e32|dpp)"})
    void byteFloatsAreConvertedInTheReliableEncoding(String target, String encoding) {
        String code = assembly(target, """
            define {float, float, float, float} @f(i32 %bytes, i32 inreg %uniform, i32 %other) {
              %a = call float @llvm.amdgcn.cvt.f32.bf8(i32 %bytes, i32 0)
              %b = call float @llvm.amdgcn.cvt.f32.fp8(i32 %uniform, i32 2)
              %c = call float @llvm.amdgcn.cvt.f32.fp8(i32 1234567, i32 0)
              %moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %other, i32 177, i32 15, i32 15, i1 true)
              %d = call float @llvm.amdgcn.cvt.f32.fp8(i32 %moved, i32 0)
              %1 = insertvalue {float, float, float, float} poison, float %a, 0
              %2 = insertvalue {float, float, float, float} %1, float %b, 1
              %3 = insertvalue {float, float, float, float} %2, float %c, 2
              %4 = insertvalue {float, float, float, float} %3, float %d, 3
              ret {float, float, float, float} %4
            }
            """);
        assertThat(matches("v_cvt_f32_[fb][pf]8_(\\w+)", code))
                .hasSize(4)
                .allMatch(each -> each.group(1).matches(encoding));
    }

    @Test
    void anImageAddressOfOneDwordIsInAnEvenRegister() {
        String code = assembly("gfx90a", """
            define float @f(<8 x i32> inreg %image, float %sum, i32 %odd) {
              %texel = call float @llvm.amdgcn.image.load.1d.f32.i32(i32 2, i32 %odd, <8 x i32> %image, i32 0, i32 0)
              %result = fadd float %texel, %sum
              ret float %result
            }
            """);
        assertThat(number(matches("image_load v\\d+, v\\[?(\\d+)", code).getFirst(), 1))
                .isEven();
    }

    @ParameterizedTest
    @CsvSource({"gfx900, 4", "gfx9-generic, 4", "gfx1030, 2"})
    void aShortGatherOwnsFourRegisters(String target, int owned) {
        String code = assembly(target, """
            define amdgpu_kernel void @k(<8 x i32> %image, <4 x i32> %sampler) {
              %x = call float asm "", "=v"()
              %four = call <4 x half> @llvm.amdgcn.image.gather4.lz.2d.v4f16.f32(
                  i32 4, float %x, float %x, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
              call void asm sideeffect "", "v"(<4 x half> %four)
              ret void
            }
            """);
        int first = number(matches("image_gather4_lz v\\[(\\d+)", code).getFirst(), 1);
        assertThat(number(matches("\\.vgpr_count: +(\\d+)", code).getFirst(), 1))
                .isEqualTo(first + owned);
    }

    @ParameterizedTest
    @CsvSource({"gfx942, true", "gfx950, false", "gfx9-4-generic, false"})
    void aPackedFmaTakesNoLowFactorFromAHighRegister(String target, boolean selects) {
        String code = assembly(target, """
            define void @f(ptr addrspace(1) %at, ptr addrspace(1) %rows) {
              %column = load <2 x float>, ptr addrspace(1) %at
              %row = load <8 x float>, ptr addrspace(1) %rows
              %second = shufflevector <2 x float> %column, <2 x float> poison, <8 x i32> <i32 0, i32 0, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
              %sum = call <8 x float> @llvm.fma.v8f32(<8 x float> %row, <8 x float> %second, <8 x float> %row)
              store <8 x float> %sum, ptr addrspace(1) %rows
              ret void
            }
            """);
        assertThat(matches("v_pk_fma_f32.*", code).stream()
                        .anyMatch(fma -> fma.group().contains("op_sel:")))
                .isEqualTo(selects);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx906", "gfx1030", "gfx1100", "gfx1201"})
    void aDotProductTakesNoShortInlineConstant(String target) {
        String code = assembly(target, """
            define float @f(<2 x half> %pair, float %sum) {
              %once = call float @llvm.amdgcn.fdot2(<2 x half> <half 2.0, half 0.0>, <2 x half> %pair, float %sum, i1 false)
              %twice = call float @llvm.amdgcn.fdot2(<2 x half> %pair, <2 x half> <half 0xH0003, half 0.0>, float %once, i1 true)
              ret float %twice
            }
            """);
        assertThat(matches("v_dot2\\w+ v\\d+, [sv]\\d+, [sv]\\d+", code)).hasSize(2);
    }

    /** The other constants are 1/(2 pi) and the smallest denormal. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        gfx906  | -2.0               | -2.0  | 1
        gfx1100 | 0.5                | 0.5   | 1
        gfx950  | 0x3FC45F3060000000 | s\\d+ | 0
        gfx1201 | 0x36A0000000000000 | s\\d+ | 0
        """)
    void theMixedFmaTakesAnInlineConstantOnlyAsAHalf(String target, String constant, String operand, int isHalf) {
        String code = assembly(target, """
            define float @f(half %%a, float %%b) {
              %%wide = fpext half %%a to float
              %%sum = call float @llvm.fma.f32(float %%wide, float %%b, float %s)
              ret float %%sum
            }
            """.formatted(constant));
        assertThat(code).containsPattern("v_fma_mix_f32 .*, " + operand + " op_sel_hi:\\[\\d,\\d," + isHalf + "]");
    }

    @ParameterizedTest
    @CsvSource({"0x40000000, 'v\\[.*'", "0, 0"})
    void aShortMatrixAccumulatorIsInlineOnlyAsZero(String bits, String operand) {
        String code = assembly("gfx1100", """
            define <16 x half> @f(<16 x half> %%a, <16 x half> %%b) {
              %%c = bitcast <8 x i32> splat (i32 %d) to <16 x half>
              %%d = call <16 x half> @llvm.amdgcn.wmma.f16.16x16x16.f16.v16f16.v16f16(
                  <16 x half> %%a, <16 x half> %%b, <16 x half> %%c, i1 false)
              ret <16 x half> %%d
            }
            """.formatted(Integer.decode(bits) >>> 16));
        assertThat(matches("v_wmma.*, (.*)", code).getFirst().group(1)).matches(operand);
    }

    @ParameterizedTest
    @CsvSource({"gfx1200, true", "gfx12-generic, true", "gfx1100, false"})
    void theProgramCounterIsSignExtended(String target, boolean extendsItself) {
        String code = assembly(target, """
            define i64 @f() {
              %here = call i64 @llvm.amdgcn.s.getpc()
              ret i64 %here
            }
            """);
        assertThat(code.contains("s_sext_i32_i16")).isEqualTo(extendsItself);
    }

    /** Each scalar dies where it is read, and with VCC taken, its register would be the first choice for the result. */
    @ParameterizedTest
    @ValueSource(strings = {"gfx1030", "gfx1100", "gfx1201"})
    void inWave64NoVectorInstructionOverwritesItsScalarSource(String target) {
        String code = assembly(target, "+wavefrontsize64", """
            define void @f(i32 inreg %a, i32 inreg %b, i32 inreg %c, i32 inreg %d, i32 inreg %e, i32 %x) {
              %below = icmp ult i32 %x, %a
              %first = call i64 @llvm.amdgcn.ballot.i64(i1 %below)
              %second = call i64 asm "v_cmp_eq_u32 $0, $1, $2", "=s,s,v"(i32 %c, i32 %x)
              %third = call i32 @llvm.amdgcn.readlane.i32(i32 %x, i32 %e)
              call void asm sideeffect "", "s,s,s,~{vcc}"(i64 %first, i64 %second, i32 %third)
              ret void
            }
            """);
        assertThat(matches("v_(?:cmp|readlane)\\w+ s\\[?(\\d+)(?::(\\d+)])?,.* s(\\d+)", code))
                .hasSize(3)
                .allSatisfy(each -> assertThat(each.group(3)).as(each.group()).isNotIn(each.group(1), each.group(2)));
    }

    @ParameterizedTest
    @CsvSource({"gfx1100, true", "gfx1200, false"})
    void aWrittenPairOfOneParityWaitsForAllResults(String target, boolean waits) {
        String code = assembly(target, """
            define void @f() {
              call void asm sideeffect "v_dual_mov_b32 v0, v4 :: v_dual_mov_b32 v1, v6", "~{v0},~{v1}"()
              ret void
            }
            """);
        assertThat(Pattern.compile("(?s)(depctr|s_wait_alu).*v_dual")
                        .matcher(code)
                        .find())
                .as(code)
                .isEqualTo(waits);
    }

    /** The result is the first choice for the register of each argument, since they all die. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        gfx950  | v_cvt_scalef32_sr_pk_fp4_f16 | i32 @llvm.amdgcn.cvt.scalef32.sr.pk.fp4.f16(i32 %x, <2 x half> %h, i32 %x, float 1.0, i32 0)
        gfx1150 | ds_ordered_count             | i32 @llvm.amdgcn.ds.ordered.add(ptr addrspace(2) null, i32 %x, i32 0, i32 0, i1 false, i32 16777216, i1 true, i1 true)
        gfx1101 | v_mad_u64_u32                | i32 @wide(i32 %x)
        """)
    void anEarlyResultOverlapsNoSource(String target, String opcode, String call) {
        String code = assembly(target, """
            define internal i32 @wide(i32 %x) {
              %long = zext i32 %x to i64
              %square = mul i64 %long, %long
              %sum = add i64 %square, 5
              %both = bitcast i64 %sum to <2 x i32>
              %mixed = call i32 @llvm.vector.reduce.xor.v2i32(<2 x i32> %both)
              ret i32 %mixed
            }
            define i32 @f(i32 %x, <2 x half> %h) {
              %y = call CALL
              ret i32 %y
            }
            """.replace("CALL", call));
        MatchResult found = matches(opcode + " v\\[?(\\d+)[^,]*,(.*)", code).getFirst();
        assertThat(found.group(2)).contains(" v").doesNotContainPattern(" v" + found.group(1) + "\\b");
    }

    @ParameterizedTest
    @CsvSource({"gfx1100, true", "gfx1102, true", "gfx11-generic, true", "gfx1101, false"})
    void aKernelDeclaresSixteenSgprsWhereFewerArriveWrong(String target, boolean pads) {
        String code = assembly(target, "define amdgpu_kernel void @k() { ret void }");
        int user = number(matches("user_sgpr_count (\\d+)", code).getFirst(), 1);
        int system = number(matches("sgpr_workgroup_id_x (\\d+)", code).getFirst(), 1);
        assertThat(user + system >= 16).isEqualTo(pads);
    }

    @ParameterizedTest
    @CsvSource({"gfx1103, true", "gfx11-generic, true", "gfx1150, false"})
    void aTrapThatMayDoNothingIsFollowedByAHalt(String target, boolean halts) {
        String code = assembly(target, "define void @f() {\ncall void @llvm.trap()\nunreachable\n}");
        assertThat(code.contains("s_sethalt")).isEqualTo(halts);
    }
}
