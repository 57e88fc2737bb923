package wavesmith.compiler.legalize;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;

/** The matrix products of gfx1250, compiled and run, against a plain triple loop over small whole numbers. */
class DeepProductTest {
    private static final int LANES = 32;
    private static final int LANE_BITS = 512;

    /** The codes of 0, 1, 2 and 3. */
    private enum Element {
        F32(32, 0, 0x3f800000, 0x40000000, 0x40400000),
        F16(16, 0, 0x3c00, 0x4000, 0x4200),
        BF16(16, 0, 0x3f80, 0x4000, 0x4040),
        FP8(8, 0, 0x38, 0x40, 0x44),
        BF8(8, 0, 0x3c, 0x40, 0x42),
        I8(8, 0, 1, 2, 3),
        I32(32, 0, 1, 2, 3),
        FP6(6, 0, 8, 16, 20),
        BF6(6, 0, 12, 16, 18),
        FP4(4, 0, 2, 4, 5);

        final int bits;

        @SuppressWarnings("ImmutableEnumChecker") // Never written.
        final int[] codes;

        Element(int bits, int... codes) {
            this.bits = bits;
            this.codes = codes;
        }

        String vector(int count) {
            return switch (this) {
                case F32 -> "<" + count + " x float>";
                case F16 -> "<" + count + " x half>";
                case BF16 -> "<" + count + " x bfloat>";
                default -> "<" + count * bits / 32 + " x i32>";
            };
        }

        double read(ByteBuffer lane, int item) {
            return switch (this) {
                case F32 -> lane.getFloat(4 * item);
                case F16 -> Float.float16ToFloat(lane.getShort(2 * item));
                case BF16 -> Float.intBitsToFloat(lane.getShort(2 * item) << 16);
                default -> lane.getInt(4 * item);
            };
        }
    }

    /** Draws the rows of A or the columns of B, whose halves take turns at runs of so many elements. */
    private static byte[] draw(int[][] lines, Element type, int run, Random random) {
        BitSet bits = new BitSet();
        for (int line = 0; line < lines.length; line++) {
            int depth = lines[line].length;
            for (int k = 0; k < depth; k++) {
                lines[line][k] = random.nextInt(depth > 32 ? 2 : 4);
                int item = line / 16 * depth / 2 + k / (2 * run) * run + k % run;
                for (int bit = 0; bit < type.bits; bit++) {
                    bits.set(
                            LANE_BITS * (line % 16 + k / run % 2 * 16) + item * type.bits + bit,
                            (type.codes[lines[line][k]] >> bit & 1) != 0);
                }
            }
        }
        return Arrays.copyOf(bits.toByteArray(), LANES * LANE_BITS / 8);
    }

