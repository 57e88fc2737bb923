package wavesmith.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.read.Origin;
import wavesmith.compiler.read.build.InputKinds;
import wavesmith.isa.file.Printable;

/**
 * Says where and why a module was refused: it is malformed, or it needs something that the compiler or the target does
 * not have. The message is a whole report, ready to print:
 *
 * <pre>
 * FILE:LINE:COLUMN: error: reason
 *   the line
 *       ^
 *   note: what to do
 * </pre>
 */
public final class CompileException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** How much of a long line is shown on each side of the place. */
    private static final int CONTEXT = 60;

    /** A reason may spell out a type or a name, and those can take megabytes. */
    private static final int LONGEST_REASON = 1000;

    private final String file;
    private final int line;
    private final int column;
    private final String reason;
    private final String details;

    CompileException(Source source, Refusal refusal) {
        super(null, refusal);
        // Bitcode has no lines to show, so its place is line 1 and the number of the byte.
        boolean isBitcode = InputKinds.isBitcode(source.contents());
        byte[] text = isBitcode ? new byte[0] : source.contents();
        int place = Math.clamp(refusal.location(), 0, text.length);
        int lineStart = 0;
        int lines = 1;
        for (int i = 0; i < place; i++) {
            if (text[i] == '\n') {
                lines++;
                lineStart = i + 1;
            }
        }
        int lineEnd = place;
        while (lineEnd < text.length && text[lineEnd] != '\n') {
            lineEnd++;
        }
        String before = printable(new String(text, lineStart, place - lineStart, UTF_8));
        String after = printable(new String(text, place, lineEnd - place, UTF_8));
        file = source.name();
        line = lines;
        column = (isBitcode ? refusal.location() : before.codePointCount(0, before.length())) + 1;
        reason = printable(abridged(String.valueOf(refusal.getMessage())));
        details = (isText(text, lineStart, lineEnd) ? excerpt(before.stripLeading(), after.stripTrailing()) : "")
                + note(printable(Origin.describe(source.contents(), refusal.location())))
                + note(refusal.note());
    }

    private static String abridged(String text) {
        int half = LONGEST_REASON / 2;
        return text.length() <= LONGEST_REASON
                ? text
                : text.substring(0, half) + "..." + text.substring(text.length() - half);
    }

    private static boolean isText(byte[] bytes, int start, int end) {
        for (int i = start; i < end; i++) {
            if (bytes[i] == 0) {
                return false;
            }
        }
        return true;
    }

    private static String note(String text) {
        return text.isEmpty() ? "" : "\n  note: " + Printable.report(text);
    }

    private static String excerpt(String before, String after) {
        if (before.isEmpty() && after.isEmpty()) {
            return "";
        }
        String left = before.length() > CONTEXT ? "..." + before.substring(before.length() - CONTEXT) : before;
        String right = after.length() > CONTEXT ? after.substring(0, CONTEXT) + "..." : after;
        return "\n  " + left + right + "\n  " + " ".repeat(left.codePointCount(0, left.length())) + "^";
    }

    /** The input may be anything, and its control characters must not reach a terminal. */
    private static String printable(String text) {
        return Printable.line(text.replace("\uFEFF", "").replaceAll("[\t\r]", " "));
    }

    /** Returns the name of the source. */
    public String file() {
        return file;
    }

    /** Returns the line, counted from 1. */
    public int line() {
        return line;
    }

    /** Returns the column in characters, counted from 1. */
    public int column() {
        return column;
    }

    /** Returns what is wrong, without the place. */
    public String reason() {
        return reason;
    }

    @Override
    public String getMessage() {
        return Printable.line(file) + ":" + line + ":" + column + ": error: " + reason + details;
    }
}
