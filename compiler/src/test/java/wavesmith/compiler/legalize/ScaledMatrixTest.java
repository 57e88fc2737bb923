package wavesmith.compiler.legalize;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;

/** gfx950's products of block-scaled matrices, compiled and run, against a plain triple loop. */
class ScaledMatrixTest {
    private static final int LANES = 64;

    private record Format(int exponentBits, int fractionBits) {
        int bits() {
            return 1 + exponentBits + fractionBits;
        }

        double value(int code) {
            int exponent = code >> fractionBits & ((1 << exponentBits) - 1);
            double fraction = (code & ((1 << fractionBits) - 1)) / Math.pow(2, fractionBits);
            int bias = (1 << (exponentBits - 1)) - 1;
            double magnitude = (exponent == 0 ? 2 * fraction : 1 + fraction) * Math.pow(2, exponent - bias);
            return code >> (bits() - 1) == 0 ? magnitude : -magnitude;
        }
    }

    private static final Format[] FORMATS = {
        new Format(4, 3), new Format(5, 2), new Format(2, 3), new Format(3, 2), new Format(2, 1)
    };

    /** The rows of A or the columns of B: their values, and the registers of all lanes. */
    private record Factor(double[][] values, byte[] elements, byte[] scales) {
        static Factor draw(Random random, int size, Format format, int scaleByte, boolean isScaled) {
            int depth = 2048 / size;
            double[][] values = new double[size][depth];
            BitSet elements = new BitSet();
            byte[] scales = new byte[4 * LANES];
            for (int i = 0; i < scales.length; i++) {
                scales[i] = (byte) random.nextInt(125, 130);
            }
            for (int line = 0; line < size; line++) {
                for (int k = 0; k < depth; k++) {
                    // Bytes keep to magnitudes at which every sum is exact in double precision.
                    int code = random.nextInt(1 << format.bits());
                    while (format.bits() == 8 && Math.abs(Math.log(Math.abs(format.value(code)))) > 3) {
                        code = random.nextInt(256);
                    }
                    int lane = line + size * (format.bits() == 8 ? k % (depth / 2) / 16 : k / 32);
                    int item = format.bits() == 8 ? k % 16 + 16 * (k / (depth / 2)) : k % 32;
                    for (int bit = 0; bit < format.bits(); bit++) {
                        elements.set(256 * lane + item * format.bits() + bit, (code >> bit & 1) != 0);
                    }
                    int exponent = Byte.toUnsignedInt(scales[4 * (line + size * (k / 32)) + scaleByte]);
                    values[line][k] = format.value(code) * (isScaled ? Math.pow(2, exponent - 127) : 1);
                }
            }
            return new Factor(values, Arrays.copyOf(elements.toByteArray(), 32 * LANES), scales);
        }
    }

    /** Adds the product twice, so that one instruction reads what another has just written. */
    private static String kernel(int size, String options) {
        return """
            define amdgpu_kernel void @k(ptr addrspace(1) %as, ptr addrspace(1) %bs, ptr addrspace(1) %ss,
                                         ptr addrspace(1) %ts, ptr addrspace(1) %cs) {
              %lane = call i32 @llvm.amdgcn.workitem.id.x()
              %pa = getelementptr <8 x i32>, ptr addrspace(1) %as, i32 %lane
              %pb = getelementptr <8 x i32>, ptr addrspace(1) %bs, i32 %lane
              %ps = getelementptr i32, ptr addrspace(1) %ss, i32 %lane
              %pt = getelementptr i32, ptr addrspace(1) %ts, i32 %lane
              %pc = getelementptr SUM, ptr addrspace(1) %cs, i32 %lane
              %a = load <8 x i32>, ptr addrspace(1) %pa
              %b = load <8 x i32>, ptr addrspace(1) %pb
              %s = load i32, ptr addrspace(1) %ps
              %t = load i32, ptr addrspace(1) %pt
              %c = load SUM, ptr addrspace(1) %pc
              %d = call SUM @llvm.amdgcn.mfma.scale.f32.SHAPE.f8f6f4(<8 x i32> %a, <8 x i32> %b, SUM %c, OPTIONS)
              %e = call SUM @llvm.amdgcn.mfma.scale.f32.SHAPE.f8f6f4(<8 x i32> %a, <8 x i32> %b, SUM %d, OPTIONS)
              store SUM %e, ptr addrspace(1) %pc
              ret void
            }
            """.replace("SUM", "<" + size * size / LANES + " x float>")
                .replace("SHAPE", size + "x" + size + "x" + 2048 / size)
                .replace("OPTIONS", options);
    }

    private static void check(int size, String options, Factor a, Factor b, double furtherScale) {
        int items = size * size / LANES;
        float[] sums = new float[size * size];
        float[] expected = new float[sums.length];
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                double product = 0;
                for (int k = 0; k < a.values[i].length; k++) {
                    product += a.values[i][k] * b.values[j][k] * furtherScale;
                }
                int rowGroups = LANES / size;
                int at = (j + size * (i / 4 % rowGroups)) * items + i % 4 + 4 * (i / 4 / rowGroups);
                sums[at] = i - 2 * j;
                expected[at] = (float) ((float) (sums[at] + product) + product);
            }
        }
        Emulator emulator = Trials.compile("gfx950", kernel(size, options));
        emulator.run(Launch.of("k")
                .global(LANES)
                .local(LANES)
                .arguments(
                        Argument.buffer(a.elements),
                        Argument.buffer(b.elements),
                        Argument.buffer(a.scales),
                        Argument.buffer(b.scales),
                        Argument.buffer(sums)));
        assertThat(sums).as(options).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(ints = {16, 32})
    void multipliesEveryPairOfFormats(int size) {
        Random random = new Random(size);
        for (int pair = 0; pair < FORMATS.length * FORMATS.length; pair++) {
            int left = pair / FORMATS.length;
            int right = pair % FORMATS.length;
            int leftByte = pair % 4;
            int rightByte = pair / 4 % 4;
            check(
                    size,
                    "i32 %d, i32 %d, i32 %d, i32 %%s, i32 %d, i32 %%t".formatted(left, right, leftByte, rightByte),
                    Factor.draw(random, size, FORMATS[left], leftByte, true),
                    Factor.draw(random, size, FORMATS[right], rightByte, true),
                    1);
        }
    }

    @Test
    void takesConstantScalesAndTwoZerosForNone() {
        Random random = new Random(1);
        Factor a = Factor.draw(random, 16, FORMATS[0], 0, false);
        Factor b = Factor.draw(random, 16, FORMATS[4], 0, false);
        check(16, "i32 0, i32 4, i32 0, i32 0, i32 0, i32 0", a, b, 1);
        check(16, "i32 0, i32 4, i32 0, i32 64, i32 1, i32 49152", a, b, 4);
        check(16, "i32 0, i32 4, i32 0, i32 0, i32 0, i32 253", a, b, 0.5);
    }

    @Test
    void refusesAByteBeyondTheScaleAndOtherTargets() {
        assertThatThrownBy(() -> Trials.compile("gfx950", kernel(16, "i32 0, i32 0, i32 4, i32 %s, i32 0, i32 %t")))
                .hasMessageContaining("cannot take 4 as its operand 6");
        assertThatThrownBy(() -> Trials.compile("gfx942", kernel(16, "i32 0, i32 0, i32 0, i32 %s, i32 0, i32 %t")))
                .hasMessageContaining("needs an instruction that gfx942 does not have");
    }
}
