package wavesmith.isa.object;

import java.util.regex.Pattern;
import wavesmith.isa.file.Printable;
import wavesmith.isa.object.MetadataNode.Flag;
import wavesmith.isa.object.MetadataNode.Text;
import wavesmith.isa.object.MetadataNode.Whole;

/** How YAML spells strings, numbers and booleans. */
final class YamlScalars {
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z_][\\w.-]*( [\\w.-]+)*");
    private static final Pattern INTEGER = Pattern.compile("-?(0x\\p{XDigit}{1,15}|[1-9]\\d{0,17}|0)");
    private static final Pattern OTHER_TYPE =
            Pattern.compile("(?is)\\s*[-+]?(\\.?\\d.*|\\.?(inf|infinity|nan))|true|false|y|yes|n|no|on|off|null|~|");

    private YamlScalars() {}

    /** What an unquoted scalar means. LLVM prints a name such as {@code n} or {@code on} bare, so those are strings. */
    static MetadataNode typed(String plain) {
        if (plain.equals("true") || plain.equals("false")) {
            return new Flag(plain.equals("true"));
        }
        return INTEGER.matcher(plain).matches() ? new Whole(Long.decode(plain)) : new Text(plain);
    }

    static boolean mayReadAsOtherType(String value) {
        return OTHER_TYPE.matcher(value).matches();
    }

    static String quote(String value) {
        if (PLAIN.matcher(value).matches()) {
            return value;
        }
        // An assembler would take a semicolon or a slash for the start of a comment, even here.
        return '"' + Printable.escaped(value, "\"\\;/#", c -> (c < 0x80 ? "\\x%02x" : "\\u%04x").formatted(c)) + '"';
    }
}
