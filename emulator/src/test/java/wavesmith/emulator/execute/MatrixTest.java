package wavesmith.emulator.execute;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.emulator.Snippet;
import wavesmith.emulator.number.ByteFloat;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.text.Printer;

/** Matrix products against a plain triple loop, with the matrices laid out by the manuals' formulas. */
class MatrixTest {
    private static final int A = 0;
    private static final int B = 8;
    private static final int C = 16;

    @ParameterizedTest
    @CsvSource({
        "v_mfma_f32_32x32x1_2b_f32, 32, 1, 2", "v_mfma_f32_16x16x4_f32, 16, 4, 1", "v_mfma_f32_4x4x4_16b_f16, 4, 4, 16",
        "v_mfma_f32_16x16x4_4b_bf16, 16, 4, 4", "v_mfma_f32_32x32x8_f16, 32, 8, 1", "v_mfma_i32_16x16x32_i8, 16, 32, 1",
        "v_mfma_f64_16x16x4_f64, 16, 4, 1", "v_mfma_f32_32x32x16_fp8_fp8, 32, 16, 1"
    })
    void multipliesOnCdna(String name, int size, int depth, int blocks) {
        OpcodeName types = OpcodeName.of(Opcode.named(name));
        Bench bench = new Bench("gfx942");
        int perLane = depth / (64 / (size * blocks));
        int height = types.result().bits() == 64 ? 1 : 4;
        int blocksPerItem = Math.ceilDiv(64, size * size / height);
        int rowsPerItem = 64 / blocksPerItem / size;
        int groups = size / (height * rowsPerItem);
        int[][] expected = new int[size * size * blocks / 64][64];
        for (int block = 0; block < blocks; block++) {
            for (int i = 0; i < size; i++) {
                for (int k = 0; k < depth; k++) {
                    int lane = i + size * (block + blocks * (k / perLane));
                    put(bench, A, types.source(), k % perLane, lane, a(block * size + i, k));
                    put(bench, B, types.source(), k % perLane, lane, b(k, block * size + i));
                }
                for (int j = 0; j < size; j++) {
                    int item = i % height + height * (i / (height * rowsPerItem) + groups * (block / blocksPerItem));
                    int lane = j + size * (i / height % rowsPerItem + rowsPerItem * (block % blocksPerItem));
                    put(bench, C, types.result(), item, lane, i - j);
                    expected[item][lane] = i - j + product(block * size + i, block * size + j, depth);
                }
            }
        }
        check(bench, name, "gfx942", expected);
    }

    @ParameterizedTest
    @CsvSource({"gfx1100, v_wmma_f32_16x16x16_f16", "gfx1100/64, v_wmma_f32_16x16x16_bf16"})
    void multipliesOnRdna3(String target, String name) {
        OpcodeName types = OpcodeName.of(Opcode.named(name));
        Bench bench = new Bench(target);
        int rowsPerItem = bench.wave.lanes / 16;
        int[][] expected = new int[16 / rowsPerItem][bench.wave.lanes];
        for (int lane = 0; lane < bench.wave.lanes; lane++) {
            for (int k = 0; k < 16; k++) {
                put(bench, A, types.source(), k, lane, a(lane % 16, k));
                put(bench, B, types.source(), k, lane, b(k, lane % 16));
            }
            for (int item = 0; item < expected.length; item++) {
                put(bench, C, types.result(), item, lane, lane);
                expected[item][lane] = lane + product(item * rowsPerItem + lane / 16, lane % 16, 16);
            }
        }
        check(bench, name, target, expected);
    }

    @ParameterizedTest
    @CsvSource({"f16, 3c003c00", "bf16, 3f803f80"})
    void anInlineAccumulatorFillsBothHalves(String type, String ones) {
        Bench bench = new Bench("gfx1201");
        Arrays.stream(Registers.of(Operand.vgpr(A, 4)))
                .forEach(register -> Arrays.fill(bench.wave.vector(register), 0));
        bench.run("v_wmma_%s_16x16x16_%1$s v[16:19], v[0:3], v[0:3], 1.0".formatted(type));
        assertThat(bench.wave.lane(Operand.vgpr(C, 1), 0)).isEqualTo(Long.parseLong(ones, 16));
    }

