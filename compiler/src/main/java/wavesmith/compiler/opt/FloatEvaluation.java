package wavesmith.compiler.opt;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/**
 * Floating-point operations on constants of type half, float or double. Each is done in double and then rounded, which
 * for the four basic operations gives the same as rounding once. NaNs and denormals are left to the hardware.
 */
final class FloatEvaluation {
    // The bits of llvm.is.fpclass, for negative numbers. Those of positive ones mirror them.
    private static final int INFINITE = 2;
    private static final int NORMAL = 3;
    private static final int DENORMAL = 4;
    private static final int ZERO = 5;
    private static final int MIRROR = 11;

    private FloatEvaluation() {}

    static @Nullable Node of(Function function, Node node, Node left, Node right) {
        Type type = node.type();
        if (node.is(Op.SITOFP) || node.is(Op.UITOFP)) {
            long number = node.is(Op.SITOFP) ? left.signedValue() : left.immediate();
            boolean isExact = number > -(1L << 53) && number < 1L << 53 && (number >= 0 || node.is(Op.SITOFP));
            return isExact ? constant(function, type, (double) number) : null;
        }
        if (node.is(Op.INTRINSIC)) {
            return intrinsic(function, node, left, right);
        }
        if (!isPlain(left) || !isPlain(right)) {
            return null;
        }
        double a = valueOf(left);
        double b = valueOf(right);
        return switch (node.op()) {
            case FNEG -> constant(function, type, -a);
            case FADD -> constant(function, type, a + b);
            case FSUB -> constant(function, type, a - b);
            case FMUL -> constant(function, type, a * b);
            case FDIV -> constant(function, type, a / b);
            case FPEXT, FPTRUNC -> constant(function, type, a);
            case FPTOSI -> Math.abs(a) < Math.scalb(1.0, type.bits() - 1) ? function.constant(type, (long) a) : null;
            case FPTOUI ->
                a >= 0 && a < Math.scalb(1.0, Math.min(63, type.bits())) ? function.constant(type, (long) a) : null;
            case FCMP -> {
                int outcome = a == b ? Predicate.EQUAL : a < b ? Predicate.LESS : Predicate.GREATER;
                yield Evaluation.bool(function, (node.immediate() & outcome) != 0);
            }
            default -> null;
        };
    }

    private static @Nullable Node intrinsic(Function function, Node node, Node left, Node right) {
        double a = valueOf(left);
        if (Double.isNaN(a)) {
            return null;
        }
        if (node.intrinsic().equals("is.fpclass") && node.type().isBool()) {
            return Evaluation.bool(function, (right.immediate() >>> classOf(left) & 1) != 0);
        }
        if (!node.type().equals(left.type())) {
            return null;
        }
        if (node.intrinsic().equals("canonicalize")) {
            return isPlain(left) ? left : canonicalDenormal(function, left);
        }
        double result = switch (node.intrinsic()) {
            case "fabs" -> Math.abs(a);
            case "floor" -> Math.floor(a);
            case "ceil" -> Math.ceil(a);
            case "rint", "roundeven" -> Math.rint(a);
            case "sqrt" -> Math.sqrt(a);
            case "amdgcn.rcp" -> 1 / a;
            default -> Double.NaN;
        };
        return isPlain(left) ? constant(function, node.type(), result) : null;
    }

    /** This is how AMD's libraries ask for the mode. */
    private static @Nullable Node canonicalDenormal(Function function, Node denormal) {
        Attributes.FloatMode mode = function.attributes().floatMode();
        int kept = denormal.type().bits() == 32 ? mode.denormals32() : mode.denormals16And64();
        if (function.attributes().leavesDenormalsOpen()) {
            return null;
        }
        return kept == 3 ? denormal : constant(function, denormal.type(), Math.copySign(0, valueOf(denormal)));
    }

    private static int classOf(Node constant) {
        double value = valueOf(constant);
        int negative = Double.isInfinite(value) ? INFINITE : value == 0 ? ZERO : isPlain(constant) ? NORMAL : DENORMAL;
        return constant.signedValue() < 0 ? negative : MIRROR - negative;
    }

    /** NaN for a type that is not covered. */
    static double valueOf(Node constant) {
        return switch (constant.type().kind()) {
            case HALF -> Float.float16ToFloat((short) constant.immediate());
            case FLOAT -> Float.intBitsToFloat((int) constant.immediate());
            case DOUBLE -> Double.longBitsToDouble(constant.immediate());
            default -> Double.NaN;
        };
    }

    /** Whether a constant is a number that means the same in every mode. */
    static boolean isPlain(Node constant) {
        return isPlain(constant.type(), valueOf(constant));
    }

    private static boolean isPlain(Type type, double value) {
        double leastNormal = type.bits() == 16 ? 0x1p-14 : type.bits() == 32 ? Float.MIN_NORMAL : Double.MIN_NORMAL;
        return value == 0 || Math.abs(value) > leastNormal;
    }

    /** The nearest number of a type; null unless that is plain and one rounding reaches it. */
    static @Nullable Node constant(Function function, Type type, double value) {
        if (!isPlain(type, value)) {
            return null;
        }
        return switch (type.kind()) {
            case HALF -> (float) value == value ? function.constant(type, Float.floatToFloat16((float) value)) : null;
            case FLOAT -> function.constant(type, Float.floatToRawIntBits((float) value));
            case DOUBLE -> function.constant(type, Double.doubleToRawLongBits(value));
            default -> null;
        };
    }
}
