package wavesmith.isa;

/** An instruction that cannot be encoded, or bytes that are not an instruction. */
public final class IsaException extends RuntimeException {
    private static final long serialVersionUID = 1;

    IsaException(String message) {
        super(message);
    }
}
