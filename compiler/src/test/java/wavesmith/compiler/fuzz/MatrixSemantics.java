package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/** What a matrix intrinsic gives in each lane of a full wave, if no sum needs rounding and none overflows. */
final class MatrixSemantics {
    private static final String PREFIX = "llvm.amdgcn.";

    private final Node node;
    private final BigInteger[][][] lanes;
    private final Target target;
    private final MatrixShape shape;
    private final int blocks;

    /** The places among the operands of the two factors and the accumulator. */
    private final int[] matrices;

    MatrixSemantics(Node node, BigInteger[][][] lanes, Target target) {
        this.node = node;
        this.lanes = lanes;
        this.target = target;
        this.shape = MatrixShape.named(node.detail(Function.class).name().substring(PREFIX.length()));
        this.blocks = shape.blocks();
        this.matrices = shape.hasPrefixes(target)
                ? new int[] {1, 3, shape.accumulatorOperand(target)}
                : new int[] {0, 1, shape.accumulatorOperand(target)};
    }

    static boolean covers(String intrinsic) {
        return intrinsic.contains("mfma") || intrinsic.contains("wmma");
    }

    BigInteger[][] results() {
        double[][] a = matrix(0);
        double[][] b = matrix(1);
        Type type = shape.sumType();
        int spread = shape.spread(target);
        int half = spread == 2 ? option(0) : 0;
        int sums = shape.sums(target);
        BigInteger[][] results = new BigInteger[lanes.length][];
        for (int lane = 0; lane < lanes.length; lane++) {
            results[lane] = lanes[lane][matrices[2]].clone();
            for (int item = 0; item < sums; item++) {
                int row = row(lane, item);
                double[] column = b[row - row % shape.size() + lane % shape.size()];
                BigInteger start = results[lane][item * spread + half];
                double sum = type.isInteger() ? start.intValue() : Floats.decode(type, start);
                for (int k = 0; k < column.length; k++) {
                    sum += a[row][k] * column[k];
                }
                results[lane][item * spread + half] = type.isInteger()
                        ? Integers.wrap(BigInteger.valueOf((long) sum), Integer.SIZE)
                        : Floats.encode(type, sum);
            }
        }
        return results;
    }

    /** The row of a sum, where the rows of all blocks are numbered in one sequence. Its column follows from its lane. */
    private int row(int lane, int item) {
        int group = lane / 16;
        if (shape.isWmma()) {
            return MatrixShape.repeatsFactors(target)
                    ? item * lanes.length / 16 + group
                    : item + 8 * (group & 1) + 4 * (group >> 1);
        }
        if (shape.sumType().equals(Type.DOUBLE)) {
            return shape.size() == 4 ? (lane & 12) + group : 4 * item + group;
        }
        return item / 4 * (256 / shape.size()) + 4 * (lane / shape.size()) + item % 4;
    }

    /** A factor by rows, the second one transposed. The lanes hold the rows in turn, a piece at a time. */
    private double[][] matrix(int factor) {
        double[][] rows = new double[blocks * shape.size()][shape.depth()];
        int piece = shape.laneDepth(target);
        boolean isSparse = shape.isSparse() && factor == 0;
        int bits = shape.isScaled()
                ? MatrixShape.formatBits(shape.isWmma() ? prefix(factor) : option(factor))
                : shape.elementBits();
        Type type = node.arg(matrices[factor]).type();
        for (int lane = 0; lane < rows.length * shape.depth() / piece; lane++) {
            BigInteger whole = Memory.joined(lanes[sourceLane(factor, lane)][matrices[factor]], type);
            for (int item = 0; item < (isSparse ? piece / 2 : piece); item++) {
                int k = isSparse ? item / 2 * 4 + (lanes[lane][matrices[2] + 1][0].intValue() >> (2 * item) & 3) : item;
                rows[lane % rows.length][lane / rows.length * piece + k] = shape.isScaled()
                        ? scaled(factor, lane, whole.shiftRight(item * bits + bits - 2))
                        : element(factor, Integers.wrap(whole.shiftRight(item * bits), bits));
            }
        }
        return rows;
    }

    /** A dense MFMA can send one block of its first factor to all, and some lanes of its second to the others. */
    private int sourceLane(int factor, int lane) {
        if (shape.isWmma() || shape.isSparse() || shape.isScaled()) {
            return lane;
        }
        if (factor == 0) {
            return option(0) == 0 ? lane : lane % shape.size() + shape.size() * option(1);
        }
        return switch (option(2)) {
            case 0 -> lane;
            case 1 -> lane & 31;
            case 2 -> lane | 32;
            case 3 -> (lane + 16) & 63;
            default -> (lane & 15) + 16 * (option(2) - 4);
        };
    }

    private int prefix(int factor) {
        return lanes[0][matrices[factor] - 1][0].intValueExact();
    }

    private int option(int index) {
        return lanes[0][matrices[2] + 1 + index][0].intValueExact();
    }

    /** In every format the highest bit of the exponent alone makes 2. All lanes of a row must have the same scale, in a WMMA in each byte. */
    private double scaled(int factor, int lane, BigInteger highestBits) {
        int exponent = shape.isWmma()
                ? lanes[lane][8 + 3 * factor][0].intValue() & 0xff
                : lanes[lane][6 + 2 * factor][0].intValue() >> (8 * option(2 + 2 * factor)) & 0xff;
        return Math.scalb(highestBits.testBit(0) ? (highestBits.testBit(1) ? -2.0 : 2.0) : 0, exponent - 127);
    }

    /** Of an 8-bit float, only the highest bit of the exponent may be set. */
    private double element(int factor, BigInteger bits) {
        return switch (shape.elements().get(factor)) {
            case "f64" -> Floats.decode(Type.DOUBLE, bits);
            case "f32", "xf32" -> Floats.decode(Type.FLOAT, bits);
            case "f16" -> Floats.decode(Type.HALF, bits);
            case "bf16" -> Floats.decode(Type.BFLOAT, bits);
            case "fp8", "bf8" -> bits.signum() * (target.has(Feature.OCP_BYTE_FLOATS) ? 2 : 1);
            case "i8" -> bits.byteValue();
            default -> (prefix(factor) != 0 ? Integers.signed(bits, shape.elementBits()) : bits).intValue();
        };
    }
}
