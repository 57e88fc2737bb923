package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import wavesmith.compiler.ir.Type;

/** IEEE arithmetic in any of the four formats, by way of doubles, and rounded once. */
final class Floats {
    private Floats() {}

    static double decode(Type type, BigInteger bits) {
        return switch (type.kind()) {
            case HALF -> Float.float16ToFloat(bits.shortValue());
            case BFLOAT -> Float.intBitsToFloat(bits.intValue() << 16);
            case FLOAT -> Float.intBitsToFloat(bits.intValue());
            default -> Double.longBitsToDouble(bits.longValue());
        };
    }

    static BigInteger encode(Type type, double value) {
        long bits = switch (type.kind()) {
            case HALF -> Float.floatToFloat16((float) round(value, 11, -14));
            case BFLOAT -> Float.floatToIntBits((float) round(value, 8, -126)) >>> 16;
            case FLOAT -> Float.floatToIntBits((float) value);
            default -> Double.doubleToLongBits(value);
        };
        return Integers.wrap(BigInteger.valueOf(bits), type.bits());
    }

    static double leastNormal(Type type) {
        return type.equals(Type.HALF) ? 0x1p-14 : type.equals(Type.DOUBLE) ? Double.MIN_NORMAL : Float.MIN_NORMAL;
    }

    private static double round(double value, int precision, int leastExponent) {
        int scale = precision - 1 - Math.max(Math.getExponent(value), leastExponent);
        return Double.isFinite(value) ? Math.scalb(Math.rint(Math.scalb(value, scale)), -scale) : value;
    }

    /** For the narrow formats the product is exact, and a sum rounded to odd can safely be rounded again. */
    static double fma(Type type, double a, double b, double c) {
        double sum = Math.fma(a, b, c);
        if (type.kind() == Type.Kind.DOUBLE || !Double.isFinite(sum)) {
            return sum;
        }
        double fromC = sum - a * b;
        return toOdd(sum, (int) Math.signum((a * b - (sum - fromC)) + (c - fromC)));
    }

    static double fromInteger(Type type, BigInteger value) {
        double nearest = value.doubleValue();
        return type.kind() == Type.Kind.DOUBLE ? nearest : toOdd(nearest, value.compareTo(truncate(nearest)));
    }

    static BigInteger truncate(double value) {
        int scale = Math.max(0, Math.getExponent(value) - 52);
        return BigInteger.valueOf((long) Math.scalb(value, -scale)).shiftLeft(scale);
    }

    private static double toOdd(double nearest, int errorSign) {
        if (errorSign == 0 || (Double.doubleToLongBits(nearest) & 1) != 0) {
            return nearest;
        }
        return errorSign > 0 ? Math.nextUp(nearest) : Math.nextDown(nearest);
    }
}
