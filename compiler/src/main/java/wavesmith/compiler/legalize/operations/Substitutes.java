package wavesmith.compiler.legalize.operations;

import static wavesmith.isa.Opcodes.*;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.isa.Opcode;

/**
 * Stands in for the instructions and sized operations that gfx6 to gfx8 lack, so that the rest of legalizing need not ask.
 * Halves are computed as floats, which have enough bits for the second rounding to do no harm.
 */
final class Substitutes {
    private static final int NONE = -1;
    private static final int FRACTION_BITS = 52;
    private static final int EXPONENT_BIAS = 1023;
    private static final int ZERO_BYTE = 12;

    private final SizedBuilder code;
    private final boolean hasHalves;

    Substitutes(SizedBuilder code) {
        this.code = code;
        this.hasHalves = code.has(V_ADD_F16);
    }

    /** The instruction that does the same but for the high half of its result, or the same on floats. */
    private int counterpart(int opcodeId) {
        return switch (opcodeId) {
            case V_DIV_FIXUP_F16 -> hasHalves ? V_DIV_FIXUP_LEGACY_F16 : V_DIV_FIXUP_F32;
            case V_MAD_F16 -> hasHalves ? V_MAD_LEGACY_F16 : NONE;
            case V_MED3_F16 -> V_MED3_F32;
            case V_RCP_F16 -> V_RCP_F32;
            case V_RSQ_F16 -> V_RSQ_F32;
            case V_SQRT_F16 -> V_SQRT_F32;
            case V_EXP_F16 -> V_EXP_F32;
            case V_LOG_F16 -> V_LOG_F32;
            case V_SIN_F16 -> V_SIN_F32;
            case V_COS_F16 -> V_COS_F32;
            case V_TRUNC_F16 -> V_TRUNC_F32;
            case V_FLOOR_F16 -> V_FLOOR_F32;
            case V_CEIL_F16 -> V_CEIL_F32;
            case V_RNDNE_F16 -> V_RNDNE_F32;
            case V_LDEXP_F16 -> V_LDEXP_F32;
            case V_FREXP_MANT_F16 -> V_FREXP_MANT_F32;
            case V_FREXP_EXP_I16_F16 -> V_FREXP_EXP_I32_F32;
            case V_CVT_F16_I16 -> V_CVT_F32_I32;
            case V_CVT_F16_U16 -> V_CVT_F32_U32;
            case V_CVT_I16_F16 -> V_CVT_I32_F32;
            case V_CVT_U16_F16 -> V_CVT_U32_F32;
            default -> NONE;
        };
    }

    boolean hasCounterpart(int opcodeId) {
        return counterpart(opcodeId) != NONE;
    }

    /** What stands for an instruction that the target lacks. */
    Node instruction(Opcode opcode, Node[] sources) {
        return switch (opcode.id()) {
            case V_TRUNC_F64 -> truncated(sources[0]);
            case V_FLOOR_F64 -> stepped(sources[0], Predicate.F_OGT, -1);
            case V_CEIL_F64 -> stepped(sources[0], Predicate.F_OLT, 1);
            case V_RNDNE_F64 -> nearest(sources[0]);
            case V_CMP_CLASS_F16 -> code.machine(V_CMP_CLASS_F32, floatOfSameClass(sources[0]), sources[1]);
            default -> byCounterpart(opcode, sources);
        };
    }

    private Node byCounterpart(Opcode opcode, Node[] sources) {
        if (!hasCounterpart(opcode.id())) {
            throw code.refusal("this needs " + opcode.name() + ", which " + code.target() + " does not have");
        }
        Opcode other = Opcode.of(counterpart(opcode.id()));
        if (other.def(0).type().isHalf()) {
            return code.machine(other.id(), sources);
        }
        Node[] wide = new Node[sources.length];
        for (int i = 0; i < wide.length; i++) {
            wide[i] = opcode.source(i).type().isFloat()
                    ? widened(sources[i])
                    : opcode.id() == V_CVT_F16_U16 ? code.zeroExtend(sources[i], 16) : code.signExtend(sources[i], 16);
        }
        Node result = code.machine(other.id(), wide);
        return opcode.def(0).type().isFloat() ? narrowed(result) : result;
    }

    /** What stands for a sized operation; null if the target has it. */
    @Nullable
    Node operation(Op op, long immediate, Node[] arguments) {
        return switch (op) {
            case PERM32 -> code.has(V_PERM_B32) ? null : permuted(arguments[0], arguments[1], arguments[2].immediate());
            case FADD2X16 ->
                Packing.halves(
                        code,
                        code.op(Op.FADD16, arguments),
                        code.op(Op.FADD16, code.lshr(arguments[0], 16), code.lshr(arguments[1], 16)));
            default -> hasHalves ? null : onHalves(op, immediate, arguments);
        };
    }

