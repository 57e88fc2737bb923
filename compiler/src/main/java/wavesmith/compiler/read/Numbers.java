package wavesmith.compiler.read;

import java.math.BigInteger;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;

/** Takes apart the literals that are more than a short decimal integer. */
final class Numbers {
    private static final int MAX_LENGTH = 20_000;
    private static final int MAX_SHOWN = 60;

    private Numbers() {}

    static Constant parse(String text, Type type, int location) {
        try {
            if (type.isInteger() && text.length() <= MAX_LENGTH) {
                return Constant.integer(type, integer(text));
            }
            if (type.isFloatingPoint()) {
                return new Constant.Bits(type, floatBits(text, type, location));
            }
        } catch (NumberFormatException malformed) {
            throw invalid(text, type, location);
        }
        throw invalid(text, type, location);
    }

    private static Refusal invalid(String text, Type type, int location) {
        String shown = text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text;
        return new Refusal(location, "'" + shown + "' is not a constant of type " + type);
    }

    private static BigInteger integer(String text) {
        if (!text.startsWith("u0x") && !text.startsWith("s0x")) {
            return new BigInteger(text);
        }
        BigInteger value = new BigInteger(text.substring(3), 16);
        return text.charAt(0) == 's' && value.signum() > 0
                ? value.subtract(BigInteger.ONE.shiftLeft(value.bitLength()))
                : value;
    }

    private static long floatBits(String text, Type type, int location) {
        if (text.startsWith(type.kind() == Type.Kind.HALF ? "0xH" : "0xR") && type.bits() == 16) {
            return Integer.parseUnsignedInt(text, 3, text.length(), 16);
        }
        if (text.startsWith("f0x")) {
            return Long.parseUnsignedLong(text, 3, text.length(), 16);
        }
        long wide;
        if (text.startsWith("0x")) {
            wide = Long.parseUnsignedLong(text, 2, text.length(), 16);
        } else if (text.indexOf('.') >= 0 && !Character.isLetter(text.charAt(text.length() - 1))) {
            wide = Double.doubleToRawLongBits(Double.parseDouble(text));
        } else {
            throw invalid(text, type, location);
        }
        long bits = narrow(wide, type);
        if (bits == -1 && type.bits() < 64) {
            throw new Refusal(
                    location,
                    "'" + text + "' cannot be represented exactly as " + type,
                    "write the rounded value, as LLVM does, in the hexadecimal form of a double");
        }
        return bits;
    }

    /** The bits of a double in another format, NaN payload included; -1 if any would be lost. */
    private static long narrow(long wide, Type type) {
        if (type.bits() == 64) {
            return wide;
        }
        int exponentBits = type.kind() == Type.Kind.HALF ? 5 : 8;
        int fractionBits = type.bits() - 1 - exponentBits;
        int highest = (1 << exponentBits) - 1;
        long sign = wide >>> 63 << (type.bits() - 1);
        long fraction = wide & ((1L << 52) - 1);
        int field = (int) (wide >>> 52) & 0x7ff;
        if (wide << 1 == 0) {
            return sign;
        }
        int exponent = field == 0x7ff ? highest : field - 1023 + highest / 2;
        int dropped = 52 - fractionBits;
        if (exponent <= 0) {
            fraction |= 1L << 52;
            dropped += 1 - exponent;
            exponent = 0;
        }
        if ((exponent >= highest && field != 0x7ff) || dropped > 52 || (fraction & ((1L << dropped) - 1)) != 0) {
            return -1;
        }
        return sign | (long) exponent << fractionBits | fraction >>> dropped;
    }
}
