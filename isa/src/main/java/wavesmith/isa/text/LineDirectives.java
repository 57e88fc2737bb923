package wavesmith.isa.text;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.object.LineTable;
import wavesmith.isa.object.SourceLine;

/** Gathers a line table from {@code .file} and {@code .loc}. Their options, which serve stepping, are passed over. */
final class LineDirectives {
    private final Map<Integer, String> paths = new HashMap<>();
    private final LineTable table = new LineTable();
    private @Nullable SourceLine current;

    /** Carries out the rest of a directive, or gives false if it is neither of the two. */
    boolean run(String name, Cursor in) {
        switch (name) {
            case ".file" -> file(in);
            case ".loc" -> location(in);
            default -> {
                return false;
            }
        }
        return true;
    }

    /** Without a number, the directive only names the assembly file. */
    private void file(Cursor in) {
        if (in.peek() != '"') {
            int number = number(in);
            String first = in.string();
            paths.put(number, in.peek() == '"' ? SourceLine.join(first, in.string()) : SourceLine.join("", first));
        }
    }

    private void location(Cursor in) {
        TextPosition place = in.place();
        int number = number(in);
        String path = paths.get(number);
        if (path == null) {
            throw place.error("no .file directive has given the number " + number);
        }
        int line = number(in);
        int column = Cursor.isDigit(in.peek()) ? number(in) : 0;
        current = line == 0 || path.isEmpty() ? null : new SourceLine(path, line, column);
    }

    private static int number(Cursor in) {
        return in.integer(0, Integer.MAX_VALUE);
    }

    /** Gives the line of the last {@code .loc} to the instruction at an offset in the code. */
    void noteInstruction(long offset) {
        table.add((int) offset, current);
    }

    LineTable table() {
        return table;
    }
}
