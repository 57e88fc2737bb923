package wavesmith.isa;

/** A fault in assembly text. The message is the cause alone. */
public final class AssemblyException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int line;
    private final int column;

    public AssemblyException(int line, int column, String cause) {
        super(cause);
        this.line = line;
        this.column = column;
    }

    /** Counted from 1. */
    public int line() {
        return line;
    }

    /** Counted from 1. */
    public int column() {
        return column;
    }
}
