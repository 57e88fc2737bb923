package wavesmith.compiler.opt;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Arithmetic;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/** What LLVM's operations on scalars give for constant arguments. Whatever would be poison or undefined is left alone. */
public final class Evaluation {
    private Evaluation() {}

    /** Whether {@link #of} may know the node. */
    public static boolean covers(Node node) {
        Type type = node.type();
        return (type.isInteger() || type.isFloatingPoint())
                && type.bits() <= Long.SIZE
                && node.argCount() > 0
                && !node.is(Op.PHI)
                && !node.has(Flags.EFFECTS);
    }

    /** The constant that a node gives for these constants in place of its arguments, or null. */
    public static @Nullable Node of(Function function, Node node, Node[] arguments) {
        Node a = arguments[0];
        Node b = arguments[Math.min(1, arguments.length - 1)];
        if (node.is(Op.SELECT)) {
            return arguments[a.isConstant(0) ? 2 : 1];
        }
        if (node.is(Op.BITCAST) || node.is(Op.FREEZE)) {
            return function.constant(node.type(), a.immediate());
        }
        if (a.type().isFloatingPoint() || node.type().isFloatingPoint()) {
            return FloatEvaluation.of(function, node, a, b);
        }
        if (!isDefined(node, a, b)) {
            return null;
        }
        return switch (node.op()) {
            case ADD, SUB, MUL, AND, OR, XOR, SHL, LSHR, ASHR, UDIV, UREM, SDIV, SREM ->
                function.constant(node.type(), binary(node.op(), a, b));
            case ICMP -> bool(function, Arithmetic.compares(node.immediate(), a.signedValue(), b.signedValue()));
            case TRUNC, ZEXT -> function.constant(node.type(), a.immediate());
            case SEXT -> function.constant(node.type(), a.signedValue());
            case INTRINSIC -> intrinsic(node, a, b);
            default -> null;
        };
    }

    static Node bool(Function function, boolean value) {
        return function.constant(Type.I1, value ? 1 : 0);
    }

    private static boolean isDefined(Node node, Node a, Node b) {
        return switch (node.op()) {
            case SHL, LSHR, ASHR -> Long.compareUnsigned(b.immediate(), a.type().bits()) < 0;
            case UDIV, UREM, SDIV, SREM -> b.immediate() != 0;
            default -> true;
        };
    }

    private static long binary(Op op, Node left, Node right) {
        long a = left.immediate();
        long b = right.immediate();
        return switch (op) {
            case ADD -> a + b;
            case SUB -> a - b;
            case MUL -> a * b;
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case SHL -> a << b;
            case LSHR -> a >>> b;
            case ASHR -> left.signedValue() >> b;
            case UDIV -> Long.divideUnsigned(a, b);
            case UREM -> Long.remainderUnsigned(a, b);
            case SDIV -> left.signedValue() / right.signedValue();
            default -> left.signedValue() % right.signedValue();
        };
    }

    private static @Nullable Node intrinsic(Node node, Node a, Node b) {
        if (node.argCount() != 2 || !a.type().equals(node.type()) || !b.type().equals(node.type())) {
            return null;
        }
        boolean isBelow = Long.compareUnsigned(a.immediate(), b.immediate()) < 0;
        return switch (node.intrinsic()) {
            case "umin" -> isBelow ? a : b;
            case "umax" -> isBelow ? b : a;
            case "smin" -> a.signedValue() < b.signedValue() ? a : b;
            case "smax" -> a.signedValue() < b.signedValue() ? b : a;
            default -> null;
        };
    }
}
