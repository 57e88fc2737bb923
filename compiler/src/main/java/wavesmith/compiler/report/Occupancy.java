package wavesmith.compiler.report;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.object.link.LinkedKernel;
import wavesmith.isa.Target;

/**
 * How many waves of a kernel one SIMD holds, and why no more.
 *
 * @param most what the hardware holds of any kernel
 * @param allowed the waves that each limit would allow by itself
 * @param next null if saving registers or LDS would gain nothing
 */
public record Occupancy(
        int waves,
        int most,
        Map<Limit, Integer> allowed,
        @Nullable Gain next) {
    public enum Limit {
        /** VGPRs and AGPRs. */
        VGPRS,
        SGPRS,
        LDS,
        /** The upper bound of {@code amdgpu-waves-per-eu}. */
        ATTRIBUTE
    }

    /** The least that must be saved, all together, to reach a higher occupancy. */
    public record Gain(int waves, int fewerVgprs, int fewerSgprs, int fewerLdsBytes) {}

    /** The limits that allow no more than {@link #waves}; none at the hardware's most. */
    public List<Limit> limitedBy() {
        return Arrays.stream(Limit.values())
                .filter(limit -> waves < most && allowedBy(limit) == waves)
                .toList();
    }

    public int allowedBy(Limit limit) {
        return allowed.getOrDefault(limit, most);
    }

    static Occupancy of(Function function, LinkedKernel kernel, int dynamicLdsBytes) {
        Target target = function.target();
        long ldsBytes = (long) kernel.ldsBytes() + dynamicLdsBytes;
        if (ldsBytes > target.ldsBytes()) {
            throw new Refusal(
                    function.location(),
                    "with its dynamic LDS, kernel " + function + " needs " + ldsBytes + " bytes of LDS, but " + target
                            + " has " + target.ldsBytes());
        }
        Use use = new Use(
                function,
                target.vectorRegisters(kernel.vgprs(), kernel.agprs()),
                Math.max(0, kernel.sgprs() - target.extraSgprs()),
                (int) ldsBytes);
        Map<Limit, Integer> allowed = use.allowed();
        int waves = Collections.min(allowed.values());
        // Waves come in whole workgroups, and a kernel that requires a size cannot be launched with smaller ones.
        Attributes attributes = function.attributes();
        int step = attributes.requiredWorkgroupSize().isEmpty()
                ? 1
                : target.simd().minOccupancy(attributes.maxWorkgroupSize());
        int goal = (waves / step + 1) * step;
        boolean canGain = goal <= allowed.getOrDefault(Limit.ATTRIBUTE, waves);
        return new Occupancy(waves, target.simd().maxOccupancy(), allowed, canGain ? use.savingsFor(goal) : null);
    }

    /** What counts against occupancy. The SGPRs are the ordinary ones. */
    private record Use(Function function, int vectorRegisters, int sgprs, int ldsBytes) {
        Map<Limit, Integer> allowed() {
            Map<Limit, Integer> allowed = new EnumMap<>(Limit.class);
            allowed.put(Limit.VGPRS, function.target().simd().occupancyForVgprs(vectorRegisters));
            allowed.put(Limit.SGPRS, function.target().simd().occupancyForSgprs(sgprs));
            allowed.put(Limit.LDS, wavesForLds(ldsBytes));
            allowed.put(
                    Limit.ATTRIBUTE,
                    function.target().simd().occupancyForVgprs(LinkedKernel.vgprsToLimitOccupancy(function)));
            return allowed;
        }

        private int wavesForLds(int bytes) {
            return function.target()
                    .simd()
                    .occupancyForLds(bytes, function.attributes().maxWorkgroupSize());
        }

        Gain savingsFor(int goal) {
            int fewerBytes = 0;
            while (wavesForLds(ldsBytes - fewerBytes) < goal) {
                fewerBytes++;
            }
            Use less = new Use(
                    function,
                    Math.min(vectorRegisters, function.target().simd().vgprBudget(goal)),
                    Math.min(sgprs, function.target().simd().sgprBudget(goal)),
                    ldsBytes - fewerBytes);
            return new Gain(
                    Collections.min(less.allowed().values()),
                    vectorRegisters - less.vectorRegisters,
                    sgprs - less.sgprs,
                    fewerBytes);
        }
    }
}
