package wavesmith.compiler.machine.regalloc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;

class RunningSumsTest {
    private static final int SIDE = 4;
    private static final int STEPS = 8;

    /** A loop that adds outer products of vectors from LDS to a tile of sums. */
    private static String outerProducts() {
        StringBuilder phis = new StringBuilder();
        StringBuilder body = new StringBuilder();
        StringBuilder stores = new StringBuilder();
        for (int step = 0; step < STEPS; step++) {
            body.append("""
                %%pa%1$d = getelementptr <4 x float>, ptr addrspace(3) %%row, i32 %1$d
                %%pb%1$d = getelementptr <4 x float>, ptr addrspace(3) %%column, i32 %1$d
                %%a%1$d = load <4 x float>, ptr addrspace(3) %%pa%1$d
                %%b%1$d = load <4 x float>, ptr addrspace(3) %%pb%1$d
                """.formatted(step));
            for (int sum = 0; sum < SIDE * SIDE; sum++) {
                body.append("""
                    %%x%1$d.%2$d = extractelement <4 x float> %%a%2$d, i32 %4$d
                    %%y%1$d.%2$d = extractelement <4 x float> %%b%2$d, i32 %5$d
                    %%s%1$d.%3$d = call float @llvm.fma.f32(float %%x%1$d.%2$d, float %%y%1$d.%2$d, float %%s%1$d.%2$d)
                    """.formatted(sum, step, step + 1, (sum ^ sum >> 1) % SIDE, sum / SIDE));
            }
        }
        for (int sum = 0; sum < SIDE * SIDE; sum++) {
            phis.append("%%s%1$d.0 = phi float [ 0.0, %%entry ], [ %%s%1$d.%2$d, %%loop ]\n".formatted(sum, STEPS));
            stores.append("store volatile float %%s%d.%d, ptr addrspace(1) %%out\n".formatted(sum, STEPS));
        }
        return """
            target triple = "amdgcn-amd-amdhsa"
            declare i32 @llvm.amdgcn.workitem.id.x()
            declare float @llvm.fma.f32(float, float, float)
            define amdgpu_kernel void @k(ptr addrspace(3) %%tile, ptr addrspace(1) %%out, i32 %%n) {
            entry:
              %%item = call i32 @llvm.amdgcn.workitem.id.x()
              br label %%loop
            loop:
              %%i = phi i32 [ 0, %%entry ], [ %%next, %%loop ]
              %s
              %%index = xor i32 %%i, %%item
              %%row = getelementptr [16 x <4 x float>], ptr addrspace(3) %%tile, i32 %%index
              %%column = getelementptr i8, ptr addrspace(3) %%row, i32 128
              %s
              %%next = add i32 %%i, 1
              %%more = icmp ult i32 %%next, %%n
              br i1 %%more, label %%loop, label %%exit
            exit:
              %s
              ret void
            }
            """.formatted(phis, body, stores);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx1100", "gfx1201"})
    void nearlyAllOfAnOuterProductIssuesInPairs(String target) {
        String code = Compiler.forTarget(target).verifying().compileToAssembly(Source.of("sums.ll", outerProducts()));
        assertThat(code).contains("v_dual_fmac_f32").doesNotContain("v_fma_f32");
        assertThat(code.lines().filter(line -> line.contains("v_fmac_f32"))).hasSizeLessThan(STEPS);
    }
}
