package wavesmith.cli.cc;

import java.util.ArrayList;
import java.util.List;

/** The quoting of words in response files and in the commands that clang prints. */
final class Quoting {
    private Quoting() {}

    /** Parts text as GCC does a response file: at white space, with both kinds of quotes and backslashes. */
    static List<String> split(String text) {
        List<String> words = new ArrayList<>();
        for (int at = 0; at < text.length(); ) {
            at = splitLine(text, at, words);
        }
        return words;
    }

    /** Adds the words up to the first line break outside quotes, and returns where the next line starts. */
    static int splitLine(String text, int start, List<String> words) {
        StringBuilder word = null;
        char quote = 0;
        int at = start;
        while (at < text.length() && (quote != 0 || text.charAt(at) != '\n')) {
            char next = text.charAt(at++);
            if (quote == 0 && Character.isWhitespace(next)) {
                if (word != null) {
                    words.add(word.toString());
                }
                word = null;
                continue;
            }
            word = word == null ? new StringBuilder() : word;
            if (next == '\\' && at < text.length()) {
                word.append(text.charAt(at++));
            } else if (quote == 0 ? next == '"' || next == '\'' : next == quote) {
                quote = quote == 0 ? next : 0;
            } else {
                word.append(next);
            }
        }
        if (word != null) {
            words.add(word.toString());
        }
        return at + 1;
    }

    static String join(List<String> words) {
        List<String> quoted = new ArrayList<>();
        for (String word : words) {
            boolean isPlain = !word.isEmpty() && word.chars().allMatch(c -> c > ' ' && "\"'\\$".indexOf(c) < 0);
            quoted.add(
                    isPlain
                            ? word
                            : '"'
                                    + word.replace("\\", "\\\\")
                                            .replace("\"", "\\\"")
                                            .replace("$", "\\$")
                                    + '"');
        }
        return String.join(" ", quoted);
    }
}
