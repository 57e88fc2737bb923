package wavesmith.isa.text;

import java.util.List;
import java.util.function.BiConsumer;

/** Hands out the lines of a source one by one, with comments blanked so that columns stay as they are. */
final class SourceLines {
    private final List<String> lines;
    private int next;
    private boolean inBlockComment;

    SourceLines(String text) {
        lines = text.lines().toList();
    }

    boolean hasNext() {
        return next < lines.size();
    }

    /** The number, from 1, of the line that was handed out last. */
    int number() {
        return next;
    }

    /** The next line as it is written, for blocks that have a syntax of their own. */
    String nextVerbatim() {
        return lines.get(next++);
    }

    String next() {
        String line = nextVerbatim();
        int at = 0;
        while (!inBlockComment && at < line.length() && !mayOpenCommentOrString(line.charAt(at))) {
            at++;
        }
        if (at == line.length()) {
            return line;
        }
        StringBuilder code = new StringBuilder(line.length()).append(line.substring(0, at));
        boolean inString = false;
        while (at < line.length()) {
            char c = line.charAt(at);
            if (!inString && line.startsWith(inBlockComment ? "*/" : "/*", at)) {
                inBlockComment = !inBlockComment;
                code.append("  ");
            } else if (inBlockComment) {
                code.append(' ');
            } else if (inString && c == '\\') {
                code.append(line, at, Math.min(at + 2, line.length()));
            } else if (!inString
                    && (c == ';'
                            || line.startsWith("//", at)
                            || (c == '#' && code.toString().isBlank()))) {
                break;
            } else {
                inString ^= c == '"';
                code.append(c);
            }
            at = code.length();
        }
        return code.toString();
    }

    private static boolean mayOpenCommentOrString(char c) {
        return c == '/' || c == ';' || c == '#' || c == '"';
    }

    /** Takes the labels at the start of a statement. */
    static void labels(Cursor in, BiConsumer<String, TextPosition> define) {
        while (in.peek() == '"' || (Cursor.isWordPart(in.peek()) && in.afterWord() == ':')) {
            int mark = in.mark();
            TextPosition start = in.place();
            boolean isQuoted = in.peek() == '"';
            String name = in.name();
            if (!in.accept(':')) {
                in.reset(mark);
                return;
            }
            boolean isNumber =
                    !isQuoted && Cursor.isDigit(name.charAt(0)) && name.chars().allMatch(Character::isDigit);
            define.accept(isNumber ? in.symbols.passNumberedLabel(name) : name, start);
        }
    }
}
