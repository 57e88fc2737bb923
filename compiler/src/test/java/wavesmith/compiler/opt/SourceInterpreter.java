package wavesmith.compiler.opt;

import java.math.BigInteger;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/** Evaluates one lane of source operations by the Language Reference, on random parameters. Null is poison. */
final class SourceInterpreter {
    private static final long SLOT = 0x100;
    private static final BigInteger APERTURE = BigInteger.ONE.shiftLeft(40);

    private final Random random;
    private final int lane;
    private final Map<Long, BigInteger> parameters = new TreeMap<>();

    SourceInterpreter(Random random, int lane) {
        this.random = random;
        this.lane = lane;
    }

    static long sample(Random random, Type type) {
        if (type.isFloatingPoint()) {
            double[] edges = {0, -0.0, 1, 0.5, -4, 3, Double.POSITIVE_INFINITY, 1e-40, 1e30};
            return format(type)
                    .encode(random.nextBoolean() ? edges[random.nextInt(edges.length)] : random.nextGaussian());
        }
        return switch (random.nextInt(4)) {
            case 0 -> random.nextLong();
            case 1 -> (1L << random.nextInt(type.bits())) - random.nextInt(2);
            default -> random.nextInt(12) - 3;
        };
    }

    private static FloatFormat format(Type type) {
        return FloatFormat.of(Integer.toString(type.scalar().bits()));
    }

    private static BigInteger wrap(BigInteger value, Type type) {
        return value.mod(BigInteger.ONE.shiftLeft(type.scalar().bits()));
    }

    private static BigInteger signed(BigInteger value, Type type) {
        int bits = type.scalar().bits();
        return value.testBit(bits - 1) ? value.subtract(BigInteger.ONE.shiftLeft(bits)) : value;
    }

    BigInteger valueOf(Node node) {
        BigInteger value = switch (node.op()) {
            case CONST -> BigInteger.valueOf(node.immediate());
            case UNDEF -> BigInteger.ZERO;
            case ALLOCA -> BigInteger.valueOf(SLOT);
            case AGGREGATE -> valueOf(node.arg(lane));
            case PARAM ->
                parameters.computeIfAbsent(
                        node.immediate(),
                        _ -> BigInteger.valueOf(sample(random, node.type().scalar())));
            case SELECT -> {
                BigInteger condition = valueOf(node.arg(0));
                yield condition == null ? null : valueOf(node.arg(condition.signum() != 0 ? 1 : 2));
            }
            default -> {
                BigInteger a = valueOf(node.arg(0));
                BigInteger b = valueOf(node.arg(node.argCount() - 1));
                yield a == null || b == null
                        ? null
                        : node.arg(0).type().scalar().isFloatingPoint() && !node.is(Op.BITCAST)
                                ? floating(node, a, b)
                                : integer(node, a, b);
            }
        };
        return value == null ? null : wrap(value, node.type());
    }

    private static BigInteger integer(Node node, BigInteger a, BigInteger b) {
        Type type = node.arg(0).type();
        BigInteger signedA = signed(a, type);
        BigInteger signedB = signed(b, node.arg(node.argCount() - 1).type());
        boolean divides = node.op().isBetween(Op.UDIV, Op.SREM);
        if ((divides && b.signum() == 0)
                || (node.op().isBetween(Op.SHL, Op.ASHR)
                        && b.compareTo(BigInteger.valueOf(type.scalar().bits())) >= 0)) {
            return null;
        }
        return switch (node.op()) {
            case ADD -> checked(node, a.add(b), signedA.add(signedB));
            case SUB -> checked(node, a.subtract(b), signedA.subtract(signedB));
            case MUL -> checked(node, a.multiply(b), signedA.multiply(signedB));
            case SHL -> checked(node, a.shiftLeft(b.intValue()), signedA.shiftLeft(b.intValue()));
            case UDIV -> exact(node, a.divide(b), a.remainder(b));
            case SDIV -> exact(node, signedA.divide(signedB), signedA.remainder(signedB));
            case UREM -> a.remainder(b);
            case SREM -> signedA.remainder(signedB);
            case LSHR, ASHR ->
                exact(
                        node,
                        (node.is(Op.LSHR) ? a : signedA).shiftRight(b.intValue()),
                        a.mod(BigInteger.ONE.shiftLeft(b.intValue())));
            case AND -> a.and(b);
            case OR -> node.has(Flags.DISJOINT) && a.and(b).signum() != 0 ? null : a.or(b);
            case XOR -> a.xor(b);
            case PTRADD -> a.add(b);
            case ICMP ->
                outcome(node, Predicate.isSigned(node.immediate()) ? signedA.compareTo(signedB) : a.compareTo(b));
            case SEXT -> signedA;
            case ADDRSPACECAST -> type.scalar().bits() == 32 ? a.add(APERTURE) : a;
            case INTRINSIC -> {
                int order = node.intrinsic().startsWith("s") ? signedA.compareTo(signedB) : a.compareTo(b);
                yield (order < 0) == node.intrinsic().endsWith("min") ? a : b;
            }
            case TRUNC, ZEXT, BITCAST, PTRTOINT, INTTOPTR, FREEZE -> a;
            default -> throw new IllegalArgumentException(node.toString());
        };
    }

    private static BigInteger checked(Node node, BigInteger unsigned, BigInteger signed) {
        BigInteger wrapped = wrap(unsigned, node.type());
        boolean breaksPromise = (node.has(Flags.NO_UNSIGNED_WRAP) && !wrapped.equals(unsigned))
                || (node.has(Flags.NO_SIGNED_WRAP)
                        && !signed(wrapped, node.type()).equals(signed));
        return breaksPromise ? null : wrapped;
    }

    private static BigInteger exact(Node node, BigInteger quotient, BigInteger remainder) {
        return node.has(Flags.EXACT) && remainder.signum() != 0 ? null : quotient;
    }

    private static BigInteger outcome(Node node, int order) {
        int outcome = order == 0 ? Predicate.EQUAL : order < 0 ? Predicate.LESS : Predicate.GREATER;
        return (node.immediate() & outcome) != 0 ? BigInteger.ONE : BigInteger.ZERO;
    }

    private static BigInteger floating(Node node, BigInteger left, BigInteger right) {
        double a = format(node.arg(0).type()).decode(left.longValue());
        double b = format(node.arg(0).type()).decode(right.longValue());
        if (node.is(Op.FCMP)) {
            return Double.isNaN(a) || Double.isNaN(b)
                    ? BigInteger.valueOf(node.immediate() / Predicate.UNORDERED)
                    : outcome(node, a == b ? 0 : Double.compare(a, b));
        }
        double result = switch (node.op()) {
            case FADD -> a + b;
            case FSUB -> a - b;
            case FMUL -> a * b;
            case FDIV -> a / b;
            case FNEG -> -a;
            case FPEXT, FPTRUNC -> a;
            default -> throw new IllegalArgumentException(node.toString());
        };
        return BigInteger.valueOf(format(node.type()).encode(Double.isNaN(result) ? Double.NaN : result));
    }

    @Override
    public String toString() {
        return "lane " + lane + " of " + parameters;
    }
}