    private @Nullable Node onHalves(Op op, long predicate, Node[] halves) {
        return switch (op) {
            case FADD16 -> inSingle(Op.FADD32, halves);
            case FMUL16 -> inSingle(Op.FMUL32, halves);
            case FMIN16 -> inSingle(Op.FMIN32, halves);
            case FMAX16 -> inSingle(Op.FMAX32, halves);
            case FCANON16 -> narrowed(code.op(Op.FCANON32, widened(halves[0])));
            case FCMP16 -> code.compare(Op.FCMP32, predicate, widened(halves[0]), widened(halves[1]));
            case FMA16 ->
                narrowed(sumRoundedToOdd(
                        code.op(Op.FMUL32, widened(halves[0]), widened(halves[1])), widened(halves[2])));
            default -> null;
        };
    }

    private Node inSingle(Op op, Node[] halves) {
        return narrowed(code.op(op, widened(halves[0]), widened(halves[1])));
    }

    private Node widened(Node half) {
        return code.op(Op.F16_TO_F32, half);
    }

    private Node narrowed(Node single) {
        return code.op(Op.F32_TO_F16, single);
    }

    /** Knuth's two-sum gives what the addition has lost, and its sign tells whether the sum went away from zero. */
    private Node sumRoundedToOdd(Node a, Node b) {
        Node sum = code.op(Op.FADD32, a, b);
        Node ofB = difference(sum, a);
        Node lost = code.op(Op.FADD32, difference(a, difference(sum, ofB)), difference(b, ofB));
        Node odd = code.or(code.minus(sum, code.lshr(code.xor(sum, lost), 31)), 1);
        return code.select(code.compare(Op.FCMP32, Predicate.F_ONE, lost, code.f32(0)), odd, sum);
    }

    private Node difference(Node a, Node b) {
        return code.op(Op.FADD32, a, code.op(Op.FNEG32, b));
    }

    /** A conversion would make denormals normal and NaNs quiet, so the fields move as they are. */
    private Node floatOfSameClass(Node half) {
        Node magnitude = code.and(half, 0x7fff);
        Node topOfExponent = code.select(code.test(Predicate.UGE, magnitude, 0x7c00), 0x70000000, 0);
        return code.or(code.or(code.shl(magnitude, 13), topOfExponent), code.and(code.shl(half, 16), 0x80000000L));
    }

    /** Bytes that the same rotation of the same dword brings to their places share it. The selectors are constant. */
    private Node permuted(Node high, Node low, long selectors) {
        long[] masks = new long[2 * Integer.BYTES];
        long constant = 0;
        for (int i = 0; i < Integer.BYTES; i++) {
            int selector = (int) (selectors >>> (8 * i)) & 0xff;
            if (selector < masks.length) {
                masks[(high == low ? 0 : selector & 4) + ((selector - i) & 3)] |= 0xffL << (8 * i);
            } else if (selector > ZERO_BYTE) {
                constant |= 0xffL << (8 * i);
            }
        }
        Node result = code.i32(constant);
        for (int i = 0; i < masks.length; i++) {
            if (masks[i] != 0) {
                result = code.or(result, code.and(rotated(i < 4 ? low : high, 8 * (i & 3), masks[i]), masks[i]));
            }
        }
        return result;
    }

    /** A rotation to the right, or a shift if that gives all the wanted bits. */
    private Node rotated(Node dword, int bits, long wanted) {
        long fromAbove = 0xffffffffL >>> bits;
        if ((wanted & ~fromAbove) == 0) {
            return code.lshr(dword, bits);
        }
        return (wanted & fromAbove) == 0 ? code.shl(dword, 32 - bits) : code.funnel(dword, dword, code.i32(bits));
    }

    private Node truncated(Node a) {
        Node exponent =
                code.plus(code.op(Op.UBFE32, code.high(a), code.i32(FRACTION_BITS - 32), code.i32(11)), -EXPONENT_BIAS);
        Node whole = code.op(
                Op.ASHR64, code.i64(-1L << FRACTION_BITS), code.op(Op.UMIN32, exponent, code.i32(FRACTION_BITS)));
        Node kept = code.select(code.test(Predicate.SLT, exponent, 0), code.i64(Long.MIN_VALUE), whole);
        return code.tuple(code.and(code.low(a), code.low(kept)), code.and(code.high(a), code.high(kept)));
    }

    /** Truncates, and takes a step if the result then stands in a relation to the operand. */
    private Node stepped(Node a, int relation, double step) {
        Node whole = truncated(a);
        return code.select(
                code.compare(Op.FCMP64, relation, whole, a), code.op(Op.FADD64, whole, code.f64(step)), whole);
    }

    /** Beside 2^52 a double has no room for a fraction. */
    private Node nearest(Node a) {
        Node magnitude = code.op(Op.FABS64, a);
        Node offset = code.select(
                code.compare(Op.FCMP64, Predicate.F_OLT, magnitude, code.f64(0x1p52)), code.f64(0x1p52), code.f64(0));
        Node rounded = code.op(Op.FADD64, code.op(Op.FADD64, magnitude, offset), code.op(Op.FNEG64, offset));
        return code.tuple(code.low(rounded), code.blend(code.i32(Integer.MAX_VALUE), code.high(rounded), code.high(a)));
    }
}