    /** Each lane's indices expand its own values of A, to meet the values of B in the same lane. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        gfx1201    | v_swmmac_f32_16x16x32_f16  | v[16:23], v[0:3], v[8:15], v30                     | 0
        gfx1201    | v_swmmac_f32_16x16x32_bf16 | v[16:23], v[0:3], v[8:15], v30 index_key:1         | 1
        gfx1201    | v_swmmac_i32_16x16x32_iu8  | v[16:23], v[0:1], v[8:11], v30 neg_lo:[1,1,0]      | 0
        gfx1201/64 | v_swmmac_f32_16x16x32_f16  | v[16:19], v[0:1], v[8:11], v30 index_key:2         | 2
        """)
    void multipliesSparselyOnRdna4(String target, String name, String operands, int set) {
        int depth = 32;
        OpcodeName types = OpcodeName.of(Opcode.named(name));
        Bench bench = new Bench(target);
        int lanes = bench.wave.lanes;
        int perLane = depth / (lanes / 16);
        int[][] expected = new int[256 / lanes][lanes];
        for (int lane = 0; lane < lanes; lane++) {
            int stored = 0;
            long indices = 0;
            for (int item = 0; item < perLane; item++) {
                int k = lane / 16 * perLane + item;
                put(bench, B, types.source(), item, lane, b(k, lane % 16));
                if (isKept(lane % 16, k)) {
                    indices |= (long) (k % 4) << (2 * stored);
                    put(bench, A, types.source(), stored++, lane, a(lane % 16, k));
                }
            }
            bench.wave.setLane(Operand.vgpr(30, 1), lane, indices << (perLane * set));
            int column = lane % 16;
            for (int item = 0; item < expected.length; item++) {
                int row = item + 8 * (lane / 16 % 2) + 4 * (lane / 32);
                put(bench, C, types.result(), item, lane, lane);
                expected[item][lane] = lane
                        + IntStream.range(0, depth)
                                .filter(k -> isKept(row, k))
                                .map(k -> a(row, k) * b(k, column))
                                .sum();
            }
        }
        bench.run(name + " " + operands);
        checkResult(bench, types.result(), expected);
    }

    /** B lies as the tables in section 7.5.1 of CDNA 4's manual have it. */
    @ParameterizedTest
    @CsvSource({
        "v_smfmac_f32_16x16x64_f16, 16, 64",
        "v_smfmac_f32_32x32x32_bf16, 32, 32",
        "v_smfmac_i32_16x16x128_i8, 16, 128",
        "v_smfmac_i32_32x32x64_i8, 32, 64"
    })
    void multipliesSparselyOnCdna4(String name, int size, int depth) {
        OpcodeName types = OpcodeName.of(Opcode.named(name));
        Bench bench = new Bench("gfx950");
        int perLane = depth * size / 64;
        int run = perLane / 2;
        int[][] expected = new int[size * size / 64][64];
        for (int lane = 0; lane < 64; lane++) {
            int line = lane % size;
            int stored = 0;
            long indices = 0;
            for (int item = 0; item < perLane; item++) {
                put(
                        bench,
                        B,
                        types.source(),
                        item,
                        lane,
                        b(item / run * depth / 2 + lane / size * run + item % run, line));
                int k = lane / size * perLane + item;
                if (isKept(line, k)) {
                    indices |= (long) (k % 4) << (2 * stored);
                    put(bench, A, types.source(), stored++, lane, a(line, k));
                }
            }
            bench.wave.setLane(Operand.vgpr(40, 1), lane, indices);
            for (int item = 0; item < expected.length; item++) {
                int row = item % 4 + 4 * (lane / size + 64 / size * (item / 4));
                put(bench, C, types.result(), item, lane, 0);
                expected[item][lane] = IntStream.range(0, depth)
                        .filter(k -> isKept(row, k))
                        .map(k -> a(row, k) * b(k, line))
                        .sum();
            }
        }
        bench.run("%s v[16:%d], v[0:3], v[8:15], v40".formatted(name, 15 + expected.length));
        checkResult(bench, types.result(), expected);
    }

    /** Two of every four, in a pattern that changes from group to group. */
    private static boolean isKept(int row, int k) {
        int[] patterns = {0b0011, 0b0101, 0b0110, 0b1001, 0b1010, 0b1100};
        return Bits.isSet(patterns[(row + k / 4) % patterns.length], k % 4);
    }

    private static void check(Bench bench, String name, String targetName, int[][] expected) {
        Opcode opcode = Opcode.named(name);
        Target target = Snippet.target(targetName);
        int c = Operand.vgpr(C, opcode.def(0).width(target));
        int width = opcode.source(0).width(target);
        bench.run(new Printer(target)
                .print(Instruction.of(opcode.id(), c, Operand.vgpr(A, width), Operand.vgpr(B, width), c)));
        checkResult(bench, OpcodeName.of(opcode).result(), expected);
    }

    private static void checkResult(Bench bench, DataType type, int[][] expected) {
        int dwords = type.bits() / 32;
        for (int item = 0; item < expected.length; item++) {
            int operand = Operand.vgpr(C + item * dwords, dwords);
            int[] found = new int[bench.wave.lanes];
            Arrays.setAll(found, lane -> (int)
                    (type.isFloat()
                            ? (long) type.format().value(bench.wave.lane(operand, lane))
                            : bench.wave.lane(operand, lane)));
            assertThat(found).as("item %d", item).isEqualTo(expected[item]);
        }
    }

    private static void put(Bench bench, int vgpr, DataType type, int item, int lane, int value) {
        long[] values = new long[bench.wave.lanes];
        values[lane] = !type.isFloat()
                ? value
                : type.bits() == 8
                        ? ByteFloat.FP8.nearest(value, false)
                        : type.format().nearest(value);
        int position = item * type.bits();
        new LaneDestination(
                        Registers.FIRST_VGPR + vgpr + position / 32,
                        position % 32,
                        type.bits(),
                        LaneDestination.Rest.PRESERVED)
                .write(bench.wave, values, 1L << lane);
    }

    private static int product(int row, int column, int depth) {
        return IntStream.range(0, depth).map(k -> a(row, k) * b(k, column)).sum();
    }

    private static int a(int row, int k) {
        return (row * row + 5 * k + row * k) % 29 - 14;
    }

    private static int b(int k, int column) {
        return (3 * column + k * k) % 31 - 15;
    }
}
