package wavesmith.emulator.host;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.state.Fault;

/**
 * One call of {@code printf} as the device sends it, in words of eight bytes: the stream, the format, and
 * the arguments. Strings are sent whole, and padded to a word.
 */
final class PrintfMessage {
    private static final Pattern CONVERSION = Pattern.compile(
            "%([-+ #0]*)(\\d{1,4}|\\*)?(?:\\.(\\d{1,4}|\\*)?)?(hh|h|ll|l|j|z|t)?([diouxXfFeEgGaAcsp%])");
    private static final int LARGEST_WIDTH = 9999;

    private final ByteBuffer words;

    private PrintfMessage(byte[] message) {
        this.words = ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN);
    }

    static String format(byte[] message) {
        PrintfMessage call = new PrintfMessage(message);
        call.word();
        return CONVERSION
                .matcher(call.string())
                .replaceAll(conversion -> Matcher.quoteReplacement(call.convert(conversion)));
    }

    private String convert(MatchResult conversion) {
        String flags = conversion.group(1);
        int width = number(conversion.group(2), 0);
        int precision = number(conversion.group(3), conversion.group().contains(".") ? 0 : -1);
        char kind = conversion.group(5).charAt(0);
        String text = switch (kind) {
            case '%' -> "%";
            case 'c' -> Character.toString((int) word() & 0xff);
            case 'p' -> "0x" + Long.toHexString(word());
            case 's' -> {
                String whole = string();
                yield precision >= 0 && precision < whole.length() ? whole.substring(0, precision) : whole;
            }
            case 'd', 'i', 'o', 'u', 'x', 'X' -> integer(kind, flags, precision, conversion.group(4));
            default -> real(Character.toLowerCase(kind), flags, precision);
        };
        boolean takesZeros = "diouxX".indexOf(kind) >= 0
                ? precision < 0
                : "csp%".indexOf(kind) < 0 && !text.endsWith("inf") && !text.endsWith("nan");
        boolean zeros = takesZeros && flags.contains("0");
        String padded = pad(text, Math.abs(width), flags.contains("-") || width < 0, zeros);
        return Character.isUpperCase(kind) ? padded.toUpperCase(Locale.ROOT) : padded;
    }

    private String integer(char kind, String flags, int precision, @Nullable String length) {
        int unused = length == null ? 32 : length.equals("h") ? 48 : length.equals("hh") ? 56 : 0;
        boolean signed = kind == 'd' || kind == 'i';
        long value = signed ? word() << unused >> unused : word() << unused >>> unused;
        int radix = kind == 'o' ? 8 : signed || kind == 'u' ? 10 : 16;
        String digits =
                value == 0 && precision == 0 ? "" : Long.toUnsignedString(signed && value < 0 ? -value : value, radix);
        String prefix = signed
                ? sign(value < 0, flags)
                : !flags.contains("#") || value == 0 || radix == 10 ? "" : radix == 8 ? "0" : "0x";
        return prefix + "0".repeat(Math.max(0, precision - digits.length())) + digits;
    }

    private String real(char kind, String flags, int precision) {
        long bits = word();
        double magnitude = Math.abs(Double.longBitsToDouble(bits));
        String sign = sign(bits < 0, flags);
        if (!Double.isFinite(magnitude)) {
            return sign + (Double.isNaN(magnitude) ? "nan" : "inf");
        }
        BigDecimal exact = new BigDecimal(magnitude);
        int digits = precision < 0 ? 6 : precision;
        return sign
                + switch (kind) {
                    case 'f' -> fixed(exact, digits);
                    case 'e' -> scientific(exact, digits);
                    case 'g' -> shortest(exact, Math.max(digits, 1), flags.contains("#"));
                    default -> Double.toHexString(magnitude).replace(".0p", "p").replaceFirst("p(\\d)", "p+$1");
                };
    }

    private static String fixed(BigDecimal value, int digits) {
        return value.setScale(digits, RoundingMode.HALF_EVEN).toPlainString();
    }

    private static String scientific(BigDecimal value, int digits) {
        int exponent = exponent(value, digits + 1);
        return fixed(value.movePointLeft(exponent), digits) + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    private static String shortest(BigDecimal value, int digits, boolean keepsZeros) {
        int exponent = exponent(value, digits);
        String text = exponent < -4 || exponent >= digits
                ? scientific(value, digits - 1)
                : fixed(value, digits - 1 - exponent);
        return keepsZeros || !text.contains(".") ? text : text.replaceFirst("\\.?0*(e.*)?$", "$1");
    }

    /** Returns the power of ten of the leading digit, after rounding to some significant digits. */
    private static int exponent(BigDecimal value, int digits) {
        BigDecimal rounded = value.round(new MathContext(digits, RoundingMode.HALF_EVEN));
        return rounded.precision() - rounded.scale() - 1;
    }

    private static String sign(boolean negative, String flags) {
        return negative ? "-" : flags.contains("+") ? "+" : flags.contains(" ") ? " " : "";
    }

    private static String pad(String text, int width, boolean left, boolean zeros) {
        int missing = Math.max(0, width - text.length());
        if (left) {
            return text + " ".repeat(missing);
        }
        return zeros
                ? text.replaceFirst("^(?<prefix>[-+ ]?(0x)?)", "${prefix}" + "0".repeat(missing))
                : " ".repeat(missing) + text;
    }

    private int number(@Nullable String text, int absent) {
        return text == null
                ? absent
                : text.equals("*")
                        ? Math.clamp(word() << 32 >> 32, -LARGEST_WIDTH, LARGEST_WIDTH)
                        : Integer.parseInt(text);
    }

    private long word() {
        if (words.remaining() < Long.BYTES) {
            throw new Fault("a call of printf has fewer arguments than its format asks for");
        }
        return words.getLong();
    }

    private String string() {
        int start = words.position();
        int length = 0;
        while (start + length < words.limit() && words.get(start + length) != 0) {
            length++;
        }
        words.position(Math.min(words.limit(), start + (length / Long.BYTES + 1) * Long.BYTES));
        return new String(words.array(), start, length, StandardCharsets.UTF_8);
    }
}
