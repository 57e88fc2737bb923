package wavesmith.compiler.machine.regalloc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.compiler.Compilation;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.KernelResources;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;

/** Kernels whose pressure is of one particular kind. */
class PressureTest {
    private static final int LANES = 64;

    private static KernelResources run(String target, CharSequence ir, Argument... arguments) {
        Compilation compilation = Compiler.forTarget(target).verifying().compile(Source.of("k.ll", ir.toString()));
        Emulator.load(compilation.codeObject())
                .run(Launch.of("k").global(LANES).local(LANES).arguments(arguments));
        return compilation.kernels().getFirst();
    }

    /** Each of the sums takes 16 registers, starts at its own number, and grows by 2 in each iteration. */
    @ParameterizedTest
    @CsvSource({
        "gfx942,12,false",
        "gfx942,16,false",
        "gfx942,24,false",
        "gfx942,34,true",
        "gfx908,12,false",
        "gfx908,18,true"
    })
    void matrixSumsFillTheAgprsBeforeTheStack(String target, int sums, boolean spills) {
        StringBuilder phis = new StringBuilder();
        StringBuilder products = new StringBuilder();
        StringBuilder stores = new StringBuilder();
        for (int i = 0; i < sums; i++) {
            phis.append("%%s%d = phi <16 x float> [splat (float %1$d.0), %%entry], [%%t%1$d, %%loop]\n".formatted(i));
            products.append("%%t%d = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32".formatted(i))
                    .append("(float 1.0, float 1.0, <16 x float> %%s%d, i32 0, i32 0, i32 0)\n".formatted(i));
            stores.append("%%p%d = getelementptr [%d x <16 x float>], ptr addrspace(1) %%out, i32 %%lane, i32 %1$d\n"
                            .formatted(i, sums))
                    .append("store <16 x float> %%t%d, ptr addrspace(1) %%p%1$d\n".formatted(i));
        }
        String ir = """
            define amdgpu_kernel void @k(ptr addrspace(1) %%out, i32 %%n) "amdgpu-flat-work-group-size"="64,64" {
            entry:
              %%lane = call i32 @llvm.amdgcn.workitem.id.x()
              br label %%loop
            loop:
              %%i = phi i32 [%%n, %%entry], [%%next, %%loop]
              %s%s
              %%next = add i32 %%i, -1
              %%done = icmp eq i32 %%next, 0
              br i1 %%done, label %%end, label %%loop
            end:
              %s
              ret void
            }
            """.formatted(phis, products, stores);
        float[] output = new float[LANES * sums * 16];

        KernelResources resources = run(target, ir, Argument.buffer(output), Argument.value(3));

        for (int i = 0; i < output.length; i++) {
            assertThat(output[i]).isEqualTo(i / 16 % sums + 6f);
        }
        assertThat(resources.scratchBytes() > 0).as("%s", resources).isEqualTo(spills);
    }

    /** The loop over the descriptors runs with a few lanes at a time, and the large frame needs an address register. */
    @ParameterizedTest
    @CsvSource({"gfx1100,0x31027000", "gfx942,0x27000"})
    void valuesSurviveALoopOverDivergentDescriptors(String target, int descriptorFlags) {
        int values = 40;
        StringBuilder loads = new StringBuilder();
        StringBuilder uses = new StringBuilder();
        for (int i = 0; i < values; i++) {
            loads.append("%%p%d = getelementptr i32, ptr addrspace(1) %%own, i32 %1$d\n".formatted(i))
                    .append("%%v%d = load volatile i32, ptr addrspace(1) %%p%1$d\n".formatted(i));
            uses.append("%%m%d = mul i32 %%r%1$d, 3\n%%r%d = add i32 %%m%1$d, %%v%1$d\n".formatted(i, i + 1));
        }
        String ir = """
            define amdgpu_kernel void @k(ptr addrspace(1) %%out, ptr addrspace(1) %%in) "amdgpu-num-vgpr"="12" {
              %%large = alloca [5000 x i8], addrspace(5)
              %%lane = call i32 @llvm.amdgcn.workitem.id.x()
              %%byte = getelementptr i8, ptr addrspace(5) %%large, i32 %%lane
              store volatile i8 0, ptr addrspace(5) %%byte
              %%own = getelementptr i32, ptr addrspace(1) %%in, i32 %%lane
              %s
              %%fifth = urem i32 %%lane, 5
              %%base = getelementptr i32, ptr addrspace(1) %%in, i32 %%fifth
              %%descriptor = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %%base, i16 0, i64 64, i32 %d)
              %%r0 = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %%descriptor, i32 4, i32 0, i32 0)
              %s
              %%result = getelementptr i32, ptr addrspace(1) %%out, i32 %%lane
              store i32 %%r%d, ptr addrspace(1) %%result
              ret void
            }
            """.formatted(loads, descriptorFlags, uses, values);
        int[] input = new int[LANES + values];
        Arrays.setAll(input, i -> i * i + 7);
        int[] output = new int[LANES];

        KernelResources resources = run(target, ir, Argument.buffer(output), Argument.buffer(input));

        for (int lane = 0; lane < LANES; lane++) {
            int expected = input[lane % 5 + 1];
            for (int i = 0; i < values; i++) {
                expected = expected * 3 + input[lane + i];
            }
            assertThat(output[lane]).isEqualTo(expected);
        }
        assertThat(resources.vgprs()).isLessThanOrEqualTo(24);
        assertThat(resources.scratchBytes()).isGreaterThan(5040);
    }
}
