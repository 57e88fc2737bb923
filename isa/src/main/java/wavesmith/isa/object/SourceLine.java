package wavesmith.isa.object;

import wavesmith.isa.file.Printable;

/**
 * A place in a source file.
 *
 * @param line counted from 1
 * @param column counted from 1, or 0 for the whole line
 */
public record SourceLine(String path, int line, int column) {
    /** The path of a file whose name may be relative to a directory. DWARF's strings end at their first zero. */
    public static String join(String directory, String name) {
        boolean isAbsolute = name.startsWith("/") || name.startsWith(":\\", 1) || name.startsWith(":/", 1);
        String path = name.isEmpty() || isAbsolute || directory.isEmpty() || directory.equals(".")
                ? name
                : directory.concat(directory.endsWith("/") ? "" : "/").concat(name);
        int end = path.indexOf(0);
        return end < 0 ? path : path.substring(0, end);
    }

    /** The usual {@code FILE:LINE:COLUMN}. The path may be anything, and its control characters must not reach a terminal. */
    @Override
    public String toString() {
        return Printable.line(path) + ":" + line + (column == 0 ? "" : ":" + column);
    }
}
