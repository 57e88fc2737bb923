package wavesmith.compiler.legalize.operations;

import static wavesmith.isa.Opcodes.*;

import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Feature;

/** Elementwise in one of the hardware's floating-point formats. */
public final class Floats {
    /** The sized operations of a format. */
    private record Operations(
            Op add, Op multiply, Op fma, Op negate, Op absolute, Op minimum, Op maximum, Op canonicalize, Op compare) {}

    private static final Operations HALF = new Operations(
            Op.FADD16, Op.FMUL16, Op.FMA16, Op.FNEG16, Op.FABS16, Op.FMIN16, Op.FMAX16, Op.FCANON16, Op.FCMP16);
    private static final Operations SINGLE = new Operations(
            Op.FADD32, Op.FMUL32, Op.FMA32, Op.FNEG32, Op.FABS32, Op.FMIN32, Op.FMAX32, Op.FCANON32, Op.FCMP32);
    private static final Operations DOUBLE = new Operations(
            Op.FADD64, Op.FMUL64, Op.FMA64, Op.FNEG64, Op.FABS64, Op.FMIN64, Op.FMAX64, Op.FCANON64, Op.FCMP64);
    private static final Operations HALF_PAIR = new Operations(
            Op.FADD2X16,
            Op.FMUL2X16,
            Op.FMA2X16,
            Op.FNEG2X16,
            Op.FABS2X16,
            Op.FMIN2X16,
            Op.FMAX2X16,
            Op.FCANON2X16,
            Op.NONE);

    // Classes of values, as bits of the mask that both LLVM and the hardware use.
    static final int NANS = 0x3;
    static final int INFINITIES = 0x204;
    static final int ZEROS = 0x60;
    static final int POSITIVE_INFINITY = 0x200;
    static final int ALL_CLASSES = 0x3ff;

    private final SizedBuilder code;
    private final int bits;
    private final Operations operations;

    private Floats(SizedBuilder code, int bits, Operations operations) {
        this.code = code;
        this.bits = bits;
        this.operations = operations;
    }

    /** One of each format. */
    public record Formats(Floats half, Floats single, Floats wide) {
        Formats(SizedBuilder code) {
            this(new Floats(code, 16, HALF), new Floats(code, 32, SINGLE), new Floats(code, 64, DOUBLE));
        }

        /** The format in which a type's arithmetic is done: single precision for bfloat. */
        public Floats of(Type type) {
            return type.kind() == Type.Kind.HALF ? half : type.kind() == Type.Kind.DOUBLE ? wide : single;
        }
    }

    /** Two halves in a dword, for the operations that need no constant, compare or machine instruction. */
    static Floats halfPairs(SizedBuilder code) {
        return new Floats(code, 16, HALF_PAIR);
    }

    public int bits() {
        return bits;
    }

    /** The one of three that suits this format. */
    int pick(int forHalf, int forSingle, int forDouble) {
        return bits == 16 ? forHalf : bits == 32 ? forSingle : forDouble;
    }

    public Node constant(double value) {
        return switch (bits) {
            case 16 -> code.i32(Float.floatToFloat16((float) value) & 0xffff);
            case 32 -> code.f32((float) value);
            default -> code.f64(value);
        };
    }

    /** The value of a constant; NaN for any other node. */
    double valueOf(Node node) {
        if (!node.isConstant()) {
            return Double.NaN;
        }
        long raw = node.immediate();
        return switch (bits) {
            case 16 -> Float.float16ToFloat((short) raw);
            case 32 -> Float.intBitsToFloat((int) raw);
            default -> Double.longBitsToDouble(raw);
        };
    }

    Node add(Node a, Node b, int flags) {
        return code.promising(flags, operations.add, a, b);
    }

    Node subtract(Node a, Node b, int flags) {
        return add(a, negate(b), flags);
    }

    Node multiply(Node a, Node b, int flags) {
        return code.promising(flags, operations.multiply, a, b);
    }