    /**
     * C is all ones. The sparse index keeps elements 1 and 3 of every four, and the scales of A are 1, 2, 1, 2 and so on along
     * the depth, as those of B are all 2.
     */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        wmma.f32.16x16x4.f32          | F32  | F32  | F32  | 2  | 2  | -1 | i1 1, A, i1 0, B, i16 0, C, i1 0, i1 0
        wmma.f32.16x16x32.f16         | F16  | F16  | F32  | 8  | 8  | -1 | i1 0, A, i1 1, B, i16 2, C, i1 1, i1 0
        wmma.f16.16x16x32.f16         | F16  | F16  | F16  | 8  | 8  | 1  | i1 0, A, i1 0, B, i16 0, C, i1 0, i1 0
        wmma.bf16.16x16x32.bf16       | BF16 | BF16 | BF16 | 8  | 8  | 1  | A, B, i16 0, C, i1 0, i1 0
        wmma.f32.16x16x64.fp8.bf8     | FP8  | BF8  | F32  | 8  | 8  | 1  | A, B, i16 0, C, i1 0, i1 0
        wmma.f16.16x16x128.bf8.fp8    | BF8  | FP8  | F16  | 8  | 8  | 1  | A, B, i16 0, C, i1 0, i1 0
        wmma.i32.16x16x64.iu8         | I8   | I8   | I32  | 8  | 8  | 1  | i1 1, A, i1 0, B, C, i1 0, i1 0, i1 1
        wmma.f32.16x16x128.f8f6f4     | FP8  | FP6  | F32  | 16 | 32 | 1  | i32 0, A, i32 2, B, i16 0, C
        wmma.f32.32x16x128.f4         | FP4  | FP4  | F32  | 32 | 32 | 1  | A, B, i16 0, C
        wmma.scale.f32.16x16x128.f8f6f4   | BF6 | BF8 | F32 | 32 | 16 | 2 | i32 3, A, i32 1, B, i16 0, C, i32 0, i32 0, i32 u0x807f807f, i32 1, i32 0, i32 u0x80808080, i1 0, i1 0
        wmma.scale16.f32.16x16x128.f8f6f4 | FP4 | FP4 | F32 | 32 | 32 | 2 | i32 4, A, i32 4, B, i16 0, C, i32 0, i32 2, i64 u0x4038403840384038, i32 0, i32 2, i64 u0x4040404040404040, i1 0, i1 0
        wmma.scale.f32.32x16x128.f4       | FP4 | FP4 | F32 | 32 | 32 | 2 | A, B, i16 0, C, i32 0, i32 1, i32 u0x80788078, i32 0, i32 1, i32 u0x80808080, i1 0, i1 0
        swmmac.f32.16x16x64.f16       | F16  | F16  | F32  | 8  | 16 | 1  | i1 0, A, i1 0, B, C, i32 u0xdddddddd, i1 0, i1 0
        swmmac.f16.16x16x128.fp8.fp8  | FP8  | FP8  | F16  | 8  | 16 | 1  | A, B, C, i64 u0xdddddddddddddddd, i1 0, i1 0
        swmmac.i32.16x16x128.iu8      | I8   | I8   | I32  | 8  | 16 | 1  | i1 0, A, i1 0, B, C, i64 u0xdddddddddddddddd, i1 0, i1 0, i1 0
        """)
    void multiplies(
            String name,
            Element left,
            Element right,
            Element sum,
            int leftRun,
            int rightRun,
            int factor,
            String operands) {
        String[] shape = name.replaceFirst(".*\\.(\\d+x16x\\d+).*", "$1").split("x", -1);
        int rows = Integer.parseInt(shape[0]);
        int depth = Integer.parseInt(shape[2]);
        int sparsity = name.startsWith("swmmac") ? 2 : 1;
        int block = name.contains("scale16") ? 16 : name.contains("scale") ? 32 : depth;
        int[][] a = new int[rows][depth / sparsity];
        int[][] b = new int[16][depth];
        Random random = new Random(name.hashCode());
        byte[] results = new byte[LANES * LANE_BITS / 8];
        String one = sum == Element.I32 ? "i32 1" : sum.vector(1).replaceAll("<1 x |>", "") + " 1.0";
        String ir = """
        define amdgpu_kernel void @k(ptr addrspace(1) %as, ptr addrspace(1) %bs, ptr addrspace(1) %ds) "amdgpu-flat-work-group-size"="32,32" {
          %lane = call i32 @llvm.amdgcn.workitem.id.x()
          %pa = getelementptr <16 x i32>, ptr addrspace(1) %as, i32 %lane
          %pb = getelementptr <16 x i32>, ptr addrspace(1) %bs, i32 %lane
          %pd = getelementptr <16 x i32>, ptr addrspace(1) %ds, i32 %lane
          %a = load LEFT, ptr addrspace(1) %pa
          %b = load RIGHT, ptr addrspace(1) %pb
          %d = call SUM @llvm.amdgcn.NAME(OPERANDS)
          store SUM %d, ptr addrspace(1) %pd
          ret void
        }
        """.replace(
                        "OPERANDS",
                        operands.replace("A", "LEFT %a")
                                .replace("B", "RIGHT %b")
                                .replace("C", "SUM splat (" + one + ")"))
                .replace("NAME", name)
                .replace("LEFT", left.vector(rows * depth / sparsity / LANES))
                .replace("RIGHT", right.vector(depth / 2))
                .replace("SUM", sum.vector(rows / 2));
        Emulator emulator = Trials.compile("gfx1250", ir);
        assertThat(emulator.check()).isEmpty();
        emulator.run(Launch.of("k")
                .global(LANES)
                .arguments(
                        Argument.buffer(draw(a, left, leftRun, random)),
                        Argument.buffer(draw(b, right, rightRun, random)),
                        Argument.buffer(results)));
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column < 16; column++) {
                int expected = 1;
                for (int i = 0; i < a[row].length; i++) {
                    int k = sparsity * i + sparsity - 1;
                    expected += factor * a[row][i] * b[column][k] * (1 + k / block % 2);
                }
                ByteBuffer lane = ByteBuffer.wrap(results)
                        .slice((column + row / 8 % 2 * 16) * LANE_BITS / 8, LANE_BITS / 8)
                        .order(ByteOrder.LITTLE_ENDIAN);
                assertThat(sum.read(lane, row % 8 + row / 16 * 8))
                        .as("row %d, column %d", row, column)
                        .isEqualTo(expected);
            }
        }
    }
}
