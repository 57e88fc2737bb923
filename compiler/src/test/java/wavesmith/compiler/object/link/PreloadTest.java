package wavesmith.compiler.object.link;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.KernelDescriptor;
import wavesmith.isa.object.KernelDescriptor.Field;

class PreloadTest {
    /** Stores its arguments, and its workgroup's number, which arrives in the SGPR after the preloaded ones. */
    private static final String KERNEL = """
        define amdgpu_kernel void @k(ptr addrspace(1) inreg %out, i8 inreg %a, i16 inreg %b, i32 inreg %c,
            i32 inreg %d, i32 MARK %e, i64 MARK %f, <8 x i32> MARK %g) {
          %a32 = zext i8 %a to i32
          %b32 = zext i16 %b to i32
          %high = lshr i64 %f, 32
          %f32 = trunc i64 %high to i32
          %group = call i32 @llvm.amdgcn.workgroup.id.x()
          %v0 = insertelement <8 x i32> %g, i32 %a32, i32 0
          %v1 = insertelement <8 x i32> %v0, i32 %b32, i32 1
          %v2 = insertelement <8 x i32> %v1, i32 %c, i32 2
          %v3 = insertelement <8 x i32> %v2, i32 %d, i32 3
          %v4 = insertelement <8 x i32> %v3, i32 %e, i32 4
          %v5 = insertelement <8 x i32> %v4, i32 %f32, i32 5
          %v6 = insertelement <8 x i32> %v5, i32 %group, i32 6
          store <8 x i32> %v6, ptr addrspace(1) %out
          ret void
        }
        """;

    @ParameterizedTest
    @CsvSource({"gfx942, '', 5", "gfx942, inreg, 8", "gfx90a, inreg, 8", "gfx1100, inreg, 0"})
    void argumentsArriveWithAnyFirmware(String target, String mark, int preloaded) {
        byte[] file = Compiler.forTarget(target)
                .verifying()
                .compile(Source.of("k.ll", KERNEL.replace("MARK", mark)))
                .codeObject();
        CodeObject.Kernel kernel = CodeObject.read(file).kernels().getFirst();
        KernelDescriptor descriptor = kernel.descriptor();
        assertThat(descriptor.get(Field.USER_SGPR_KERNARG_PRELOAD_LENGTH)).isEqualTo(preloaded);
        assertThat(run(file)).containsExactly(1, 2, 3, 4, 5, 6, 0, 7);

        // Older firmware does not know this field. The first segment's addresses are its offsets in the file.
        descriptor.set(Field.USER_SGPR_KERNARG_PRELOAD_LENGTH, 0);
        System.arraycopy(descriptor.toBytes(), 0, file, (int) kernel.descriptorAddress(), KernelDescriptor.SIZE);
        assertThat(run(file)).containsExactly(1, 2, 3, 4, 5, 6, 0, 7);
    }

    private static int[] run(byte[] file) {
        int[] out = new int[8];
        byte[] vector = new byte[32];
        vector[28] = 7;
        Emulator.load(file)
                .run(Launch.of("k")
                        .arguments(
                                Argument.buffer(out),
                                Argument.value((byte) 1),
                                Argument.value((short) 2),
                                Argument.value(3),
                                Argument.value(4),
                                Argument.value(5),
                                Argument.value(6L << 32),
                                Argument.value(vector)));
        return out;
    }
}
