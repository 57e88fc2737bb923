package wavesmith.compiler.legalize.operations;

import static wavesmith.isa.Opcodes.*;

import java.math.BigInteger;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/** Converts between floating-point formats and to and from integers of any width, rounding once. */
public final class Conversions {
    private static final int SINGLE_PRECISION = 24;
    private static final int DOUBLE_PRECISION = 53;

    private final SizedBuilder code;
    private final Integers integers;
    private final IntegerFunctions functions;
    private final Floats.Formats formats;
    private final Floats single;
    private final Floats wide;

    Conversions(SizedBuilder code, Integers integers, IntegerFunctions functions, Floats.Formats formats) {
        this.code = code;
        this.integers = integers;
        this.functions = functions;
        this.formats = formats;
        this.single = formats.single();
        this.wide = formats.wide();
    }

    // Between formats.

    public Node convert(Node value, Type from, Type to, int flags) {
        if (from.kind() == to.kind()) {
            return value;
        }
        Node middle = switch (from.kind()) {
            case HALF -> code.promising(flags, Op.F16_TO_F32, value);
            case BFLOAT -> code.shl(value, 16);
            case DOUBLE ->
                to.bits() == 32 || (flags & Flags.APPROXIMATE) != 0
                        ? code.promising(flags, Op.F64_TO_F32, value)
                        : roundToOdd(value);
            default -> value;
        };
        return switch (to.kind()) {
            case HALF -> code.promising(flags, Op.F32_TO_F16, middle);
            case BFLOAT -> toBfloat(middle, flags);
            case DOUBLE -> code.promising(flags, Op.F32_TO_F64, middle);
            default -> middle;
        };
    }

    /** Rounds up for 1, down for -1 and toward zero for 0: to nearest, and then one step back if that went the other way. */
    Node narrow(Node value, Type from, Type to, int direction) {
        Floats floats = formats.of(from);
        Node nearest = convert(value, from, to, 0);
        Node back = convert(nearest, to, from, 0);
        if (direction == 0) {
            Node wentOut = floats.compare(Predicate.F_OGT, floats.absolute(back), floats.absolute(value), 0);
            return code.op(Op.SUBB32, nearest, code.i32(0), wentOut);
        }
        Node missed = floats.compare(direction > 0 ? Predicate.F_OLT : Predicate.F_OGT, back, value, 0);
        return code.select(
                missed, code.plus(nearest, code.select(integers.isNegative(value), -direction, direction)), nearest);
    }

    /** A value in the format in which its arithmetic is done. */
    Node toWorking(Node value, Type type) {
        return type.kind() == Type.Kind.BFLOAT ? code.shl(value, 16) : value;
    }

    Node fromWorking(Node value, Type type, int flags) {
        return type.kind() == Type.Kind.BFLOAT ? toBfloat(value, flags) : value;
    }

    private Node toBfloat(Node value, int flags) {
        if (code.has(V_CVT_PK_BF16_F32)) {
            return code.machine(V_CVT_PK_BF16_F32, value, value);
        }
        Node isOdd = code.op(Op.UBFE32, value, code.i32(16), code.i32(1));
        Node rounded = code.plus(code.plus(isOdd, value), 0x7fff);
        if ((flags & Flags.NO_NANS) == 0) {
            rounded = code.select(single.isClass(value, Floats.NANS), code.or(value, 0x400000), rounded);
        }
        return code.lshr(rounded, 16);
    }

    /**
     * Truncates a double to single precision and sets the last bit if anything was lost, after which a second rounding
     * does no harm (Boldo and Melquiond, "When double rounding is odd", 2005).
     */
    private Node roundToOdd(Node value) {
        Node nearest = code.op(Op.F64_TO_F32, value);
        Node back = code.op(Op.F32_TO_F64, nearest);
        Node wentUp = wide.compare(Predicate.F_OGT, wide.absolute(back), wide.absolute(value), 0);
        Node truncated = code.op(Op.SUBB32, nearest, code.i32(0), wentUp);
        return code.or(truncated, code.select(wide.compare(Predicate.F_ONE, back, value, 0), 1, 0));
    }

    // From integers.

