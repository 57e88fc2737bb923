package wavesmith.compiler.opt;

import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;

/** The floating-point formats, and the sized operations on them with denormals kept. */
enum FloatFormat {
    HALF(16),
    SINGLE(32),
    DOUBLE(64);

    final int bits;

    FloatFormat(int bits) {
        this.bits = bits;
    }

    /** The format that a name such as FADD2X16 or F32 ends in. */
    static FloatFormat of(String name) {
        return name.endsWith("16") ? HALF : name.endsWith("64") ? DOUBLE : SINGLE;
    }

    double decode(long value) {
        return switch (this) {
            case HALF -> Float.float16ToFloat((short) value);
            case SINGLE -> Float.intBitsToFloat((int) value);
            case DOUBLE -> Double.longBitsToDouble(value);
        };
    }

    long encode(double value) {
        return switch (this) {
            case HALF -> Short.toUnsignedLong(Float.floatToFloat16((float) value));
            case SINGLE -> Integer.toUnsignedLong(Float.floatToIntBits((float) value));
            case DOUBLE -> Double.doubleToLongBits(value);
        };
    }

    static long evaluate(Op op, long immediate, long a, long b, long c) {
        String name = op.name();
        FloatFormat format = of(name);
        if (name.contains("_TO_")) {
            return convert(name.substring(0, 3), name.substring(7), a);
        }
        String verb = name.replaceAll("(2X)?\\d+$", "");
        long low = format.evaluate(verb, immediate, a, b, c);
        int shift = format.bits;
        return name.contains("2X")
                ? low | format.evaluate(verb, immediate, a >>> shift, b >>> shift, c >>> shift) << shift
                : low;
    }

    private long evaluate(String verb, long predicate, long a, long b, long c) {
        double x = decode(a);
        double y = decode(b);
        long sign = 1L << (bits - 1);
        return switch (verb) {
            case "FNEG" -> (a ^ sign) & (sign | (sign - 1));
            case "FABS" -> a & (sign - 1);
            case "FADD" -> encode(x + y);
            case "FMUL" -> encode(x * y);
            case "FMA" -> encode(fused(x, y, decode(c)));
            case "FMIN" -> encode(Double.isNaN(x) ? y : Double.isNaN(y) ? x : Math.min(x, y));
            case "FMAX" -> encode(Double.isNaN(x) ? y : Double.isNaN(y) ? x : Math.max(x, y));
            case "FCANON" -> encode(x);
            default -> (predicate & outcome(x, y)) != 0 ? 1 : 0;
        };
    }

    /** Rounding a half's exact result to odd on the way keeps it from being rounded twice. */
    private double fused(double x, double y, double z) {
        if (this != HALF) {
            return this == DOUBLE ? Math.fma(x, y, z) : Math.fma((float) x, (float) y, (float) z);
        }
        double exact = Math.fma(x, y, z);
        float near = (float) exact;
        boolean isSettled = near == exact || !Float.isFinite(near) || (Float.floatToRawIntBits(near) & 1) != 0;
        return isSettled ? near : Math.nextAfter(near, exact);
    }

    private static int outcome(double x, double y) {
        return x == y ? Predicate.EQUAL : x < y ? Predicate.LESS : x > y ? Predicate.GREATER : Predicate.UNORDERED;
    }

    private static long convert(String from, String to, long bits) {
        double value = switch (from) {
            case "S32" -> (int) bits;
            case "U32" -> (double) bits;
            default -> of(from).decode(bits);
        };
        return switch (to) {
            case "S32" -> (int) value;
            case "U32" -> Math.clamp((long) value, 0, 0xffff_ffffL);
            default -> of(to).encode(value);
        };
    }
}
