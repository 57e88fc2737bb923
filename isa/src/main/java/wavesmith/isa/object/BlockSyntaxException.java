package wavesmith.isa.object;

/** A fault in the lines of a descriptor or metadata block. */
public final class BlockSyntaxException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int line;
    private final int column;

    BlockSyntaxException(int line, int column, String message) {
        super(message);
        this.line = line;
        this.column = column;
    }

    /** The index of the line among those given. It is their count if the fault is in the block as a whole. */
    public int line() {
        return line;
    }

    /** Counted from 1. */
    public int column() {
        return column;
    }
}
