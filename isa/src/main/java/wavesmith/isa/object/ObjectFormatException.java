package wavesmith.isa.object;

/** A code object, or a part of one, is malformed or needs something that cannot be provided. */
public final class ObjectFormatException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ObjectFormatException(String message) {
        super(message);
    }
}
