package wavesmith.compiler.read.text;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Locale;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.read.build.Constant;

/** Takes apart a floating-point literal, in the forms of LLVM 14 to 23. Only a bit pattern must be exact. */
final class FloatLiteral {
    /** No format has a number this many binary or decimal places away from 1. */
    private static final int MAX_EXPONENT = 100_000;

    private final String text;
    private final Type type;
    private final int location;
    private final int exponentBits;
    private final int fractionBits;

    private FloatLiteral(String text, Type type, int location) {
        this.text = text;
        this.type = type;
        this.location = location;
        this.exponentBits = switch (type.kind()) {
            case HALF -> 5;
            case BFLOAT, FLOAT -> 8;
            case DOUBLE -> 11;
            default -> 15;
        };
        this.fractionBits = type.bits() - 1 - exponentBits;
    }

    /** May throw a {@link NumberFormatException}. */
    static Constant parse(String text, Type type, int location) {
        return new FloatLiteral(text, type, location).parse();
    }

    private Constant parse() {
        if (text.indexOf('.') >= 0) {
            return number();
        }
        if (text.startsWith("f0x") || text.startsWith(type.kind() == Type.Kind.HALF ? "0xH" : "0xR")) {
            return pattern(text.substring(3), text.startsWith("f") || type.bits() == 16);
        }
        if (text.startsWith("0xL") && text.length() == 35) {
            return pattern(text.substring(19) + text.substring(3, 19), type.isQuad()); // The low half comes first.
        }
        if (text.startsWith("0x") && !type.isQuad()) {
            return new Constant.Bits(type, narrow(Long.parseUnsignedLong(text, 2, text.length(), 16)));
        }
        return signed(named());
    }

    private Constant pattern(String digits, boolean suitsType) {
        if (!suitsType || 4 * digits.length() > type.bits()) {
            throw invalid();
        }
        return type.isQuad()
                ? new Constant.Wide(type, new BigInteger(digits, 16))
                : new Constant.Bits(type, Long.parseUnsignedLong(digits, 16));
    }

    private Constant signed(BigInteger magnitude) {
        return Constant.integer(type, text.startsWith("-") ? magnitude.setBit(type.bits() - 1) : magnitude);
    }

    private BigInteger infinity() {
        return BigInteger.valueOf((1 << exponentBits) - 1).shiftLeft(fractionBits);
    }

    /** An infinity or a NaN, which always has a sign. */
    private BigInteger named() {
        int open = text.indexOf("(0x");
        int quiet = fractionBits - 1;
        BigInteger payload =
                open < 0 ? BigInteger.ZERO : new BigInteger(text.substring(open + 3, text.length() - 1), 16);
        if (!(text.startsWith("+") || text.startsWith("-")) || payload.signum() < 0 || payload.bitLength() > quiet) {
            throw invalid();
        }
        return switch (open < 0 ? text.substring(1) : text.substring(1, open + 1)) {
            case "inf" -> infinity();
            case "qnan", "nan(" -> infinity().or(payload).setBit(quiet);
            case "snan(" ->
                payload.signum() == 0
                        ? infinity().setBit(quiet - 1)
                        : infinity().or(payload);
            default -> throw invalid();
        };
    }

    private Constant number() {
        if (Character.isLetter(text.charAt(text.length() - 1)) || text.length() > Numbers.MAX_LENGTH) {
            throw invalid();
        }
        if (type.kind() == Type.Kind.DOUBLE) {
            return new Constant.Bits(type, Double.doubleToRawLongBits(Double.parseDouble(text)));
        }
        float single = type.kind() == Type.Kind.FLOAT ? Float.parseFloat(text) : Float.NaN;
        if (Float.isFinite(single) && (single != 0 || Double.parseDouble(text) == 0)) {
            return new Constant.Bits(type, Float.floatToRawIntBits(single));
        }
        int hex = text.indexOf("0x");
        return signed(hex < 0 ? decimal() : hexadecimal(text.substring(hex + 2).toLowerCase(Locale.ROOT)));
    }

    private BigInteger decimal() {
        BigDecimal value = new BigDecimal(text).abs();
        return rounded(value.unscaledValue(), BigInteger.TEN, -(long) value.scale());
    }

    private BigInteger hexadecimal(String digits) {
        int point = digits.indexOf('.');
        int power = digits.indexOf('p');
        if (point < 0 || power < point) {
            throw invalid();
        }
        BigInteger whole = new BigInteger(digits.substring(0, power).replace(".", ""), 16);
        return rounded(whole, BigInteger.TWO, Integer.parseInt(digits.substring(power + 1)) - 4L * (power - point - 1));
    }

    /** The bits of the number that is nearest to {@code digits} times a power of the radix, or else even. */
    private BigInteger rounded(BigInteger digits, BigInteger radix, long power) {
        if (digits.signum() == 0) {
            return digits;
        } else if (Math.abs(power) > MAX_EXPONENT) {
            throw outOfRange();
        }
        BigInteger top = digits.multiply(radix.pow((int) Math.max(0, power)));
        BigInteger bottom = radix.pow((int) Math.max(0, -power));
        int estimate = top.bitLength() - bottom.bitLength();
        boolean isBelow = top.shiftLeft(Math.max(0, -estimate)).compareTo(bottom.shiftLeft(Math.max(0, estimate))) < 0;
        int least = 2 - (1 << (exponentBits - 1));
        int exponent = Math.max(least, isBelow ? estimate - 1 : estimate);
        int shift = fractionBits - exponent;
        BigInteger significand = new BigDecimal(top.shiftLeft(Math.max(0, shift)))
                .divide(new BigDecimal(bottom.shiftLeft(Math.max(0, -shift))), 0, RoundingMode.HALF_EVEN)
                .toBigInteger();
        // The leading one, and a carry out of it, add to the exponent's field.
        BigInteger bits =
                BigInteger.valueOf(exponent - least).shiftLeft(fractionBits).add(significand);
        if (bits.signum() == 0 || bits.compareTo(infinity()) >= 0) {
            throw outOfRange();
        }
        return bits;
    }

    /** The bits of a double in another format, NaN payload included. */
    private long narrow(long wide) {
        if (type.bits() == 64) {
            return wide;
        }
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
            throw new Refusal(
                    location,
                    "'" + text + "' cannot be represented exactly as " + type,
                    "write the rounded value, or a decimal number");
        }
        return sign | (long) exponent << fractionBits | fraction >>> dropped;
    }

    private Refusal invalid() {
        return Numbers.invalid(text, type, location);
    }

    private Refusal outOfRange() {
        return new Refusal(location, "this number is outside the range of " + type);
    }
}