    Node fromInteger(Node integer, int bits, boolean isSigned, Type to) {
        if (bits == 1) {
            return code.select(integer, one(to, isSigned), code.constant(0, to.dwords()));
        }
        if (to.kind() == Type.Kind.HALF && bits <= 16) {
            return code.machine(
                    isSigned ? V_CVT_F16_I16 : V_CVT_F16_U16,
                    bits == 16 ? integer : integers.extend(integer, bits, isSigned));
        }
        Node value = integers.extend(integer, bits, isSigned);
        int needed =
                isSigned ? code.known().magnitudeBits(value) + 1 : code.known().unsignedBits(value);
        value = needed <= 32 ? code.low(value) : value;
        return switch (to.kind()) {
            case DOUBLE -> toDouble(value, isSigned);
            case BFLOAT ->
                toBfloat(
                        needed <= SINGLE_PRECISION ? toSingle(value, isSigned) : normalized(value, isSigned, to),
                        Flags.NO_NANS);
            // Every integer that half precision does not round to infinity is exact in single precision.
            default -> convert(toSingle(value, isSigned), Type.FLOAT, to, 0);
        };
    }

    private Node one(Type type, boolean isNegative) {
        Node one = formats.of(type).constant(isNegative ? -1 : 1);
        return type.kind() == Type.Kind.BFLOAT ? code.lshr(one, 16) : one;
    }

    private Node toDouble(Node value, boolean isSigned) {
        return switch (value.type().dwords()) {
            case 1 -> code.machine(isSigned ? V_CVT_F64_I32 : V_CVT_F64_U32, value);
            case 2 -> pairToDouble(code, value, isSigned);
            default -> normalized(value, isSigned, Type.DOUBLE);
        };
    }

    static Node pairToDouble(SizedBuilder code, Node pair, boolean isSigned) {
        Node high = code.machine(isSigned ? V_CVT_F64_I32 : V_CVT_F64_U32, code.high(pair));
        return code.op(Op.FMA64, high, code.f64(0x1p32), code.machine(V_CVT_F64_U32, code.low(pair)));
    }

    private Node toSingle(Node value, boolean isSigned) {
        Op convert = isSigned ? Op.S32_TO_F32 : Op.U32_TO_F32;
        if (value.type().dwords() != 2) {
            return value.type().dwords() == 1 ? code.op(convert, value) : normalized(value, isSigned, Type.FLOAT);
        }
        // Moves the leading bits into the high dword, whose last bit then stands for all that are left below.
        Node high = code.high(value);
        Node distance;
        if (isSigned) {
            Node limit = code.plus(code.ashr(code.xor(code.low(value), high), 31), 32);
            distance = code.op(Op.UMIN32, code.plus(code.machine(V_CLS_I32, high), -1), limit);
        } else {
            distance = code.op(Op.UMIN32, code.op(Op.CTLZ32, high), code.i32(32));
        }
        Node shifted = code.op(Op.SHL64, value, distance);
        Node leading = code.or(code.high(shifted), sticky(code.low(shifted)));
        return single.scale(code.op(convert, leading), code.minus(code.i32(32), distance));
    }

    private Node sticky(Node bits) {
        return code.op(Op.UMIN32, integers.anyBits(bits), code.i32(1));
    }

    /** Converts the leading bits of the magnitude. For bfloat the result is a float that is rounded to odd. */
    private Node normalized(Node value, boolean isSigned, Type to) {
        int dwords = value.type().dwords();
        int kept = to.dwords();
        Node magnitude = isSigned ? integers.absolute(value) : value;
        Node distance = code.op(Op.UMIN32, integers.zeros(magnitude, true), code.i32(32L * dwords - 1));
        Node shifted = integers.shift(Op.SHL, magnitude, distance);
        Node last = code.word(shifted, dwords - kept);
        last = dwords > kept ? code.or(last, sticky(code.extract(shifted, 0, dwords - kept))) : last;
        if (to.kind() == Type.Kind.BFLOAT) {
            last = code.and(code.or(last, code.plus(code.and(last, 0xff), 0xff)), ~0xff);
        }
        Floats floats = formats.of(to);
        Node leading = kept == 2
                ? pairToDouble(code, code.tuple(last, code.topWord(shifted)), false)
                : code.op(Op.U32_TO_F32, last);
        Node result = floats.scale(leading, code.minus(code.i32(32L * (dwords - kept)), distance));
        return isSigned ? floats.copySign(result, code.topWord(value)) : result;
    }

