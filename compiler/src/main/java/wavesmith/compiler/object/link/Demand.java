package wavesmith.compiler.object.link;

import wavesmith.compiler.object.code.ResourceUse;

/**
 * The registers and stack that a function needs, together with all that it calls.
 *
 * @param unboundedStack whether more stack than {@code stackBytes} may be needed: for recursion, an unknown callee or
 *     an allocation at run time
 * @param callsUnknown whether it reaches an indirect call, or a call of a function that the program does not define
 */
record Demand(
        int sgprs,
        int vgprs,
        int agprs,
        boolean usesVcc,
        long stackBytes,
        boolean unboundedStack,
        boolean callsUnknown) {

    static final Demand NONE = new Demand(0, 0, 0, false, 0, false, false);
    static final Demand UNKNOWN_CALLEE = new Demand(0, 0, 0, true, 0, true, true);

    /** What one function needs on its own. */
    static Demand of(ResourceUse use) {
        Demand own = new Demand(
                use.sgprs(), use.vgprs(), use.agprs(), use.usesVcc(), use.frameBytes(), use.dynamicStack(), false);
        return use.indirectCalls() ? own.max(UNKNOWN_CALLEE) : own;
    }

    /** Enough for this or for the other, one at a time. */
    Demand max(Demand other) {
        return new Demand(
                Math.max(sgprs, other.sgprs),
                Math.max(vgprs, other.vgprs),
                Math.max(agprs, other.agprs),
                usesVcc || other.usesVcc,
                Math.max(stackBytes, other.stackBytes),
                unboundedStack || other.unboundedStack,
                callsUnknown || other.callsUnknown);
    }

    Demand withStack(long bytes, boolean unbounded) {
        return new Demand(sgprs, vgprs, agprs, usesVcc, bytes, unbounded, callsUnknown);
    }
}
