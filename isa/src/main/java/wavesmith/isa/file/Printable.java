package wavesmith.isa.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.IntFunction;

/** Keeps text from the input, which may be anything, from steering a terminal or starting a line of its own. */
public final class Printable {
    private Printable() {}

    /** Whether a character acts rather than shows: it is a control, ends a line, or turns the direction of the text. */
    public static boolean isControl(int c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    }

    /** For people: the text as one line, with a question mark for each control. */
    public static String line(String text) {
        return escaped(text, "", _ -> "?");
    }

    /** Likewise for a report, whose lines after the first are all indented by two spaces. */
    public static String report(String text) {
        String[] lines = text.split("\n {2}", -1);
        for (int i = 0; i < lines.length; i++) {
            lines[i] = line(lines[i]);
        }
        return String.join("\n  ", lines);
    }

    /** For programs: the text with an escape for each control, and for each of the special characters. */
    public static String escaped(String text, String special, IntFunction<String> escape) {
        StringBuilder out = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (isControl(c) || special.indexOf(c) >= 0) {
                out.append(escape.apply(c));
            } else {
                out.append(c);
            }
        }
        return out.toString();
    }

    /** An escape that formats each byte of a character's UTF-8. */
    public static String bytes(int c, String format) {
        StringBuilder out = new StringBuilder();
        for (byte part : Character.toString(c).getBytes(UTF_8)) {
            out.append(String.format(format, part));
        }
        return out.toString();
    }
}
