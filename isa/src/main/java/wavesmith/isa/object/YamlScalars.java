package wavesmith.isa.object;

import java.util.HexFormat;
import java.util.Set;
import java.util.regex.Pattern;
import wavesmith.isa.object.MetadataNode.Flag;
import wavesmith.isa.object.MetadataNode.Text;
import wavesmith.isa.object.MetadataNode.Whole;

/** How YAML spells strings, numbers and booleans. */
final class YamlScalars {
    private static final Set<String> TRUE =
            Set.of("true", "True", "TRUE", "y", "Y", "yes", "Yes", "YES", "on", "On", "ON");
    private static final Set<String> FALSE =
            Set.of("false", "False", "FALSE", "n", "N", "no", "No", "NO", "off", "Off", "OFF");
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z_][\\w.-]*( [\\w.-]+)*");
    private static final Pattern INTEGER = Pattern.compile("-?(0x\\p{XDigit}{1,15}|[1-9]\\d{0,17}|0)");
    private static final Pattern NUMERIC_OR_NULL =
            Pattern.compile("(?is)\\s*[-+]?(\\.?\\d.*|\\.?(inf|infinity|nan))|null|~|");

    private YamlScalars() {}

    /** What an unquoted scalar means. */
    static MetadataNode typed(String plain) {
        if (TRUE.contains(plain) || FALSE.contains(plain)) {
            return new Flag(TRUE.contains(plain));
        }
        return INTEGER.matcher(plain).matches() ? new Whole(Long.decode(plain)) : new Text(plain);
    }

    static boolean mayReadAsOtherType(String value) {
        return TRUE.contains(value)
                || FALSE.contains(value)
                || NUMERIC_OR_NULL.matcher(value).matches();
    }

    static String quote(String value) {
        if (PLAIN.matcher(value).matches()) {
            return value;
        }
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < value.length(); i++) {
            char character = value.charAt(i);
            // An assembler would take a semicolon or a slash for the start of a comment, even here.
            if (character < ' ' || character == 0x7f || "\"\\;/#".indexOf(character) >= 0) {
                quoted.append("\\x").append(HexFormat.of().toHexDigits((byte) character));
            } else {
                quoted.append(character);
            }
        }
        return quoted.append('"').toString();
    }
}
