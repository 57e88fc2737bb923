package wavesmith.compiler.object.code;

import java.util.List;

/**
 * What one function needs, leaving out what its callees need.
 *
 * @param sgprs one more than the highest numbered SGPR, special registers aside
 * @param frameBytes scratch memory of each lane
 * @param callees the functions called directly, each once, in the order of their first call
 */
public record ResourceUse(
        int sgprs,
        int vgprs,
        int agprs,
        boolean usesVcc,
        int frameBytes,
        boolean dynamicStack,
        List<String> callees,
        boolean indirectCalls) {}
