package wavesmith.compiler.ir;

import wavesmith.isa.Target;

/** Stops a compile because the input is malformed, or asks for something that cannot be done on the target. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int location;
    private final String note;

    public Refusal(int location, String cause) {
        this(location, cause, "");
    }

    public Refusal(int location, String cause, String note) {
        super(cause);
        this.location = location;
        this.note = note;
    }

    /** For something that no stack can hold. */
    public static Refusal ofScratch(int location, String what, Number bytes, Target target) {
        return new Refusal(
                location,
                what + " needs " + bytes + " bytes of scratch memory for each work item, but " + target.name() + " has "
                        + target.scratchBytesPerLane());
    }

    /** The offset in the input's bytes of what is refused. */
    public int location() {
        return location;
    }

    /** What the user can do about it; empty if there is nothing to add. */
    public String note() {
        return note;
    }
}
