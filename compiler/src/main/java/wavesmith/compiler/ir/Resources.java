package wavesmith.compiler.ir;

import java.util.EnumSet;
import java.util.Set;

/** What a function needs from its launch, counting everything that it calls. Whole-program passes fill this in. */
public final class Resources {
    private final Set<Input> inputs = EnumSet.noneOf(Input.class);
    private int ldsBytes;
    private boolean usesDynamicLds;
    private int ldsKernelId;
    private boolean isForeign;
    private boolean crossesObjects;

    public Set<Input> inputs() {
        return inputs;
    }

    /** A kernel's static LDS, padded to where its dynamic LDS starts. */
    public int ldsBytes() {
        return ldsBytes;
    }

    public boolean usesDynamicLds() {
        return usesDynamicLds;
    }

    /** A kernel's value for {@link Input#LDS_KERNEL_ID}. */
    public int ldsKernelId() {
        return ldsKernelId;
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

    public void setLds(int bytes, boolean isDynamic, int kernelId) {
        ldsBytes = bytes;
        usesDynamicLds = isDynamic;
        ldsKernelId = kernelId;
    }
}
