package wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.testing.LlvmTool;

/** Each kind of image instruction in each dimension, on images whose texels hold their own numbers. */
class ImageDimensionTest {
    private static final int NORMALIZED_NEAREST_BORDER = 0x15;

    /**
     * A dimension, and one texel in it.
     *
     * @param type the resource's type field
     * @param position the centre of the texel, for a sample
     * @param gathered the texel that a gather there returns first, or -1 where there are no gathers
     */
    private record Shape(String name, int type, int[] size, String texel, String position, int number, int gathered) {}

    private static final List<Shape> SHAPES = List.of(
            new Shape("1d", 8, new int[] {4}, "2", "0.625", 2, -1),
            new Shape("2d", 9, new int[] {4, 4}, "2 1", "0.625 0.375", 6, 10),
            new Shape("3d", 10, new int[] {4, 4, 4}, "2 1 3", "0.625 0.375 0.875", 54, -1),
            new Shape("cube", 11, new int[] {4, 4, 12}, "2 1 7", "1.625 1.375 9.0", 118, 122),
            new Shape("1darray", 12, new int[] {4, 1, 4}, "2 3", "0.625 3.0", 14, -1),
            new Shape("2darray", 13, new int[] {4, 4, 4}, "2 1 3", "0.625 0.375 3.0", 54, 58));

    private static final String KERNEL = """
        define amdgpu_kernel void @k{dim}(ptr addrspace(4) %image, ptr addrspace(4) %how, ptr addrspace(1) %out) {
          %given = load <8 x i32>, ptr addrspace(4) %image
          %word = extractelement <8 x i32> %given, i32 3
          %untyped = and i32 %word, 268435455
          %typed = or i32 %untyped, {type}
          %r = insertelement <8 x i32> %given, i32 %typed, i32 3
          %s = load <4 x i32>, ptr addrspace(4) %how
          %v0 = call {data} @llvm.amdgcn.image.load.{dim}(i32 1, {texel}, {image})
          %v1 = call {data} @llvm.amdgcn.image.load.mip.{dim}(i32 1, {texel}, {int} 0, {image})
          %v2 = call {data} @llvm.amdgcn.image.load.mip.{dim}(i32 1, {texel}, {int} 1, {image})
          %v3 = call {data} @llvm.amdgcn.image.sample.lz.{dim}(i32 1, {position}, {sampler})
          %v4 = call {data} @llvm.amdgcn.image.sample.l.{dim}(i32 1, {position}, {real} 2.0, {sampler})
          %four = {gather}
          %v5 = extractelement <4 x {data}> %four, i32 0
          {results}
          call void @llvm.amdgcn.image.store.{dim}({data} 1.0, i32 1, {origin}, {image})
          call void @llvm.amdgcn.image.store.mip.{dim}({data} 2.0, i32 1, {texel}, {int} 0, {image})
          call void @llvm.amdgcn.image.store.mip.{dim}({data} 8.0, i32 1, {texel}, {int} 1, {image})
          call i32 @llvm.amdgcn.image.atomic.add.{dim}(i32 8388608, {texel}, {image})
          ret void
        }
        """;

    @ParameterizedTest
    @CsvSource({
        "gfx900, 32, 32", "gfx900, 16, 16", "gfx1030, 32, 32", "gfx1030, 16, 32",
        "gfx1100, 32, 32", "gfx1100, 32, 16", "gfx1201, 32, 32", "gfx1201, 16, 16"
    })
    void everyDimensionExecutes(String target, int dataBits, int addressBits) {
        String ir = SHAPES.stream()
                .map(shape -> kernel(shape, dataBits == 16, addressBits == 16))
                .collect(Collectors.joining());
        Emulator emulator = Emulator.load(LlvmTool.compile(target, ir));
        for (Shape shape : SHAPES) {
            float[] texels = new float[Arrays.stream(shape.size).reduce(1, (a, b) -> a * b)];
            for (int i = 0; i < texels.length; i++) {
                texels[i] = i;
            }
            float[] expected = texels.clone();
            expected[0] = 1;
            // The atomic adds one to the exponent of the 2 that was stored.
            expected[shape.number] = 4;
            float[] read = new float[6];
            emulator.run(Launch.of("k" + shape.name)
                    .arguments(
                            Argument.buffer(texels).asImage(ChannelType.FLOAT, 1, shape.size),
                            Argument.sampler(NORMALIZED_NEAREST_BORDER),
                            Argument.buffer(read)));
            int number = shape.number;
            assertThat(read).as(shape.name).containsExactly(number, number, 0, number, number, shape.gathered);
            assertThat(texels).as(shape.name).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "gfx1030, fmin, float, -2.0, c0000000",
        "gfx1201, max.flt, float, 2.0, 40000000",
        "gfx1201, add.flt, float, 2.0, 3f800000",
        "gfx1201, pk.add.f16, <2 x half>, splat (half 2.0), 30004000"
    })
    void floatAtomicsUpdateMinusOne(String target, String operation, String type, String value, String bits) {
        String ir = """
            define amdgpu_kernel void @k(ptr addrspace(4) %%image) {
              %%r = load <8 x i32>, ptr addrspace(4) %%image
              call %2$s @llvm.amdgcn.image.atomic.%1$s.1d(%2$s %3$s, i32 0, <8 x i32> %%r, i32 0, i32 0)
              ret void
            }
            """.formatted(operation, type, value);
        int[] texel = {Float.floatToIntBits(-1)};
        Emulator.load(LlvmTool.compile(target, ir))
                .run(Launch.of("k").arguments(Argument.buffer(texel).asImage(ChannelType.FLOAT, 1, 1)));
        assertThat(texel).containsExactly(Integer.parseUnsignedInt(bits, 16));
    }

