package wavesmith.compiler.opt;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Predicate;

/** Folds floating-point operations on constants, except where a NaN or a denormal makes the hardware's mode matter. */
final class FloatConstants {
    private static final float LEAST_NORMAL_HALF = 0x1p-14f;

    private FloatConstants() {}

    static @Nullable Node fold(Function function, Node node, long a, long b, long c) {
        return switch (node.op()) {
            case FNEG16 -> function.constant(node.type(), (a ^ 0x8000) & 0xffff);
            case FABS16 -> function.constant(node.type(), a & 0x7fff);
            case FNEG2X16 -> function.constant(node.type(), a ^ 0x8000_8000L);
            case FABS2X16 -> function.constant(node.type(), a & 0x7fff_7fff);
            case FNEG32 -> function.constant(node.type(), a ^ Integer.MIN_VALUE);
            case FABS32 -> function.constant(node.type(), a & Integer.MAX_VALUE);
            case FNEG64 -> function.constant(node.type(), a ^ Long.MIN_VALUE);
            case FABS64 -> function.constant(node.type(), a & Long.MAX_VALUE);
            case S32_TO_F32 -> single(function, node, (float) (int) a);
            case U32_TO_F32 -> single(function, node, (float) a);
            case F16_TO_F32 -> isPlainHalf(a) ? single(function, node, Float.float16ToFloat((short) a)) : null;
            case FADD32, FMUL32, FMA32, FCMP32, F32_TO_F16, F32_TO_F64, F32_TO_S32, F32_TO_U32 ->
                foldSingles(function, node, asFloat(a), asFloat(b), asFloat(c));
            default -> null;
        };
    }

    private static @Nullable Node foldSingles(Function function, Node node, float a, float b, float c) {
        if (!isPlain(a) || !isPlain(b) || !isPlain(c)) {
            return null;
        }
        return switch (node.op()) {
            case FADD32 -> single(function, node, a + b);
            case FMUL32 -> single(function, node, a * b);
            case FMA32 -> single(function, node, Math.fma(a, b, c));
            case FCMP32 -> {
                int outcome = a == b ? Predicate.EQUAL : a < b ? Predicate.LESS : Predicate.GREATER;
                yield function.constant(node.type(), (node.immediate() & outcome) != 0 ? 1 : 0);
            }
            case F32_TO_F16 ->
                a == 0 || Math.abs(a) >= LEAST_NORMAL_HALF
                        ? function.constant(node.type(), Float.floatToFloat16(a) & 0xffff)
                        : null;
            case F32_TO_F64 -> function.constant(node.type(), Double.doubleToRawLongBits(a));
            case F32_TO_S32 -> function.constant(node.type(), (int) a);
            default -> function.constant(node.type(), Math.clamp((long) a, 0, 0xffff_ffffL));
        };
    }

    private static @Nullable Node single(Function function, Node node, float value) {
        return isPlain(value) ? function.constant(node.type(), Float.floatToRawIntBits(value)) : null;
    }

    private static float asFloat(long bits) {
        return Float.intBitsToFloat((int) bits);
    }

    private static boolean isPlain(float value) {
        return value == 0 || Math.abs(value) > Float.MIN_NORMAL;
    }

    private static boolean isPlainHalf(long bits) {
        float value = Float.float16ToFloat((short) bits);
        return value == 0 || Math.abs(value) >= LEAST_NORMAL_HALF;
    }
}
