package wavesmith.isa.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import wavesmith.isa.AssemblyException;

/** A position in one line of assembly whose comments have been blanked. Every method skips spaces first. */
final class Cursor {
    static final char END = '\n';

    final Symbols symbols;
    private final String text;
    private final int line;
    private int position;

    Cursor(String text, int line, Symbols symbols) {
        this.text = text;
        this.line = line;
        this.symbols = symbols;
    }

    /** The next character, or {@link #END}. */
    char peek() {
        for (; position < text.length(); position++) {
            char next = text.charAt(position);
            if (next > ' ') {
                return next;
            }
        }
        return END;
    }

    /** The character that is {@code distance} after the next one, with no spaces skipped between them. */
    char peek(int distance) {
        return charAt(mark() + distance);
    }

    private char charAt(int index) {
        return index < text.length() ? text.charAt(index) : END;
    }

    boolean followsSpace() {
        return mark() > 0 && text.charAt(position - 1) <= ' ';
    }

    boolean atEnd() {
        return peek() == END;
    }

    /** The position, for {@link #reset}. */
    int mark() {
        peek();
        return position;
    }

    void reset(int mark) {
        position = mark;
    }

    TextPosition place() {
        return new TextPosition(line, mark() + 1);
    }

    AssemblyException error(String cause) {
        return place().error(cause);
    }

    boolean accept(char expected) {
        if (peek() != expected) {
            return false;
        }
        position++;
        return true;
    }

    boolean startsWith(String expected) {
        return expected.isEmpty() || (peek() == expected.charAt(0) && text.startsWith(expected, position));
    }

    boolean accept(String expected) {
        if (!startsWith(expected)) {
            return false;
        }
        position += expected.length();
        return true;
    }

    void expect(char expected) {
        if (!accept(expected)) {
            throw error("expected '" + expected + "'");
        }
    }

    void expectEnd() {
        if (!atEnd()) {
            throw error("unexpected text at the end of the statement");
        }
    }

    /** Takes the letters, digits, underscores, dots and dollar signs that come next; there may be none. */
    String word() {
        int start = mark();
        skipWord();
        return text.substring(start, position);
    }

    private void skipWord() {
        int end = mark();
        while (end < text.length() && isWordPart(text.charAt(end))) {
            end++;
        }
        position = end;
    }

    /** The character that follows the next word. */
    char afterWord() {
        int start = mark();
        skipWord();
        char after = peek();
        position = start;
        return after;
    }

    String peekWord() {
        int start = mark();
        String word = word();
        position = start;
        return word;
    }

    boolean acceptWord(String expected) {
        return startsWith(expected) && !isWordPart(charAt(position + expected.length())) && accept(expected);
    }

    /** Takes a function's name and its opening parenthesis. */
    boolean acceptCall(String function) {
        int start = mark();
        if (acceptWord(function) && accept('(')) {
            return true;
        }
        position = start;
        return false;
    }

    /** Takes one of the names, and gives its index. */
    int choice(List<String> names, String what) {
        int index = peekWord().isEmpty() ? -1 : names.indexOf(peekWord());
        if (index < 0) {
            throw error("expected " + what);
        }
        accept(names.get(index));
        return index;
    }

    /** Takes a symbol's name, plain or in quotes. */
    String name() {
        String name = peek() == '"' ? string() : word();
        if (name.isEmpty()) {
            throw error("expected a name");
        }
        return name;
    }

    /** Takes the text before a character or the end of the line. */
    String until(char stop) {
        int start = mark();
        while (charAt(position) != stop && position < text.length()) {
            position++;
        }
        return text.substring(start, position).strip();
    }

    /** Takes a string in quotes. */
    String string() {
        return new String(bytes(), UTF_8);
    }

    /** Takes a string in quotes, and gives what stands between them with its escapes as they are. */
    String stringAsWritten() {
        TextPosition start = place();
        expect('"');
        int first = position;
        for (; charAt(position) != '"'; position += charAt(position) == '\\' ? 2 : 1) {
            if (position >= text.length()) {
                throw start.error("the string does not end");
            }
        }
        return text.substring(first, position++);
    }

    /** Takes a string in quotes, in which an escape stands for one byte. */
    byte[] bytes() {
        TextPosition start = place();
        expect('"');
        ByteArrayOutputStream value = new ByteArrayOutputStream();
        while (charAt(position) != '"') {
            if (position >= text.length()) {
                throw start.error("the string does not end");
            }
            int next = text.codePointAt(position);
            position += Character.charCount(next);
            value.writeBytes(
                    next == '\\'
                            ? new byte[] {(byte) escape()}
                            : Character.toString(next).getBytes(UTF_8));
        }
        position++;
        return value.toByteArray();
    }

    /** Takes a character in single quotes. */
    char character() {
        expect('\'');
        char value = charAt(position++);
        value = value == '\\' ? escape() : value;
        expect('\'');
        return value;
    }

    private char escape() {
        boolean hexadecimal = charAt(position) == 'x';
        int radix = hexadecimal ? 16 : 8;
        position += hexadecimal ? 1 : 0;
        int start = position;
        while (position - start < (hexadecimal ? 2 : 3) && Character.digit(charAt(position), radix) >= 0) {
            position++;
        }
        if (position > start) {
            return (char) (Integer.parseInt(text, start, position, radix) & 0xff);
        }
        int index = hexadecimal ? -1 : "bfnrt'\"\\".indexOf(charAt(position));
        if (index < 0) {
            throw error("unknown escape sequence");
        }
        position++;
        return "\b\f\n\r\t'\"\\".charAt(index);
    }

    /** Takes an expression whose value is known by now and lies in a range. */
    int integer(long lowest, long highest) {
        return (int) number(lowest, Math.min(highest, Integer.MAX_VALUE));
    }

    long number(long lowest, long highest) {
        TextPosition start = place();
        long value = symbols.absolute(ExpressionParser.parse(this), start);
        if (value < lowest || value > highest) {
            throw start.error("expected a value from " + lowest + " to " + highest);
        }
        return value;
    }

    /**
     * How many operands the rest of the line has: one more than its commas outside of brackets and parentheses, and one
     * for each register or {@code off} that has only a space before it.
     */
    int remainingOperands() {
        int count = 1;
        int depth = 0;
        char last = ',';
        for (int i = position; i < text.length(); i++) {
            char next = text.charAt(i);
            boolean isApart = i > position && text.charAt(i - 1) <= ' ' && (isWordPart(last) || last == ']');
            count += depth == 0 && (next == ',' || (isApart && startsOperand(i))) ? 1 : 0;
            depth += next == '[' || next == '(' ? 1 : next == ']' || next == ')' ? -1 : 0;
            last = next > ' ' ? next : last;
        }
        return count;
    }

    private boolean startsOperand(int at) {
        return "vsa".indexOf(charAt(at)) >= 0
                ? isDigit(charAt(at + 1)) || charAt(at + 1) == '['
                : text.startsWith("off", at) && !isWordPart(charAt(at + 3));
    }

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    static boolean isWordPart(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_' || c == '.' || c == '$';
    }
}
