package wavesmith.compiler;

import wavesmith.compiler.object.link.LinkedKernel;
import wavesmith.isa.file.Printable;

/** What a kernel uses of the GPU, counting the functions that it calls. It is immutable. */
public final class KernelResources {
    private final String name;
    private final int vgprs;
    private final int agprs;
    private final int sgprs;
    private final int ldsBytes;
    private final int scratchBytes;
    private final boolean usesDynamicStack;
    private final int occupancy;

    KernelResources(LinkedKernel kernel) {
        name = kernel.name();
        vgprs = kernel.vgprs();
        agprs = kernel.agprs();
        sgprs = kernel.sgprs();
        ldsBytes = kernel.ldsBytes();
        scratchBytes = kernel.scratchBytes();
        usesDynamicStack = kernel.usesDynamicStack();
        occupancy = kernel.occupancy();
    }

    /** Returns the name by which the kernel is launched. */
    public String name() {
        return name;
    }

    /** Returns the number of vector registers, without accumulators. */
    public int vgprs() {
        return vgprs;
    }

    /** Returns the number of accumulator registers. */
    public int agprs() {
        return agprs;
    }

    /** Returns the number of scalar registers, with reserved ones such as VCC. */
    public int sgprs() {
        return sgprs;
    }

    /** Returns the LDS of one workgroup, without any that a launch adds. */
    public int ldsBytes() {
        return ldsBytes;
    }

    /** Returns the scratch memory of one work item, for stack objects, spills and calls. */
    public int scratchBytes() {
        return scratchBytes;
    }

    /** Returns whether recursion, an indirect call or an allocation may need more than {@link #scratchBytes()}. */
    public boolean usesDynamicStack() {
        return usesDynamicStack;
    }

    /** Returns how many waves one SIMD can hold, with workgroups of the largest size that the kernel allows. */
    public int occupancy() {
        return occupancy;
    }

    @Override
    public String toString() {
        return Printable.line(name) + ": " + vgprs + " VGPRs, " + (agprs == 0 ? "" : agprs + " AGPRs, ") + sgprs
                + " SGPRs, " + ldsBytes
                + " bytes of LDS, " + (usesDynamicStack ? "at least " : "") + scratchBytes
                + " bytes of scratch, occupancy " + occupancy;
    }
}
