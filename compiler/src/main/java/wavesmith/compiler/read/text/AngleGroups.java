package wavesmith.compiler.read.text;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.read.build.NameTable;

/** Remembers what texts between angle brackets mean: a few vector types and constants recur all through a module. */
final class AngleGroups<T> {
    private final Lexer lexer;
    private final NameTable texts = new NameTable(32);
    private @Nullable Object[] meanings = new Object[32];

    AngleGroups(Lexer lexer) {
        this.lexer = lexer;
    }

    /** The number of the group at the lexer; -1 if it cannot be remembered. */
    int number() {
        int number = lexer.addAngleGroup(texts);
        if (number >= meanings.length) {
            meanings = Arrays.copyOf(meanings, 2 * number);
        }
        return number;
    }

    /** Skips the group that was just numbered if its meaning is known, and gives that. */
    @SuppressWarnings("unchecked") // Only remember() stores.
    @Nullable
    T accept(int number) {
        T meaning = number < 0 ? null : (T) meanings[number];
        if (meaning != null) {
            lexer.skipAngleGroup();
        }
        return meaning;
    }

    T remember(int number, T meaning) {
        if (number >= 0) {
            meanings[number] = meaning;
        }
        return meaning;
    }
}
