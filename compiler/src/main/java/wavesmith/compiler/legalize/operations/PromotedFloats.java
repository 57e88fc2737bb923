package wavesmith.compiler.legalize.operations;

import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/**
 * Without 16-bit instructions, LLVM's convention passes a half or a bfloat as a float. A conversion would make a NaN quiet,
 * so its fields move as they are.
 */
final class PromotedFloats {
    private static final int EXTRA_FRACTION_BITS = 13;
    private static final int HALF_INFINITY = 0x7c00;
    private static final int INFINITY = 0x7f800000;

    private PromotedFloats() {}

    /** Elements of any other type stay as they are. */
    static Node promote(SizedBuilder code, Type type, Node element) {
        return switch (type.kind()) {
            case BFLOAT -> code.shl(element, 16);
            case HALF -> {
                Node magnitude = code.and(element, 0x7fff);
                Node sign = code.and(code.shl(element, 16), 0x80000000L);
                Node nan = code.or(code.or(code.shl(magnitude, EXTRA_FRACTION_BITS), INFINITY), sign);
                yield code.select(
                        code.test(Predicate.UGT, magnitude, HALF_INFINITY), nan, code.op(Op.F16_TO_F32, element));
            }
            default -> element;
        };
    }

    static Node demote(SizedBuilder code, Type type, Node passed) {
        return switch (type.kind()) {
            case BFLOAT -> code.lshr(passed, 16);
            case HALF -> {
                Node sign = code.and(code.lshr(passed, 16), 0x8000);
                Node nan = code.or(code.and(code.lshr(passed, EXTRA_FRACTION_BITS), 0x7fff), sign);
                Node isNan = code.test(Predicate.UGT, code.and(passed, Integer.MAX_VALUE), INFINITY);
                yield code.select(isNan, nan, code.op(Op.F32_TO_F16, passed));
            }
            default -> passed;
        };
    }
}
