package wavesmith.emulator.state;

import java.util.Objects;

/** A broken rule. Whoever runs the instruction adds the place. */
public final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Fault(String reason) {
        super(reason, null, false, false);
    }

    public String reason() {
        return Objects.requireNonNull(getMessage());
    }
}
