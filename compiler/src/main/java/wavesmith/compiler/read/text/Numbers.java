package wavesmith.compiler.read.text;

import java.math.BigInteger;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.read.build.Constant;

/** Takes apart the literals that are more than a short decimal integer. */
final class Numbers {
    static final int MAX_LENGTH = 20_000;
    private static final int MAX_SHOWN = 60;

    private Numbers() {}

    static Constant parse(String text, Type type, int location) {
        try {
            if (type.isQuad() || type.isFloatingPoint()) {
                return FloatLiteral.parse(text, type, location);
            }
            if (type.isInteger() && text.length() <= MAX_LENGTH) {
                return Constant.integer(type, integer(text));
            }
        } catch (NumberFormatException malformed) {
            throw invalid(text, type, location);
        }
        throw invalid(text, type, location);
    }

    static Refusal invalid(String text, Type type, int location) {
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
}
