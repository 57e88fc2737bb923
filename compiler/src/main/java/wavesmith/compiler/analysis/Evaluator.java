package wavesmith.compiler.analysis;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/** What operations give for constant arguments. An instruction's result stands in for poison; a division by zero is left alone. */
public final class Evaluator {
    /** The selector of {@link Op#PERM32} for a byte of zeros. Those above it give a byte of ones. */
    public static final int ZERO_BYTE = 12;

    private static final long WORD = 0xffff_ffffL;

    private Evaluator() {}

    /** Whether {@link #fold} may know the node. */
    public static boolean covers(Node node) {
        Type type = node.type();
        return (type.isInteger() || type.isFloatingPoint())
                && type.bits() <= Long.SIZE
                && node.argCount() > 0
                && !node.is(Op.PHI)
                && !node.has(Flags.EFFECTS);
    }

    /** Whether {@link #evaluate} knows an operation on integers. */
    public static boolean covers(Op op) {
        return op.isBetween(Op.ADD, Op.XOR)
                || op == Op.ICMP
                || op == Op.SELECT
                || (op.isBetween(Op.ADD32, Op.XORB) && op != Op.ADDC32 && op != Op.SUBB32);
    }

    /** The constant that a node gives for these constants in place of its arguments, or null. */
    public static @Nullable Node fold(Function function, Node node, Node[] arguments) {
        Node a = arguments[0];
        Node b = arguments[Math.min(1, arguments.length - 1)];
        Node c = arguments[arguments.length - 1];
        if (a.type().bits() > Long.SIZE || (node.op().isBetween(Op.UDIV, Op.SREM) && b.immediate() == 0)) {
            return null;
        }
        if (covers(node.op())) {
            return function.constant(
                    node.type(),
                    evaluate(
                            node.op(), node.immediate(), a.type().bits(), a.immediate(), b.immediate(), c.immediate()));
        }
        return switch (node.op()) {
            case TRUNC, ZEXT, BITCAST, FREEZE -> function.constant(node.type(), a.immediate());
            case SEXT -> function.constant(node.type(), a.signedValue());
            case INTRINSIC ->
                a.type().isInteger() ? intrinsic(function, node, a, b) : FloatEvaluator.fold(function, node, a, b, c);
            default -> FloatEvaluator.fold(function, node, a, b, c);
        };
    }

    private static @Nullable Node intrinsic(Function function, Node node, Node a, Node b) {
        if (!a.type().equals(node.type())) {
            return null;
        }
        int bits = a.type().bits();
        boolean isBinary = node.argCount() == 2 && b.type().equals(a.type());
        boolean isBelow = Long.compareUnsigned(a.immediate(), b.immediate()) < 0;
        return switch (node.intrinsic()) {
            case "umin", "umax" ->
                !isBinary ? null : isBelow == node.intrinsic().endsWith("min") ? a : b;
            case "smin", "smax" ->
                !isBinary
                        ? null
                        : (a.signedValue() < b.signedValue())
                                        == node.intrinsic().endsWith("min")
                                ? a
                                : b;
            case "abs" -> function.constant(a.type(), Math.abs(a.signedValue()));
            case "ctpop" -> function.constant(a.type(), Long.bitCount(a.immediate()));
            case "ctlz" -> function.constant(a.type(), Long.numberOfLeadingZeros(a.immediate()) - (Long.SIZE - bits));
            case "cttz" -> function.constant(a.type(), Math.min(bits, Long.numberOfTrailingZeros(a.immediate())));
            default -> null;
        };
    }

    /** The result of a sized operation. */
    public static long evaluate(Op op, long immediate, long a, long b, long c) {
        return evaluate(op, immediate, op.argumentType(0).bits(), a, b, c);
    }

    /** The arguments are zero-extended from a width. Bits of the result beyond its own width mean nothing. */
    private static long evaluate(Op op, long immediate, int bits, long a, long b, long c) {
        int spare = Long.SIZE - bits;
        long signedA = a << spare >> spare;
        long signedB = b << spare >> spare;
        long distance = b & (bits <= 32 ? 31 : 63);
        return switch (op.general()) {
            case ADD -> a + b;
            case SUB -> a - b;
            case MUL, UMULWIDE -> a * b;
            case UDIV -> Long.divideUnsigned(a, b);
            case UREM -> Long.remainderUnsigned(a, b);
            case SDIV -> signedA / signedB;
            case SREM -> signedA % signedB;
            case SMULWIDE -> signedA * signedB;
            case UMULHI32 -> (a * b) >>> 32;
            case SMULHI32 -> (signedA * signedB) >> 32;
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case SHL -> a << distance;
            case LSHR -> a >>> distance;
            case ASHR -> signedA >> distance;
            case FSHR32, PERM32, PACK16 -> rearrange(op, a, b, c);
            case UBFE32 -> a >>> (b & 31) & ((1L << (c & 31)) - 1);
            case SBFE32 -> (c & 31) == 0 ? 0 : signedA >> (b & 31) << -(c & 31) >> -(c & 31);
            case SMIN32 -> Math.min(signedA, signedB);
            case SMAX32 -> Math.max(signedA, signedB);
            case UMIN32 -> Math.min(a, b);
            case UMAX32 -> Math.max(a, b);
            case ABS32 -> Math.abs(signedA);
            case UADDSAT32 -> Math.min(a + b, WORD);
            case USUBSAT32 -> Math.max(a - b, 0);
            case SADDSAT32 -> Math.clamp(signedA + signedB, Integer.MIN_VALUE, Integer.MAX_VALUE);
            case SSUBSAT32 -> Math.clamp(signedA - signedB, Integer.MIN_VALUE, Integer.MAX_VALUE);
            case CTPOP32 -> Long.bitCount(a);
            case CTLZ32 -> a == 0 ? -1 : Integer.numberOfLeadingZeros((int) a);
            case CTTZ32 -> a == 0 ? -1 : Long.numberOfTrailingZeros(a);
            case BITREVERSE32 -> Integer.reverse((int) a);
            case ICMP -> compares(immediate, signedA, signedB) ? 1 : 0;
            case SELECT -> a != 0 ? b : c;
            default -> throw new IllegalArgumentException(op.toString());
        };
    }

    /** Whether an integer predicate holds between two values whose signs are extended. */
    public static boolean compares(long predicate, long a, long b) {
        int order = Predicate.isSigned(predicate) ? Long.compare(a, b) : Long.compareUnsigned(a, b);
        return (predicate & (order == 0 ? Predicate.EQUAL : order < 0 ? Predicate.LESS : Predicate.GREATER)) != 0;
    }

    /** The result of {@link Op#FSHR32}, {@link Op#PERM32} or {@link Op#PACK16}. */
    static long rearrange(Op op, long a, long b, long control) {
        return switch (op) {
            case FSHR32 -> (a << 32 | b) >>> (control & 31) & WORD;
            case PACK16 -> (a & 0xffff) | (b & 0xffff) << 16;
            default -> permute(a << 32 | b, control);
        };
    }

    private static long permute(long bytes, long selectors) {
        long result = 0;
        for (int shift = 0; shift < 32; shift += 8) {
            int selector = (int) (selectors >>> shift) & 0xff;
            long chosen;
            if (selector < 8) {
                chosen = bytes >>> (8 * selector);
            } else if (selector < ZERO_BYTE) {
                chosen = -(bytes >>> (16 * (selector - 8) + 15) & 1);
            } else {
                chosen = selector == ZERO_BYTE ? 0 : -1;
            }
            result |= (chosen & 0xff) << shift;
        }
        return result;
    }
}
