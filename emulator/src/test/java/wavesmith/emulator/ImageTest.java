package wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.testing.LlvmTool;

/** Images and samplers as arguments, through the instructions that OpenCL's image functions become. */
class ImageTest {
    private static final int NEAREST_CLAMP_TO_EDGE = 0x12;
    private static final int NEAREST_BORDER = 0x14;
    private static final int LINEAR_CLAMP_TO_EDGE = 0x22;
    private static final int NORMALIZED_NEAREST_REPEAT = 0x17;

    private static final String COPY = """
        define amdgpu_kernel void @copy(ptr addrspace(4) %from, ptr addrspace(4) %how, ptr addrspace(4) %to, float %x, float %y) {
          %source = load <8 x i32>, ptr addrspace(4) %from
          %sampler = load <4 x i32>, ptr addrspace(4) %how
          %target = load <8 x i32>, ptr addrspace(4) %to
          %texel = call <4 x float> @llvm.amdgcn.image.sample.lz.2d.v4f32.f32(i32 15, float %x, float %y, <8 x i32> %source, <4 x i32> %sampler, i1 false, i32 0, i32 0)
          call void @llvm.amdgcn.image.store.2d.v4f32.i32(<4 x float> %texel, i32 15, i32 0, i32 1, <8 x i32> %target, i32 0, i32 0)
          ret void
        }
        """;

    @ParameterizedTest
    @ValueSource(strings = {"gfx900", "gfx1030", "gfx1100", "gfx1201"})
    void samplesAndStores(String target) {
        Emulator emulator = Emulator.load(LlvmTool.compile(target, COPY));
        assertThat(sample(emulator, NEAREST_CLAMP_TO_EDGE, 1.9f, 1)).containsExactly(0, 0, 0, 0, 50, 0, 0, 255);
        assertThat(sample(emulator, NEAREST_CLAMP_TO_EDGE, 7, -1)[4]).isEqualTo(30);
        assertThat(sample(emulator, NEAREST_BORDER, 7, -1)[4]).isZero();
        assertThat(sample(emulator, LINEAR_CLAMP_TO_EDGE, 1, 1)[4]).isEqualTo(30);
        assertThat(sample(emulator, NORMALIZED_NEAREST_REPEAT, 1.5f, -0.25f)[4]).isEqualTo(50);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx900", "gfx1100"})
    void gathersAndUpdatesAtomically(String target) {
        String ir = """
            define amdgpu_kernel void @k(ptr addrspace(4) %image, ptr addrspace(4) %how, ptr addrspace(1) %out) {
              %resource = load <8 x i32>, ptr addrspace(4) %image
              %sampler = load <4 x i32>, ptr addrspace(4) %how
              call i32 @llvm.amdgcn.image.atomic.smin.2d.i32.i32(i32 -5, i32 1, i32 0, <8 x i32> %resource, i32 0, i32 0)
              %four = call <4 x float> @llvm.amdgcn.image.gather4.lz.2d.v4f32.f32(i32 1, float 1.0, float 1.0, <8 x i32> %resource, <4 x i32> %sampler, i1 false, i32 0, i32 0)
              store <4 x float> %four, ptr addrspace(1) %out
              ret void
            }
            """;
        int[] gathered = new int[4];
        Argument image = Argument.buffer(new int[] {1, 2, 3, 4}).asImage(ChannelType.SIGNED_INT32, 1, 2, 2);
        Emulator.load(LlvmTool.compile(target, ir))
                .run(Launch.of("k").arguments(image, Argument.sampler(NEAREST_BORDER), Argument.buffer(gathered)));
        assertThat(gathered).containsExactly(3, 4, -5, 1);
    }

    @Test
    void formattedBuffersConvert() {
        String code = "s_mov_b64 s[4:5], s[2:3]; s_mov_b32 s6, 8; s_mov_b32 s7, 0x31016fac;"
                + "tbuffer_load_format_xy v[2:3], off, s[4:7], 0 format:[BUF_FMT_16_16_FLOAT]; s_waitcnt vmcnt(0);"
                + "buffer_store_format_x v3, off, s[4:7], 0 offset:4";
        assertThat(new Snippet("gfx1100", code).run(1, 0x4000_3c00, 0)[1]).isEqualTo(Float.floatToIntBits(2));
    }

    @Test
    void anImageMustFitItsBuffer() {
        assertThatThrownBy(() -> Argument.buffer(new float[5]).asImage(ChannelType.FLOAT, 1, 3, 2))
                .hasMessage("the image needs 24 bytes, but its buffer has 20");
    }

    /** Samples a 3 by 2 image of one channel into the lower texel of a 1 by 2 image of four. */
    private static int[] sample(Emulator emulator, int sampler, float x, float y) {
        byte[] result = new byte[8];
        emulator.run(Launch.of("copy")
                .arguments(
                        Argument.buffer(new byte[] {10, 20, 30, 40, 50, 60}).asImage(ChannelType.UNORM_INT8, 1, 3, 2),
                        Argument.sampler(sampler),
                        Argument.buffer(result).asImage(ChannelType.UNORM_INT8, 4, 1, 2),
                        Argument.value(x),
                        Argument.value(y)));
        return IntStream.range(0, result.length)
                .map(i -> Byte.toUnsignedInt(result[i]))
                .toArray();
    }
}
