package wavesmith.cli.hip;

/** The HIP runtime is missing, cannot express a launch, or reported a failure. */
public final class HipException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    HipException(String reason) {
        super(reason);
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
