package wavesmith.compiler.ir;

import org.jspecify.annotations.Nullable;
import wavesmith.isa.object.SourceLine;

/**
 * Where in the program's own source an instruction comes from.
 *
 * @param caller the call that the front end inlined it into, if any
 */
public record SourcePlace(SourceLine line, @Nullable SourcePlace caller) {
    /** No chain of inlined calls is followed further, since a malformed one may be a cycle. */
    public static final int DEEPEST_INLINING = 64;

    private static final int COLUMNS = 1 << 16;

    /** Code that has no line of its own counts for the call that it was inlined into. */
    public static @Nullable SourcePlace of(String path, long line, long column, @Nullable SourcePlace caller) {
        if (path.isEmpty() || line <= 0 || line > Integer.MAX_VALUE) {
            return caller;
        }
        return new SourcePlace(
                new SourceLine(path, (int) line, column > 0 && column < COLUMNS ? (int) column : 0), caller);
    }
}
