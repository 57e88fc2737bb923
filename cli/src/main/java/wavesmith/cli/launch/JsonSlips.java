package wavesmith.cli.launch;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says what is wrong where a parser stopped. The library's own messages speak of its settings rather than of the file. */
final class JsonSlips {
    private static final Pattern WORD = Pattern.compile("[\\w.+-]{1,40}");

    private JsonSlips() {}

    static String describe(String text, long offset) {
        if (offset < 0 || offset >= text.length()) {
            return "the file ends too early";
        }
        int start = (int) offset;
        if (text.charAt(start) < ' ') {
            return "a string is not closed, or a control character has no escape";
        } else if (text.startsWith("\\", start - 1)) {
            return "unknown escape; write a backslash as \\\\";
        }
        Matcher word = WORD.matcher(text);
        while (start > 0 && word.region(start - 1, (int) offset + 1).matches()) {
            start--;
        }
        String found = word.region(start, text.length()).lookingAt()
                ? word.group()
                : Character.toString(text.codePointAt(start));
        return describe(found, text.substring(0, start).stripTrailing());
    }

    /** @param before the text up to the token before the one that was found */
    static String describe(String found, String before) {
        boolean afterComma = before.endsWith(",");
        boolean afterValue = !before.isEmpty() && ",:[{".indexOf(before.charAt(before.length() - 1)) < 0;
        return "unexpected '" + found + "'"
                + switch (found) {
                    case "NaN", "nan", "Infinity", "-Infinity", "inf", "-inf" -> "; write \"nan\", \"inf\" or \"-inf\"";
                    case "/", "#" -> "; JSON has no comments";
                    case "'", "“" -> "; JSON has plain double quotes";
                    case "]", "}", "," -> afterComma ? "; is there a comma too many?" : "";
                    default -> afterValue ? "; is a comma or a colon missing?" : "";
                };
    }
}