    Node multiply(Node a, Node b) {
        return multiply(a, b, 0);
    }

    Node multiply(Node a, double b) {
        return multiply(a, constant(b), 0);
    }

    Node fma(Node a, Node b, Node c, int flags) {
        return code.promising(flags, operations.fma, a, b, c);
    }

    Node fma(Node a, Node b, Node c) {
        return fma(a, b, c, 0);
    }

    /** Rounded once or twice. */
    Node multiplyAdd(Node a, Node b, Node c, int flags) {
        boolean isUnfused = bits == 32 && code.function().prefersUnfusedMad();
        if (isUnfused) {
            return code.machine(V_MAD_F32, a, b, c);
        }
        return code.function().hasQuickFma(bits) ? fma(a, b, c, flags) : add(multiply(a, b, flags), c, flags);
    }

    /** {@code c - a * b}, rounded once. */
    Node residual(Node a, Node b, Node c) {
        return fma(negate(a), b, c);
    }

    Node negate(Node a) {
        return code.op(operations.negate, a);
    }

    Node absolute(Node a) {
        return code.op(operations.absolute, a);
    }

    Node canonicalize(Node a) {
        return code.op(operations.canonicalize, a);
    }

    public Node compare(int predicate, Node a, Node b, int flags) {
        if (predicate == Predicate.F_FALSE || predicate == Predicate.F_TRUE) {
            return code.bool(predicate == Predicate.F_TRUE);
        }
        Node node = code.add(operations.compare, Type.I1, predicate, a, b);
        node.addFlags(flags & Flags.PROMISES);
        return node;
    }

    Node compare(int predicate, Node a, double b) {
        return compare(predicate, a, constant(b), 0);
    }

    Node select(Node condition, double ifTrue, double ifFalse) {
        return code.select(condition, constant(ifTrue), constant(ifFalse));
    }

    Node isClass(Node a, int classes) {
        return switch (classes) {
            case 0, ALL_CLASSES -> code.bool(classes != 0);
            case NANS -> compare(Predicate.F_UNO, a, a, 0);
            case ALL_CLASSES & ~NANS -> compare(Predicate.F_ORD, a, a, 0);
            default -> code.machine(pick(V_CMP_CLASS_F16, V_CMP_CLASS_F32, V_CMP_CLASS_F64), a, code.i32(classes));
        };
    }

    /** The lesser or greater number, with a NaN taken for a missing one. */
    public Node extremum(Node a, Node b, boolean isMaximum, int flags) {
        boolean quietens = (flags & Flags.NO_NANS) == 0 && code.floatMode().ieee();
        Op op = isMaximum ? operations.maximum : operations.minimum;
        return code.promising(flags, op, quietens ? canonicalize(a) : a, quietens ? canonicalize(b) : b);
    }

    /** The lesser or greater number, or NaN if either is one. */
    Node strictExtremum(Node a, Node b, boolean isMaximum, int flags) {
        int opcode = isMaximum
                ? pick(V_MAXIMUM_F16, V_MAXIMUM_F32, V_MAXIMUM_F64)
                : pick(V_MINIMUM_F16, V_MINIMUM_F32, V_MINIMUM_F64);
        if (code.has(opcode)) {
            return code.machine(opcode, a, b);
        }
        if (bits == 32 && code.has(V_MAXIMUM3_F32)) {
            return code.machine(isMaximum ? V_MAXIMUM3_F32 : V_MINIMUM3_F32, a, b, b);
        }
        return unlessUnordered(
                code.promising(flags, isMaximum ? operations.maximum : operations.minimum, a, b), a, b, flags);
    }

    /** The value, or NaN if one of two operands is. */
    Node unlessUnordered(Node value, Node a, Node b, int flags) {
        return (flags & Flags.NO_NANS) != 0
                ? value
                : code.select(compare(Predicate.F_ORD, a, b, 0), value, constant(Double.NaN));
    }

