package wavesmith.cli.io;

import wavesmith.isa.file.Printable;

/** Something is wrong with what the user gave. The message is the whole report: place, {@code error:} and cause. */
public final class InputError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String cause;

    private InputError(String report) {
        super(Printable.report(report));
        cause = report;
    }

    /** An error about a file as a whole. */
    public InputError(String file, String cause) {
        super(Printable.line(file) + ": error: " + Printable.report(cause));
        this.cause = cause;
    }

    public InputError(String file, int line, int column, String cause) {
        this(file + ":" + line + ":" + column, cause);
    }

    /** An error that is already worded in this form. */
    public static InputError worded(String report) {
        return new InputError(report);
    }

    /** What is wrong, without the place. */
    public String cause() {
        return cause;
    }

    public String report() {
        return String.valueOf(getMessage());
    }
}
