package wavesmith.compiler.read.text;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.read.build.NameTable;

/**
 * Remembers what runs of whole tokens mean. Most of a module repeats a few vector types, constants, callees and
 * attributes, and comparing their text is several times as quick as reading it again.
 */
final class Phrases<T> {
    private final Lexer lexer;
    private final NameTable texts = new NameTable(32);
    private @Nullable Object[] meanings = new Object[32];

    Phrases(Lexer lexer) {
        this.lexer = lexer;
    }

    /** The meaning of the text from the current token up to an offset, if that is known. The lexer stays. */
    @SuppressWarnings("unchecked") // Only remember() stores.
    @Nullable
    T find(int end) {
        int number = lexer.findPhrase(texts, end);
        return number < 0 ? null : (T) meanings[number];
    }

    /** As {@link #find}, but skips a known text. */
    @Nullable
    T accept(int end) {
        T meaning = find(end);
        if (meaning != null) {
            lexer.seek(end);
        }
        return meaning;
    }

    /** Notes the meaning of the tokens that have been read since an offset. */
    T remember(int start, T meaning) {
        int number = lexer.addPhrase(texts, start);
        if (number == meanings.length) {
            meanings = Arrays.copyOf(meanings, 2 * number);
        }
        meanings[number] = meaning;
        return meaning;
    }
}