    Node copySign(Node magnitude, Node sign) {
        Node mask = code.i32(bits == 16 ? 0x7fff : 0x7fffffff);
        Node top = code.blend(mask, code.topWord(magnitude), code.topWord(sign));
        return bits == 64 ? code.tuple(code.low(magnitude), top) : top;
    }

    Node truncate(Node a) {
        return code.machine(pick(V_TRUNC_F16, V_TRUNC_F32, V_TRUNC_F64), a);
    }

    Node floor(Node a) {
        return code.machine(pick(V_FLOOR_F16, V_FLOOR_F32, V_FLOOR_F64), a);
    }

    Node ceiling(Node a) {
        return code.machine(pick(V_CEIL_F16, V_CEIL_F32, V_CEIL_F64), a);
    }

    Node roundToEven(Node a) {
        return code.machine(pick(V_RNDNE_F16, V_RNDNE_F32, V_RNDNE_F64), a);
    }

    /** Adding the greatest number below one half carries exactly when the fraction is at least one half. */
    Node roundAway(Node a) {
        double almostHalf = 0.5 - Math.scalb(1.0, -pick(12, 25, 54));
        return truncate(add(a, copySign(constant(almostHalf), a), 0));
    }

    /** Multiplies by two to the power of a signed dword. */
    Node scale(Node a, Node exponent) {
        if (bits != 16) {
            return code.machine(bits == 32 ? V_LDEXP_F32 : V_LDEXP_F64, a, exponent);
        }
        if (code.known().magnitudeBits(exponent) > 15) {
            Node bounded = code.op(Op.SMIN32, code.op(Op.SMAX32, exponent, code.i32(-64)), code.i32(64));
            return code.machine(V_LDEXP_F16, a, bounded);
        }
        return code.machine(V_LDEXP_F16, a, exponent);
    }

    /** A number from one half up to one; zeros, infinities and NaNs stay as they are. */
    Node mantissa(Node a) {
        return ifFinite(a, mantissaOfFinite(a), a);
    }

    Node mantissaOfFinite(Node a) {
        return code.machine(pick(V_FREXP_MANT_F16, V_FREXP_MANT_F32, V_FREXP_MANT_F64), a);
    }

    /** The signed dword that goes with {@link #mantissa}. */
    Node exponent(Node a) {
        return ifFinite(a, exponentOfFinite(a), code.i32(0));
    }

    private Node ifFinite(Node a, Node part, Node otherwise) {
        return code.target().has(Feature.FRACTION_BUG)
                ? code.select(compare(Predicate.F_OLT, absolute(a), Double.POSITIVE_INFINITY), part, otherwise)
                : part;
    }

    Node exponentOfFinite(Node a) {
        Node exponent = code.machine(pick(V_FREXP_EXP_I16_F16, V_FREXP_EXP_I32_F32, V_FREXP_EXP_I32_F64), a);
        return bits == 16 ? code.signExtend(exponent, 16) : exponent;
    }

    /** The hardware's estimate, which in single precision takes denormals for zero. */
    Node reciprocal(Node a) {
        return code.machine(pick(V_RCP_F16, V_RCP_F32, V_RCP_F64), a);
    }

    public Node reciprocalRoot(Node a) {
        return code.machine(pick(V_RSQ_F16, V_RSQ_F32, V_RSQ_F64), a);
    }

    /** Whether an operand of the transcendental unit must be scaled in case it is a denormal. */
    boolean mayBeDenormal(Node a) {
        return bits == 32
                && (code.floatMode().denormals32() & 1) != 0
                && !a.is(Op.F16_TO_F32)
                && !a.is(Op.S32_TO_F32)
                && !a.is(Op.U32_TO_F32)
                && !a.isMachine(V_FREXP_MANT_F32)
                && !a.isMachine(V_SQRT_F32);
    }
}
