package wavesmith.compiler.report;

import java.util.List;

/**
 * A value that had to leave its registers for a while. Places are indices into {@link FunctionReport#code}.
 *
 * @param registers how many it takes
 * @param place where the cause lies
 * @param pressure the most values of its kind that are live with it, itself included
 * @param capacity the registers that there were for them
 * @param nextUse its first use after the peak; -1 if only a later round of a loop has one
 */
public record SpilledValue(
        RegisterKind kind,
        int registers,
        Provenance provenance,
        Home home,
        Cause cause,
        int place,
        int pressure,
        int capacity,
        int nextUse,
        List<Integer> stores,
        List<Integer> reloads) {
    /** Where it waits. */
    public enum Home {
        SCRATCH,
        AGPRS,
        VGPR_LANES
    }

    public enum Cause {
        /** More values are live than there are registers. */
        PRESSURE,
        /** It lives across a call, and too few registers survive one. */
        CALL,
        /** There are enough registers, but not where a tuple or a fixed operand needs them. */
        PLACEMENT
    }
}
