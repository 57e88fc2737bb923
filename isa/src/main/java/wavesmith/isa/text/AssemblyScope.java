package wavesmith.isa.text;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The macros, and the variables that are numbers, of a file or of a row of inline assembly statements. Labels are not
 * here, since they end with their statement.
 */
public final class AssemblyScope {
    /** Names that each have one meaning at a time. */
    static final class Table<T> {
        private final Map<String, T> meanings = new HashMap<>();

        /** What texts that are not assembled in this scope define. */
        private Map<String, T> elsewhere = Map.of();

        /** Only while {@link #survey} runs: the first meaning of each name, and the names that got another. */
        private @Nullable Map<String, T> surveyed;

        private final Set<String> disputed = new HashSet<>();

        /** The meaning that this scope has given. */
        @Nullable
        T own(String name) {
            return meanings.get(name);
        }

        @Nullable
        T find(String name) {
            T meaning = meanings.get(name);
            return meaning != null ? meaning : elsewhere.get(name);
        }

        /** Gives a name a meaning, or with null one that this table cannot hold. */
        void put(String name, @Nullable T meaning) {
            if (surveyed != null
                    && (meaning == null || !meaning.equals(surveyed.computeIfAbsent(name, _ -> meaning)))) {
                disputed.add(name);
            }
            if (meaning == null) {
                meanings.remove(name);
            } else {
                meanings.put(name, meaning);
            }
        }

        boolean remove(String name) {
            return meanings.remove(name) != null || elsewhere.containsKey(name);
        }

        private void copyFrom(Table<T> other) {
            meanings.putAll(other.meanings);
            elsewhere = other.elsewhere;
        }

        private Map<String, T> undisputed() {
            Map<String, T> agreed = new HashMap<>(surveyed == null ? Map.of() : surveyed);
            agreed.keySet().removeAll(disputed);
            return agreed;
        }
    }

    private static final int MOST_LINES = 1 << 20;
    private static final int MOST_CHARACTERS = 1 << 25;

    final Table<Macro> macros = new Table<>();
    final Table<Long> variables = new Table<>();

    /** How often each macro has been expanded, and under the empty name all of them. */
    private final Map<String, Integer> expansions = new HashMap<>();

    private long lines;
    private long characters;
    private boolean hasSeenDirectives;

    /** A scope that starts with the same definitions, and changes apart from this one. */
    public AssemblyScope copy() {
        AssemblyScope copy = new AssemblyScope();
        copy.macros.copyFrom(macros);
        copy.variables.copyFrom(variables);
        copy.hasSeenDirectives = hasSeenDirectives;
        return copy;
    }

    /** Whether no text has yet defined, repeated or chosen anything here. */
    public boolean isPlain() {
        return !hasSeenDirectives;
    }

    void noteDirective() {
        hasSeenDirectives = true;
    }

    /** Starts to note definitions in a copy, for {@link #borrowFrom}. */
    AssemblyScope survey() {
        AssemblyScope copy = copy();
        copy.macros.surveyed = new HashMap<>();
        copy.variables.surveyed = new HashMap<>();
        return copy;
    }

    boolean isSurvey() {
        return macros.surveyed != null;
    }

    /** Lets a name that is not defined here have the meaning that it had in a survey, if it had only one. */
    void borrowFrom(AssemblyScope survey) {
        macros.elsewhere = survey.macros.undisputed();
        variables.elsewhere = survey.variables.undisputed();
    }

    /** Counts an expansion, and gives the number of earlier ones. */
    int countExpansion(String name) {
        return expansions.merge(name, 1, Integer::sum) - 1;
    }

    /** Counts text that an expansion makes. */
    void spend(long moreLines, long moreCharacters, TextPosition place) {
        lines += moreLines;
        characters += moreCharacters;
        if (lines > MOST_LINES || characters > MOST_CHARACTERS) {
            throw place.error("macros and repetitions expand to more than "
                    + (lines > MOST_LINES ? MOST_LINES + " lines" : MOST_CHARACTERS + " characters"));
        }
    }
}