    @ParameterizedTest
    @ValueSource(floats = {0, 1})
    void theLevelOfDetailChoosesTheFilter(float level) {
        String ir = """
            define amdgpu_kernel void @k(ptr addrspace(4) %image, float %level, ptr addrspace(1) %out) {
              %r = load <8 x i32>, ptr addrspace(4) %image
              ; The sampler clamps to the edge, and blends only when it minifies.
              %v = call float @llvm.amdgcn.image.sample.l.1d(i32 1, float 0.5, float %level, <8 x i32> %r, <4 x i32> <i32 2, i32 0, i32 4194304, i32 0>, i1 false, i32 0, i32 0)
              store float %v, ptr addrspace(1) %out
              ret void
            }
            """;
        float[] read = new float[1];
        Argument image = Argument.buffer(new float[] {10, 20}).asImage(ChannelType.FLOAT, 1, 2);
        Emulator.load(LlvmTool.compile("gfx1100", ir))
                .run(Launch.of("k").arguments(image, Argument.value(level), Argument.buffer(read)));
        assertThat(read).containsExactly(level > 0 ? 15 : 20);
    }

    private static String kernel(Shape shape, boolean halfData, boolean halfAddresses) {
        StringBuilder results = new StringBuilder();
        for (int i = 0; i < 6; i++) {
            results.append("""
                %w# = {widen} {data} %v# to float
                %p# = getelementptr float, ptr addrspace(1) %out, i32 #
                store float %w#, ptr addrspace(1) %p#
                """.replace("#", Integer.toString(i)));
        }
        String gather = shape.gathered < 0
                ? "freeze <4 x {data}> splat ({data} -1.0)"
                : "call <4 x {data}> @llvm.amdgcn.image.gather4.l.{dim}(i32 1, {position}, {real} 2.0, {sampler})";
        return KERNEL.replace("{results}", results)
                .replace("{gather}", gather)
                .replace("{texel}", operands("{int}", shape.texel))
                .replace("{origin}", operands("{int}", shape.texel.replaceAll("\\d", "0")))
                .replace("{position}", operands("{real}", shape.position))
                .replace("{image}", "<8 x i32> %r, i32 0, i32 0")
                .replace("{sampler}", "<8 x i32> %r, <4 x i32> %s, i1 false, i32 0, i32 0")
                .replace("{type}", Integer.toString(shape.type << 28))
                .replace("{dim}", shape.name)
                .replace("{widen}", halfData ? "fpext" : "bitcast")
                .replace("{data}", halfData ? "half" : "float")
                .replace("{real}", halfAddresses ? "half" : "float")
                .replace("{int}", halfAddresses ? "i16" : "i32");
    }

    private static String operands(String type, String values) {
        return type + " " + values.replace(" ", ", " + type + " ");
    }

    /** In an image of 4 by 4, the position is the centre of texel 6. The sampler's comparison is "less". */
    @ParameterizedTest
    @CsvSource({"gfx900, float", "gfx900, half", "gfx1030, half", "gfx1100, float", "gfx1201, float", "gfx1201, half"})
    void aSampleTakesOffsetsReferencesAndGradients(String target, String real) {
        String gradients = "{real} 0.5, ".repeat(4);
        List<String> samples = List.of(
                "lz.o.2d(i32 1, i32 575, {at}",
                "c.lz.2d(i32 1, float 5.5, {at}",
                "c.l.o.2d(i32 1, i32 63, float 5.5, {at}, {real} 0.0",
                "b.cl.2d(i32 1, {real} 1.0, {at}, {real} 2.0",
                "d.2d(i32 1, " + gradients + "{at}",
                "c.d.cl.o.2d(i32 1, i32 1, float 6.5, " + gradients + "{at}, {real} 2.0");
        StringBuilder ir = new StringBuilder("""
    define amdgpu_kernel void @k(ptr addrspace(4) %image, ptr addrspace(4) %how, ptr addrspace(1) %out) {
      %r = load <8 x i32>, ptr addrspace(4) %image
      %given = load <4 x i32>, ptr addrspace(4) %how
      %s = or <4 x i32> %given, <i32 4096, i32 0, i32 0, i32 0>
    """);
        for (int i = 0; i < samples.size(); i++) {
            ir.append("""
    %v# = call float @llvm.amdgcn.image.sample.{sample}, <8 x i32> %r, <4 x i32> %s, i1 false, i32 0, i32 0)
    %p# = getelementptr float, ptr addrspace(1) %out, i32 #
    store float %v#, ptr addrspace(1) %p#
    """.replace("#", "" + i).replace("{sample}", samples.get(i)));
        }
        float[] texels = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
        float[] read = new float[samples.size()];
        String text = (ir + "ret void\n}\n")
                .replace("{at}", "{real} 0.625, {real} 0.375")
                .replace("{real}", real);
        Emulator.load(LlvmTool.compile(target, text))
                .run(Launch.of("k")
                        .arguments(
                                Argument.buffer(texels).asImage(ChannelType.FLOAT, 1, 4, 4),
                                Argument.sampler(NORMALIZED_NEAREST_BORDER),
                                Argument.buffer(read)));
        assertThat(read).containsExactly(13, 1, 0, 6, 6, 1);
    }
}
