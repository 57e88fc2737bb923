package wavesmith.compiler.read.build;

import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;

/** The operations on fp128 that only look at bits. Like LLVM's back end, this one has no arithmetic for the type. */
final class Quads {
    private static final BigInteger SIGN = BigInteger.ONE.shiftLeft(127);
    private static final BigInteger LEAST_NORMAL = BigInteger.ONE.shiftLeft(112);
    private static final BigInteger INFINITY = SIGN.subtract(LEAST_NORMAL);

    /** The bits at which each class of llvm.is.fpclass starts among magnitudes, from zero up to the quiet NaNs. */
    private static final List<BigInteger> CLASS_STARTS = List.of(
            BigInteger.ZERO,
            BigInteger.ONE,
            LEAST_NORMAL,
            INFINITY,
            INFINITY.add(BigInteger.ONE),
            INFINITY.setBit(111));

    /** The bit of each of those classes in that intrinsic's mask, for positive numbers and for negative ones. */
    private static final int[][] CLASS_BITS = {{6, 7, 8, 9, 0, 1}, {5, 4, 3, 2, 0, 1}};

    private final Instructions builder;
    private final Type type;
    private final Type integers;

    Quads(Instructions builder, Type type) {
        this.builder = builder;
        this.type = type;
        this.integers = type.withScalar(Type.integer(128));
    }

    static Refusal refusal(String operation, int location) {
        return new Refusal(
                location,
                operation + " of fp128 is not supported on AMD GPUs",
                "such a value can be moved and classified, and its sign can be changed");
    }

    Node negate(Node value) {
        return fromBits(builder.binary(Op.XOR, bits(value), constant(SIGN)));
    }

    /** For an intrinsic with fp128 among its types. Null if it only moves such values. */
    static @Nullable Node intrinsic(Instructions builder, Function callee, Type result, Node[] arguments) {
        String name = callee.intrinsic();
        if (onlyMoves(name)) {
            return null;
        }
        Type first = arguments.length > 0 ? arguments[0].type() : Type.VOID;
        Quads quads = new Quads(builder, first);
        if (name.equals("fabs") && arguments.length == 1 && first.equals(result)) {
            return quads.fromBits(quads.magnitude(arguments[0]));
        } else if (arguments.length == 2
                && name.equals("copysign")
                && first.equals(result)
                && first.equals(arguments[1].type())) {
            Node sign = builder.binary(Op.AND, quads.bits(arguments[1]), quads.constant(SIGN));
            return quads.fromBits(builder.binary(Op.OR, quads.magnitude(arguments[0]), sign));
        } else if (arguments.length == 2
                && name.equals("is.fpclass")
                && arguments[1].isConstant()
                && result.equals(first.withScalar(Type.I1))) {
            return quads.isClass(arguments[0], arguments[1].immediate());
        }
        throw refusal("llvm." + name, builder.location());
    }

    private static boolean onlyMoves(String name) {
        return name.startsWith("amdgcn.")
                || name.startsWith("masked.")
                || (name.startsWith("vector.") && !name.contains("reduce"))
                || name.equals("is.constant")
                || name.equals("arithmetic.fence");
    }

    /** As unsigned integers the classes lie in a row, so the answer changes only where one starts. */
    private Node isClass(Node value, long mask) {
        Node bits = bits(value);
        Node answer = builder.comparison(Op.ICMP, Predicate.NE, bits, bits);
        boolean isIn = false;
        for (int sign = 0; sign < 2; sign++) {
            for (int i = 0; i < CLASS_STARTS.size(); i++) {
                if (isIn != ((mask >>> CLASS_BITS[sign][i] & 1) != 0)) {
                    isIn = !isIn;
                    Node start = constant(
                            sign == 0
                                    ? CLASS_STARTS.get(i)
                                    : CLASS_STARTS.get(i).or(SIGN));
                    answer = builder.binary(Op.XOR, answer, builder.comparison(Op.ICMP, Predicate.UGE, bits, start));
                }
            }
        }
        return answer;
    }

    private Node magnitude(Node value) {
        return builder.binary(Op.AND, bits(value), constant(SIGN.subtract(BigInteger.ONE)));
    }

    private Node bits(Node value) {
        return builder.cast(Op.BITCAST, value, integers);
    }

    private Node fromBits(Node bits) {
        return builder.cast(Op.BITCAST, bits, type);
    }

    private Node constant(BigInteger bits) {
        Constant one = new Constant.Wide(integers.scalar(), bits);
        Constant all = type.isVector() ? new Constant.Members(integers, Collections.nCopies(type.lanes(), one)) : one;
        return new ConstantNodes(builder.function()).of(all, builder.location());
    }
}
