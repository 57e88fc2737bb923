package wavesmith.compiler.legalize.operations;

import static wavesmith.isa.Opcodes.*;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.isa.Feature;

/**
 * Exponentials, logarithms and trigonometry in half and single precision. The hardware has base two only, and in single
 * precision neither takes nor gives denormals.
 */
final class Transcendentals {
    /** A base other than two. Below {@code least} its power is zero in single precision, above {@code most} infinite. */
    enum Base {
        E(1.4426950408889634, -0x1.9d1dap6f, 0x1.62e43p6f),
        TEN(3.321928094887362, -0x1.66d3e8p5f, 0x1.344136p5f);

        private final double binaryLogarithm;
        private final float least;
        private final float most;

        Base(double binaryLogarithm, float least, float most) {
            this.binaryLogarithm = binaryLogarithm;
            this.least = least;
            this.most = most;
        }
    }

    private static final int DENORMAL_SCALE = 32;

    /** The classes of negative normal and denormal numbers. */
    private static final int NEGATIVE_AND_FINITE = 0x18;

    private final SizedBuilder code;
    private final Floats half;
    private final Floats single;

    Transcendentals(SizedBuilder code, Floats.Formats formats) {
        this.code = code;
        this.half = formats.half();
        this.single = formats.single();
    }

    private boolean keepsDenormalResults() {
        return (code.floatMode().denormals32() & 2) != 0;
    }

    Node exp2(Floats floats, Node a) {
        if (floats == half || !keepsDenormalResults()) {
            return code.machine(floats == half ? V_EXP_F16 : V_EXP_F32, a);
        }
        Node isTiny = single.compare(Predicate.F_OLT, a, -126);
        Node power = code.machine(V_EXP_F32, single.add(a, single.select(isTiny, 64, 0), 0));
        return single.scale(power, code.select(isTiny, -64, 0));
    }

    Node exp(Floats floats, Base base, Node a, int flags) {
        if (floats == half) {
            Node exponent = single.multiply(code.op(Op.F16_TO_F32, a), base.binaryLogarithm);
            return code.op(Op.F32_TO_F16, code.machine(V_EXP_F32, exponent));
        }
        if ((flags & Flags.APPROXIMATE) != 0 && base == Base.E) {
            return exp2(single, single.multiply(a, base.binaryLogarithm));
        }
        Node product = single.multiply(a, leading(base.binaryLogarithm));
        Node whole = single.roundToEven(product);
        Node fraction =
                single.add(single.subtract(product, whole, 0), productError(a, base.binaryLogarithm, product), 0);
        Node power = single.scale(code.machine(V_EXP_F32, fraction), code.op(Op.F32_TO_S32, whole));
        power = code.select(single.compare(Predicate.F_UGE, a, base.least), power, single.constant(0));
        if ((flags & Flags.NO_INFINITIES) != 0) {
            return power;
        }
        return code.select(
                single.compare(Predicate.F_ULE, a, base.most), power, single.constant(Double.POSITIVE_INFINITY));
    }

    /** The greatest float that is not above a positive constant. */
    private static float leading(double constant) {
        float nearest = (float) constant;
        return nearest > constant ? Math.nextDown(nearest) : nearest;
    }

    /** What the rounded product of a value and the {@link #leading} part of a constant lacks. */
    private Node productError(Node a, double constant, Node product) {
        Node rounding = single.fma(a, single.constant(leading(constant)), single.negate(product));
        return single.fma(a, single.constant(constant - leading(constant)), rounding);
    }

    /** The logarithm to a base, or to base two for null. */
    Node log(Floats floats, @Nullable Base base, Node a, int flags) {
        double factor = base == null ? 1 : 1 / base.binaryLogarithm;
        if (floats == half) {
            Node binary = code.machine(V_LOG_F16, a);
            return base == null ? binary : half.multiply(binary, factor);
        }
        if (!single.mayBeDenormal(a)) {
            return rebase(code.machine(V_LOG_F32, a), factor, flags);
        }
        Node isTiny = single.compare(Predicate.F_OLT, a, 0x1p-126);
        Node binary = code.machine(V_LOG_F32, single.scale(a, code.select(isTiny, DENORMAL_SCALE, 0)));
        if (base != null && (flags & Flags.APPROXIMATE) != 0) {
            return single.fma(binary, single.constant(factor), single.select(isTiny, -DENORMAL_SCALE * factor, 0));
        }
        return single.subtract(rebase(binary, factor, flags), single.select(isTiny, DENORMAL_SCALE * factor, 0), 0);
    }

    private Node rebase(Node binary, double factor, int flags) {
        if (factor == 1) {
            return binary;
        }
        if ((flags & Flags.APPROXIMATE) != 0) {
            return single.multiply(binary, factor);
        }
        Node product = single.multiply(binary, leading(factor));
        Node sum = single.add(product, productError(binary, factor, product), 0);
        if ((flags & Flags.NO_INFINITIES) != 0) {
            return sum;
        }
        return code.select(
                single.compare(Predicate.F_OLT, single.absolute(binary), Double.POSITIVE_INFINITY), sum, binary);
    }

    /** As C's pow, in its special cases too. */
    Node power(Floats floats, Node a, Node b, int flags) {
        if (floats == half) {
            return code.op(Op.F32_TO_F16, power(single, code.op(Op.F16_TO_F32, a), code.op(Op.F16_TO_F32, b), flags));
        }
        // The product takes zero times anything for zero, so that x^0 and 1^y are one.
        Node magnitude =
                exp2(single, code.machine(V_MUL_DX9_ZERO_F32, b, log(single, null, single.absolute(a), flags)));
        if (single.valueOf(a) > 0) {
            return magnitude;
        }
        Node isWhole = single.compare(Predicate.F_OEQ, single.truncate(b), b, 0);
        Node halved = single.multiply(b, 0.5);
        Node isOdd = code.op(Op.ANDB, isWhole, single.compare(Predicate.F_ONE, single.truncate(halved), halved, 0));
        Node power = code.select(isOdd, single.copySign(magnitude, a), magnitude);
        if ((flags & Flags.NO_NANS) != 0) {
            return power;
        }
        Node isComplex = code.op(Op.ANDB, code.not(isWhole), single.isClass(a, NEGATIVE_AND_FINITE));
        return code.select(isComplex, single.constant(Double.NaN), power);
    }

    /** The hardware measures angles in turns. */
    Node sine(Floats floats, Node a, boolean isCosine, int flags) {
        Node turns = floats.multiply(a, floats.constant(0.5 / Math.PI), flags);
        if (code.target().has(Feature.NARROW_ANGLES)) {
            // Unlike the fraction, this keeps the precision of a small negative angle.
            turns = floats.subtract(turns, floats.roundToEven(turns), 0);
        }
        return code.machine(
                floats == half ? (isCosine ? V_COS_F16 : V_SIN_F16) : (isCosine ? V_COS_F32 : V_SIN_F32), turns);
    }
}
