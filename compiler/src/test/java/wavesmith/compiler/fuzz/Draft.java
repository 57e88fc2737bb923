package wavesmith.compiler.fuzz;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** The text of a module in pieces, some of which have a simpler stand-in that leaves the module valid. */
final class Draft {
    private record Piece(String text, String simpler) {}

    private final List<Piece> pieces = new ArrayList<>();
    private final StringBuilder open = new StringBuilder();
    private int temporaries;

    void line(String text) {
        open.append(text).append('\n');
    }

    /** Writes an instruction, and gives the name of its result. */
    String value(String instruction) {
        String name = "%t" + temporaries++;
        line("  " + name + " = " + instruction);
        return name;
    }

    /** What was written since the last piece must stay. */
    void keep() {
        close(open.toString());
    }

    /** What was written since the last piece may give way to this text. */
    void close(String simpler) {
        pieces.add(new Piece(open.toString(), simpler));
        open.setLength(0);
    }

    String text() {
        StringBuilder text = new StringBuilder();
        pieces.forEach(piece -> text.append(piece.text));
        return text.toString();
    }

    /** Simplifies ever smaller runs of pieces, as long as the text still fails. */
    void shrink(Predicate<String> fails) {
        for (int run = Integer.highestOneBit(pieces.size()); run > 0; run /= 2) {
            for (int start = 0; start < pieces.size(); start += run) {
                List<Piece> span = pieces.subList(start, Math.min(pieces.size(), start + run));
                List<Piece> before = List.copyOf(span);
                span.replaceAll(piece -> new Piece(piece.simpler, piece.simpler));
                if (!span.equals(before) && !fails.test(text())) {
                    Collections.copy(span, before);
                }
            }
        }
    }
}
