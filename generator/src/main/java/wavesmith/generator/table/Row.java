package wavesmith.generator.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One instruction of the table.
 *
 * @param location the file and line, for errors
 * @param numbers the opcode number in each of {@link #SETS}, or {@link #ABSENT}
 * @param traits the words of the last column, each perhaps limited to some sets by {@code @}
 */
record Row(String location, String name, String format, String operands, List<Integer> numbers, List<String> traits) {
    /** The instruction sets, in the order of the isa module's {@code InstructionSet}. */
    static final List<String> SETS = List.of(
            "600 700 800 810 900 9x 904 906 908 90a 942 94x 950 1010 1011 1013 1030 1100 1150 1170 1200 1250 1251"
                    .split(" ", -1));

    static final int ABSENT = -1;

    /** Whether a word such as {@code clamp} or {@code dpp@908-950,1200} holds in a set. */
    static boolean holdsIn(String word, int set) {
        int at = word.indexOf('@');
        if (at < 0) {
            return true;
        }
        for (String range : word.substring(at + 1).split(",", -1)) {
            String[] ends = range.split("-", -1);
            if (indexOf(ends[0]) <= set && set <= indexOf(ends[ends.length - 1])) {
                return true;
            }
        }
        return false;
    }

    static String withoutSets(String word) {
        int at = word.indexOf('@');
        return at < 0 ? word : word.substring(0, at);
    }

    private static int indexOf(String set) {
        int index = SETS.indexOf(set);
        if (index < 0) {
            throw new IllegalArgumentException("unknown instruction set '" + set + "'");
        }
        return index;
    }

    List<String> traitsIn(int set) {
        List<String> words = new ArrayList<>();
        for (String trait : traits) {
            if (holdsIn(trait, set)) {
                words.add(withoutSets(trait));
            }
        }
        return words;
    }

    List<String> traitsAnywhere() {
        return traits.stream().map(Row::withoutSets).toList();
    }

    /** The value of the first word of the form {@code key:value}. */
    static Optional<String> value(List<String> words, String key) {
        return words.stream()
                .filter(word -> word.startsWith(key + ":"))
                .map(word -> word.substring(key.length() + 1))
                .findFirst();
    }

    boolean isScalar() {
        return (format.startsWith("s") || format.equals("tensor")) && !format.equals("scratch");
    }
}
