package wavesmith.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.harness.Execution;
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
    @ValueSource(strings = {"gfx600", "gfx803"})
    void aSineTakesMoreThan256Turns(String target) {
        int[] bits = Execution.values("""
            define i32 @f(i32 %lane) {
              %n = add i32 %lane, 2000
              %x = uitofp i32 %n to float
              %s = call afn float @llvm.sin.f32(float %x)
              %r = bitcast float %s to i32
              ret i32 %r
            }
            """, target, 4);
        for (int lane = 0; lane < bits.length; lane++) {
            assertThat(Float.intBitsToFloat(bits[lane])).isCloseTo((float) Math.sin(2000 + lane), within(1e-3f));
        }
    }

    @ParameterizedTest
    @CsvSource({"gfx600, false", "gfx700, true"})
    void gfx6DistrustsNegativeLdsBasesFractionsAndTheMaskOfDivScale(String target, boolean trusts) {
        String load = assembly(target, """
            define i32 @f(ptr addrspace(3) %p) {
              %q = getelementptr i8, ptr addrspace(3) %p, i32 8
              %v = load i32, ptr addrspace(3) %q
              ret i32 %v
            }
            """);
        String split = assembly(target, """
            define {float, i32} @f(float %x) {
              %r = call {float, i32} @llvm.frexp.f32.i32(float %x)
              ret {float, i32} %r
            }
            """);
        String division = assembly(target, """
            define double @f(double %x, double %y) {
              %r = fdiv double %x, %y
              ret double %r
            }
            """);
        String fraction = assembly(target, """
            define double @f(double %x) {
              %floor = call double @llvm.floor.f64(double %x)
              %rest = fsub double %x, %floor
              %below = call double @llvm.minnum.f64(double %rest, double 0x3FEFFFFFFFFFFFFF)
              %nan = fcmp uno double %x, 0.0
              %r = select i1 %nan, double %x, double %below
              ret double %r
            }
            """);
        assertThat(fraction.contains("v_fract")).isEqualTo(trusts);
        assertThat(load.contains("offset:8")).isEqualTo(trusts);
        assertThat(split.contains("v_cndmask")).isNotEqualTo(trusts);
        assertThat(division.contains("v_cmp_eq_u32")).isNotEqualTo(trusts);
    }

    @Test
    void tableLookupsOnGfx8ShareOneRegisterForTheirScale() {
        StringBuilder ir = new StringBuilder("""
            define i32 @f(i32 %lane) {
              %word0 = mul i32 %lane, 1640531527
              %word1 = mul i32 %word0, %lane
              %sum0 = add i32 0, 0
            """);
        for (int i = 0; i < 8; i++) {
            ir.append("""
                %moved# = lshr i32 %wordW, SHIFT
                %byte# = and i32 %moved#, 255
                %scaled# = shl i32 %byte#, 3
                %entry# = call i32 asm "v_not_b32 $0, $1", "=v,v"(i32 %scaled#)
                %sumNEXT = add i32 %sum#, %entry#
                """.replace("#", "" + i)
                    .replace("W", "" + i / 4)
                    .replace("SHIFT", "" + i % 4 * 8)
                    .replace("NEXT", "" + (i + 1)));
        }
        ir.append("ret i32 %sum8\n}\n");
        List<String> lines = assembly("gfx803", ir.toString()).lines().toList();
        assertThat(lines)
                .filteredOn(line -> line.contains("v_lshlrev_b32_sdwa"))
                .hasSize(8);
        assertThat(lines).filteredOn(line -> line.matches("\\s*v_mov_b32.*, 3")).hasSize(1);
        assertThat(Execution.values(ir.toString(), "gfx803", 64))
                .isEqualTo(IntStream.range(0, 64)
                        .map(lane -> {
                            int word = lane * 1640531527;
                            byte[] bytes = ByteBuffer.allocate(8)
                                    .putInt(word)
                                    .putInt(word * lane)
                                    .array();
                            return IntStream.range(0, 8)
                                    .map(i -> ~(Byte.toUnsignedInt(bytes[i]) << 3))
                                    .sum();
                        })
                        .toArray());
    }

    @Test
    void theJumpOverAnIslandOfLongBranchesSeparatesLdsFromMemory() {
        String accesses = """
            store volatile i32 %x, ptr addrspace(3) %near
            store atomic volatile i32 %x, ptr addrspace(1) %far syncscope("wavefront") monotonic, align 4
            """;
        String code = assembly("gfx1010", """
            define amdgpu_kernel void @k(ptr addrspace(3) %near, ptr addrspace(1) %far, i32 %x) {
              %skips = icmp eq i32 %x, 0
              br i1 %skips, label %end, label %body
            body:
              ACCESSES
              br label %end
            end:
              ret void
            }
            """.replace("ACCESSES", accesses.repeat(8000)));
        assertThat(code).contains("s_branch");
    }

    @Test
    void theSteadyCounterIsZeroWhereThereIsNone() {
        assertThat(Execution.values("""
            define i32 @f(i32 %lane) {
              %time = call i64 @llvm.readsteadycounter()
              %r = trunc i64 %time to i32
              ret i32 %r
            }
            """, "gfx700", 1)).containsExactly(0);
    }

    @ParameterizedTest
    @CsvSource({"gfx600, buffer_atomic_fmax", "gfx700, flat_atomic_fmax", "gfx803, flat_atomic_cmpswap"})
    void aFloatMaximumInGlobalMemoryIsOneInstructionBeforeGfx8(String target, String instruction) {
        String ir = """
            @cell = addrspace(1) global float 2.5
            define i32 @f(i32 %lane) {
              %x = uitofp i32 %lane to float
              %old = atomicrmw fmax ptr addrspace(1) @cell, float %x syncscope("agent") seq_cst, !amdgpu.no.fine.grained.memory !{}
              %now = load atomic float, ptr addrspace(1) @cell seq_cst, align 4
              %r = fptoui float %now to i32
              ret i32 %r
            }
            """;
        assertThat(assembly(target, ir)).contains(instruction);
        assertThat(Execution.values(ir, target, 8)).containsOnly(7);
    }

    @Test
    void aGlobalAtomicOnGfx7NeedsTheFlatInstruction() {
        assertThat(assembly("gfx700", """
            define void @f(ptr addrspace(1) %p, float %x) "target-features"="-atomic-fmin-fmax-flat-f32" {
              %old = atomicrmw fmin ptr addrspace(1) %p, float %x syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !{}
              ret void
            }
            """)).contains("flat_atomic_cmpswap");
    }

    @ParameterizedTest
    @ValueSource(strings = {"half", "bfloat"})
    void aCallOnGfx7KeepsEveryBitOfAShortFloat(String type) {
        String ir = """
            define T @same(T %x) noinline {
              ret T %x
            }
            @pointer = addrspace(1) global ptr @same
            define i32 @f(i32 %lane) {
              %spread = mul i32 %lane, 257
              %bits = trunc i32 %spread to i16
              %x = bitcast i16 %bits to T
              %callee = load volatile ptr, ptr addrspace(1) @pointer
              %y = call T %callee(T %x)
              %back = bitcast T %y to i16
              %r = zext i16 %back to i32
              ret i32 %r
            }
            """.replace("T", type);
        assertThat(Execution.values(ir, "gfx700", 256))
                .isEqualTo(IntStream.range(0, 256).map(lane -> 257 * lane).toArray());
    }

    @Test
    void gfx6RefusesAnAccessThroughAGenericPointer() {
        assertThatThrownBy(() -> assembly("gfx600", "define void @f(ptr %p) {\nstore i32 0, ptr %p\nret void\n}"))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("o.ll:2")
                .hasMessageContaining("needs flat instructions");
    }

    @Test
    void theStatusOfUnpackedHalvesFollowsAllFour() {
        assertThat(assembly("gfx803", """
            define {<4 x half>, i32} @f(<4 x i32> inreg %b, i32 %x) {
              %r = call {<4 x half>, i32} @llvm.amdgcn.struct.buffer.load.format.sl_v4f16i32s(<4 x i32> %b, i32 %x, i32 0, i32 0, i32 0)
              ret {<4 x half>, i32} %r
            }
            """)).containsPattern("buffer_load_format_d16_xyzw .* tfe");
    }

    @Test
    void aKernelForTongaAsksFor96Sgprs() {
        // The checker objects to any other number.
        assertThat(assembly("tonga", "define amdgpu_kernel void @k() {\nret void\n}"))
                .contains("gfx802");
    }

    @ParameterizedTest
    @CsvSource({"gfx803, 3", "gfx810, 1"})
    void halfTexelsArePackedFromGfx810On(String target, int lastRegister) {
        String code = assembly(target, """
            define void @f(<4 x half> %t, <8 x i32> inreg %i, <4 x i32> inreg %b, i32 %x) {
              call void @llvm.amdgcn.image.store.1d.v4f16.i32(<4 x half> %t, i32 15, i32 %x, <8 x i32> %i, i32 0, i32 0)
              call void @llvm.amdgcn.raw.buffer.store.format.v4f16(<4 x half> %t, <4 x i32> %b, i32 %x, i32 0, i32 0)
              ret void
            }
            """);
        assertThat(Pattern.compile("store\\w* v\\[(\\d+):(\\d+)]")
                        .matcher(code)
                        .results()
                        .map(data -> Integer.parseInt(data.group(2)) - Integer.parseInt(data.group(1))))
                .containsExactly(lastRegister, lastRegister);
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
