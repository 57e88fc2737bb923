package wavesmith.compiler.opt;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/** Rewrites of floating-point arithmetic that change no result, or only as its flags allow. */
final class FloatIdentities {
    private final Builder builder;
    private final Function function;

    FloatIdentities(Builder builder) {
        this.builder = builder;
        this.function = builder.function();
    }

    Node simplify(Node node) {
        return switch (node.op()) {
            case FPTRUNC -> narrowArithmetic(node);
            case FCMP -> narrowComparison(node);
            case FDIV -> divideByConstant(node);
            default -> roundWhole(node);
        };
    }

    /**
     * C does arithmetic with a literal such as 0.5 in double. One operation between narrow values rounds to the same
     * either way: Figueroa, "When is double rounding innocuous?".
     */
    private Node narrowArithmetic(Node node) {
        Node wide = node.arg(0);
        if (wide.is(Op.FPEXT) && wide.arg(0).type().equals(node.type()) && keepsDenormals()) {
            return wide.arg(0);
        }
        if (!(wide.is(Op.FADD) || wide.is(Op.FSUB) || wide.is(Op.FMUL) || wide.is(Op.FDIV)) || wide.uses() > 1) {
            return node;
        }
        Node left = narrowed(wide.arg(0), node.type());
        Node right = narrowed(wide.arg(1), node.type());
        if (left == null || right == null) {
            return node;
        }
        Node narrow = builder.add(wide.op(), node.type(), 0, left, right);
        // The narrow result may overflow where the wide one did not, and must not be less exact than it.
        narrow.addFlags(wide.flags() & (Flags.NO_NANS | Flags.NO_SIGNED_ZEROS | Flags.CONTRACT));
        return narrow;
    }

    private static Node roundWhole(Node node) {
        boolean rounds = switch (node.intrinsic()) {
            case "floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven" -> node.argCount() == 1;
            default -> false;
        };
        Node value = rounds ? node.arg(0) : node;
        return (value.is(Op.SITOFP) || value.is(Op.UITOFP)) && value.type().equals(node.type()) ? value : node;
    }

    private boolean keepsDenormals() {
        Attributes.FloatMode mode = function.attributes().floatMode();
        return mode.denormals32() == 3
                && mode.denormals16And64() == 3
                && !function.attributes().leavesDenormalsOpen();
    }

    private Node narrowComparison(Node node) {
        Node extended = node.arg(node.arg(0).is(Op.FPEXT) ? 0 : 1);
        if (!extended.is(Op.FPEXT)) {
            return node;
        }
        Node left = narrowed(node.arg(0), extended.arg(0).type());
        Node right = narrowed(node.arg(1), extended.arg(0).type());
        if (left == null || right == null) {
            return node;
        }
        Node narrow = builder.compare(Op.FCMP, node.immediate(), left, right);
        narrow.addFlags(node.flags());
        return narrow;
    }

    /** The same number in a narrower type, if it has one. */
    private @Nullable Node narrowed(Node value, Type type) {
        if (type.scalar().kind() == Type.Kind.BFLOAT) {
            return null;
        }
        if (value.is(Op.FPEXT)) {
            return value.arg(0).type().equals(type) ? value.arg(0) : null;
        }
        if (!value.isConstant()) {
            return null;
        }
        double number = FloatEvaluation.valueOf(value);
        Node narrow = FloatEvaluation.constant(function, type, number);
        return narrow != null && FloatEvaluation.valueOf(narrow) == number ? narrow : null;
    }

    private Node divideByConstant(Node node) {
        Node divisor = node.arg(1);
        Node factor = divisor.is(Op.AGGREGATE) ? reciprocals(node, divisor) : reciprocal(node, divisor);
        if (factor == null) {
            return node;
        }
        Node product = builder.add(Op.FMUL, node.type(), 0, node.arg(0), factor);
        product.addFlags(node.flags() & Flags.FAST_MATH);
        return product;
    }

    private @Nullable Node reciprocals(Node division, Node divisors) {
        Node[] factors = new Node[divisors.argCount()];
        for (int i = 0; i < factors.length; i++) {
            Node factor = reciprocal(division, divisors.arg(i));
            if (factor == null) {
                return null;
            }
            factors[i] = factor;
        }
        return function.aggregate(divisors.type(), factors);
    }

    /** Only a power of two has an exact one. */
    private @Nullable Node reciprocal(Node division, Node divisor) {
        if (!divisor.isConstant() || !FloatEvaluation.isPlain(divisor)) {
            return null;
        }
        double value = FloatEvaluation.valueOf(divisor);
        boolean isExact = Math.abs(value) == Math.scalb(1.0, Math.getExponent(value));
        return value != 0 && Double.isFinite(value) && (isExact || division.has(Flags.ALLOW_RECIPROCAL))
                ? FloatEvaluation.constant(function, divisor.type(), 1 / value)
                : null;
    }
}