    // To integers. The result has as many dwords as the width needs, even for one bit.

    Node toInteger(Node value, Type from, int bits, boolean isSigned) {
        int dwords = Math.ceilDiv(bits, 32);
        if (from.kind() == Type.Kind.HALF && bits <= 16) {
            return code.machine(isSigned ? V_CVT_I16_F16 : V_CVT_U16_F16, value);
        }
        if (bits <= 32 || from.kind() == Type.Kind.HALF) {
            return integers.extend(toDword(value, from, isSigned), 32, dwords, isSigned);
        }
        if (bits > 64) {
            return toWide(convert(value, from, Type.DOUBLE, 0), dwords, isSigned);
        }
        if (from.kind() == Type.Kind.DOUBLE) {
            return doubleToPair(code, isSigned ? wide.truncate(value) : value, isSigned);
        }
        Node number = convert(value, from, Type.FLOAT, 0);
        Node magnitude = isSigned ? single.absolute(number) : number;
        Node high = single.truncate(single.multiply(magnitude, 0x1p-32));
        Node low = single.fma(high, single.constant(-0x1p32), magnitude);
        Node pair = code.tuple(code.op(Op.F32_TO_U32, low), code.op(Op.F32_TO_U32, high));
        return isSigned ? integers.applySigns(pair, integers.signs(code.tuple(number, number))) : pair;
    }

    /** Saturates, and gives zero for NaN. */
    private Node toDword(Node value, Type from, boolean isSigned) {
        if (from.kind() == Type.Kind.DOUBLE) {
            return code.machine(isSigned ? V_CVT_I32_F64 : V_CVT_U32_F64, value);
        }
        return code.op(isSigned ? Op.F32_TO_S32 : Op.F32_TO_U32, convert(value, from, Type.FLOAT, 0));
    }

    /** A signed value must be whole already. */
    static Node doubleToPair(SizedBuilder code, Node value, boolean isSigned) {
        Node high = code.machine(isSigned ? V_FLOOR_F64 : V_TRUNC_F64, code.machine(V_LDEXP_F64, value, code.i32(-32)));
        Node low = code.op(Op.FMA64, high, code.f64(-0x1p32), value);
        return code.tuple(
                code.machine(V_CVT_U32_F64, low), code.machine(isSigned ? V_CVT_I32_F64 : V_CVT_U32_F64, high));
    }

    private Node toWide(Node value, int dwords, boolean isSigned) {
        Node excess = code.op(Op.SMAX32, code.plus(wide.exponent(value), -DOUBLE_PRECISION), code.i32(0));
        Node leading = doubleToPair(code, wide.truncate(wide.scale(value, code.negate(excess))), true);
        return integers.shift(Op.SHL, integers.extend(leading, 64, dwords, isSigned), excess);
    }

    Node toIntegerSaturating(Node value, Type from, int bits, boolean isSigned) {
        if (bits <= 32) {
            Node dword = toDword(value, from, isSigned);
            return bits == 32 ? dword : functions.clamp(dword, bits, isSigned);
        }
        Type type = from.bits() == 16 ? Type.FLOAT : from;
        Floats floats = formats.of(type);
        Node number = convert(value, from, type, 0);
        int dwords = Math.ceilDiv(bits, 32);
        int magnitudeBits = isSigned ? bits - 1 : bits;
        double bound = Math.scalb(1.0, magnitudeBits);
        BigInteger limit = BigInteger.ONE.shiftLeft(magnitudeBits);
        Node result = toInteger(number, type, bits, isSigned);
        Node greatest = code.constant(limit.subtract(BigInteger.ONE), dwords);
        result = code.select(floats.compare(Predicate.F_OGE, number, bound), greatest, result);
        if (isSigned) {
            result = code.select(
                    floats.compare(Predicate.F_OLE, number, -bound), code.constant(limit.negate(), dwords), result);
        }
        Node isZero = isSigned ? floats.isClass(number, Floats.NANS) : floats.compare(Predicate.F_ULE, number, 0);
        return code.select(isZero, code.constant(0, dwords), result);
    }
}
