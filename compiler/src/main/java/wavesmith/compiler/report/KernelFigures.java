package wavesmith.compiler.report;

import wavesmith.compiler.ir.Function;
import wavesmith.compiler.object.link.LinkedKernel;

/**
 * What a kernel uses, with the functions that it calls. Spills and code are its own alone.
 *
 * @param dynamicLdsBytes what the user says that a launch adds to {@code ldsBytes}
 * @param spilledVgprs counts AGPRs too, as the metadata does
 */
public record KernelFigures(
        int waveSize,
        int maxWorkgroupSize,
        int vgprs,
        int agprs,
        int sgprs,
        int ldsBytes,
        boolean usesDynamicLds,
        int dynamicLdsBytes,
        int scratchBytes,
        boolean usesDynamicStack,
        int spilledVgprs,
        int spilledSgprs,
        int codeBytes,
        Occupancy occupancy) {

    static KernelFigures of(Function function, LinkedKernel kernel, int codeBytes, int dynamicLdsBytes) {
        return new KernelFigures(
                function.target().waveSize(),
                function.attributes().maxWorkgroupSize(),
                kernel.vgprs(),
                kernel.agprs(),
                kernel.sgprs(),
                kernel.ldsBytes(),
                function.resources().usesDynamicLds(),
                dynamicLdsBytes,
                kernel.scratchBytes(),
                kernel.usesDynamicStack(),
                function.frame().spilledVgprs(),
                function.frame().spilledSgprs(),
                codeBytes,
                Occupancy.of(function, kernel, dynamicLdsBytes));
    }
}
