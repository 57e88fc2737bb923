package wavesmith.compiler.ir;

import java.util.EnumSet;
import java.util.Set;

/** What a function needs from its launch, counting everything that it calls. Whole-program passes fill this in. */
public final class Resources {
    private final Set<Input> inputs = EnumSet.noneOf(Input.class);
    private int hiddenReads;
    private int ldsBytes;
    private int namedBarriers;
    private boolean usesDynamicLds;
    private int ldsKernelId;
    private boolean isForeign;
    private boolean crossesObjects;
    private boolean isCalledFromOutside;
    private boolean isAddressTaken;
    private boolean makesTailCalls;
    private int argumentSgprs;

    public Set<Input> inputs() {
        return inputs;
    }

    /** A bit for each word of 64 bits that may be read of the hidden arguments. */
    public int hiddenReads() {
        return hiddenReads;
    }

    public void addHiddenReads(int words) {
        hiddenReads |= words;
    }

    /** A kernel's static LDS, padded to where its dynamic LDS starts. */
    public int ldsBytes() {
        return ldsBytes;
    }

    public boolean usesDynamicLds() {
        return usesDynamicLds;
    }

    /** How many named barriers a kernel and its callees may use. */
    public int namedBarriers() {
        return namedBarriers;
    }

    public void setNamedBarriers(int count) {
        namedBarriers = count;
    }

    /** A kernel's value for {@link Input#LDS_KERNEL_ID}. */
    public int ldsKernelId() {
        return ldsKernelId;
    }

    public void setLdsKernelId(int id) {
        ldsKernelId = id;
    }

    /** Whether the code that runs under the function's name may be another object's, whose needs are not known. */
    public boolean isForeign() {
        return isForeign;
    }

    public void setForeign() {
        isForeign = true;
    }

    /** Whether the function may run in one wave with code of another object. */
    public boolean crossesObjects() {
        return crossesObjects;
    }

    public void setCrossesObjects() {
        crossesObjects = true;
    }

    /** Whether the function may run under another object's kernel, which knows nothing of its needs. */
    public boolean isCalledFromOutside() {
        return isCalledFromOutside;
    }

    public void setCalledFromOutside() {
        isCalledFromOutside = true;
    }

    /** Whether a call through a pointer may reach the function. */
    public boolean isAddressTaken() {
        return isAddressTaken;
    }

    public void setAddressTaken() {
        isAddressTaken = true;
    }

    /** A bit for each SGPR that takes an argument. For a declaration, it is where this object's calls put them. */
    public int argumentSgprs() {
        return argumentSgprs;
    }

    public void setArgumentSgprs(int registers) {
        argumentSgprs = registers;
    }

    /** Whether the function itself has a guaranteed tail call. */
    public boolean makesTailCalls() {
        return makesTailCalls;
    }

    public void setMakesTailCalls() {
        makesTailCalls = true;
    }

    public void setLds(int bytes, boolean isDynamic) {
        ldsBytes = bytes;
        usesDynamicLds = isDynamic;
    }
}
