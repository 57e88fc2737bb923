package wavesmith.compiler.analysis;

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
public final class FloatEvaluator {
    // The bits of llvm.is.fpclass, for negative numbers. Those of positive ones mirror them.
    private static final int INFINITE = 2;
    private static final int NORMAL = 3;
    private static final int DENORMAL = 4;
    private static final int ZERO = 5;
    private static final int MIRROR = 11;

    private FloatEvaluator() {}

    /** A sized operation's constants are mere bits, so they take the types of its formats for the while. */
    static @Nullable Node fold(Function function, Node node, Node a, Node b, Node c) {
        if (!node.op().hasSignature()) {
            return fold(function, node, node.type(), a, b, c);
        }
        Type from = formatOf(node.op());
        long signs = node.is(Op.FNEG2X16) || node.is(Op.FABS2X16) ? 0x8000_8000L : 1L << (from.bits() - 1);
        long all = -1L >>> Long.numberOfLeadingZeros(signs);
        Node result = switch (node.op()) {
            case FNEG16, FNEG32, FNEG64, FNEG2X16 -> function.constant(node.type(), (a.immediate() ^ signs) & all);
            case FABS16, FABS32, FABS64, FABS2X16 -> function.constant(node.type(), a.immediate() & ~signs & all);
            default ->
                fold(
                        function,
                        node,
                        resultFormatOf(node),
                        as(function, from, a),
                        as(function, from, b),
                        as(function, from, c));
        };
        return result == null ? null : as(function, node.type(), result);
    }

    private static Node as(Function function, Type type, Node constant) {
        return function.constant(type, constant.immediate());
    }

    private static Type formatOf(Op op) {
        return switch (op) {
            case FADD16, FMUL16, FNEG16, FABS16, FCMP16, F16_TO_F32 -> Type.HALF;
            case FADD64, FMUL64, FNEG64, FABS64, FCMP64, F64_TO_F32 -> Type.DOUBLE;
            case S32_TO_F32, U32_TO_F32 -> Type.I32;
            default -> Type.FLOAT;
        };
    }

    private static Type resultFormatOf(Node node) {
        return switch (node.op()) {
            case F32_TO_F16 -> Type.HALF;
            case F16_TO_F32, F64_TO_F32, S32_TO_F32, U32_TO_F32 -> Type.FLOAT;
            case F32_TO_F64 -> Type.DOUBLE;
            case F32_TO_S32, F32_TO_U32 -> Type.I32;
            default -> formatOf(node.op());
        };
    }

    private static @Nullable Node fold(Function function, Node node, Type type, Node left, Node right, Node third) {
        if (node.does(Op.SITOFP) || node.does(Op.UITOFP)) {
            long number = node.does(Op.SITOFP) ? left.signedValue() : left.immediate();
            boolean isExact = number > -(1L << 53) && number < 1L << 53 && (number >= 0 || node.does(Op.SITOFP));
            return isExact ? constant(function, type, (double) number) : null;
        }
        if (node.is(Op.INTRINSIC)) {
            return intrinsic(function, node, left, right);
        }
        if (!isPlain(left) || !isPlain(right) || !isPlain(third)) {
            return null;
        }
        double a = valueOf(left);
        double b = valueOf(right);
        return switch (node.op().general()) {
            case FNEG -> constant(function, type, -a);
            case FADD -> constant(function, type, a + b);
            case FSUB -> constant(function, type, a - b);
            case FMUL -> constant(function, type, a * b);
            case FDIV -> constant(function, type, a / b);
            case FMA32 -> constant(function, type, Math.fma((float) a, (float) b, (float) valueOf(third)));
            case FPEXT, FPTRUNC -> constant(function, type, a);
            case FPTOSI -> Math.abs(a) < Math.scalb(1.0, type.bits() - 1) ? function.constant(type, (long) a) : null;
            case FPTOUI ->
                a >= 0 && a < Math.scalb(1.0, Math.min(63, type.bits())) ? function.constant(type, (long) a) : null;
            case FCMP -> {
                int outcome = a == b ? Predicate.EQUAL : a < b ? Predicate.LESS : Predicate.GREATER;
                yield function.constant(Type.I1, (node.immediate() & outcome) != 0 ? 1 : 0);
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
            return function.constant(Type.I1, right.immediate() >>> classOf(left));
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
    public static double valueOf(Node constant) {
        return switch (constant.type().kind()) {
            case HALF -> Float.float16ToFloat((short) constant.immediate());
            case FLOAT -> Float.intBitsToFloat((int) constant.immediate());
            case DOUBLE -> Double.longBitsToDouble(constant.immediate());
            default -> Double.NaN;
        };
    }

    /** Whether a constant is a number that means the same in every mode. */
    public static boolean isPlain(Node constant) {
        return isPlain(constant.type(), valueOf(constant));
    }

    private static boolean isPlain(Type type, double value) {
        double leastNormal = type.bits() == 16 ? 0x1p-14 : type.bits() == 32 ? Float.MIN_NORMAL : Double.MIN_NORMAL;
        return value == 0 || Math.abs(value) > leastNormal;
    }

    /** The nearest number of a type; null unless that is plain and one rounding reaches it. */
    public static @Nullable Node constant(Function function, Type type, double value) {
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
