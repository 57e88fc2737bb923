package wavesmith.generator.table;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Parses a table file into rows, one for each member of a family such as {@code v_cmp_{lt,eq}_f32}. */
final class TableReader {
    /** The first instruction set of each generation's column. */
    private static final List<String> COLUMNS = List.of("600", "800", "900", "1010", "1100", "1200");

    private static final int FIRST_NUMBER = 2;
    private static final int FIRST_TRAIT = FIRST_NUMBER + COLUMNS.size();

    private final List<Row> rows = new ArrayList<>();
    private String format = "";

    private TableReader() {}

    static List<Row> read(String file, List<String> lines) {
        TableReader reader = new TableReader();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).strip();
            String location = file + ":" + (i + 1);
            if (!line.isEmpty() && !line.startsWith("#")) {
                try {
                    reader.line(location, List.of(line.split(" +", -1)));
                } catch (IllegalArgumentException e) {
                    throw new IllegalArgumentException(location + ": " + e.getMessage(), e);
                }
            }
        }
        return reader.rows;
    }

    private void line(String location, List<String> words) {
        if (words.size() == 2 && words.getFirst().equals("format")) {
            format = words.get(1);
            return;
        }
        if (format.isEmpty() || words.size() < FIRST_TRAIT) {
            throw new IllegalArgumentException("expected a format line, or a name, operands and six opcode columns");
        }
        List<String> names = family(words.getFirst());
        List<String> traits = words.subList(FIRST_TRAIT, words.size());
        for (int member = 0; member < names.size(); member++) {
            rows.add(new Row(location, names.get(member), format, words.get(1), numbers(words, member), traits));
        }
    }

    private static List<String> family(String pattern) {
        int open = pattern.indexOf('{');
        int close = pattern.indexOf('}');
        if (open < 0 || close < open) {
            return List.of(pattern);
        }
        List<String> names = new ArrayList<>();
        for (String part : pattern.substring(open + 1, close).split(",", -1)) {
            names.add(pattern.substring(0, open) + part + pattern.substring(close + 1));
        }
        return names;
    }

    private static List<Integer> numbers(List<String> words, int member) {
        List<Integer> numbers = new ArrayList<>(Collections.nCopies(Row.SETS.size(), Row.ABSENT));
        int column = -1;
        for (int set = 0; set < Row.SETS.size(); set++) {
            column += COLUMNS.contains(Row.SETS.get(set)) ? 1 : 0;
            for (String choice : words.get(FIRST_NUMBER + column).split(";", -1)) {
                if (!choice.equals("-") && Row.holdsIn(choice, set)) {
                    numbers.set(set, Integer.decode(Row.withoutSets(choice)) + member);
                }
            }
        }
        return numbers;
    }
}
