package wavesmith.compiler.machine.regalloc;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Function;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/** The most registers that a function's workgroup size and attributes allow. */
public final class Budget {
    /** A request for fewer registers than this is raised to it, since ordinary instructions would not fit. */
    static final int FEWEST = 8;

    private Budget() {}

    /** Counts VGPRs and AGPRs together where they share a file. */
    public static int vectorRegisters(Function function) {
        Target target = function.target();
        int budget = target.simd().vgprBudget(leastOccupancy(function));
        int requested = number(function.attributes().get("amdgpu-num-vgpr"));
        // In a unified file the attribute asks for that many registers of each kind.
        requested *= target.has(Feature.UNIFIED_REGISTER_FILE) ? 2 : 1;
        return requested > 0 ? Math.min(budget, Math.max(requested, FEWEST)) : budget;
    }

    /**
     * The VGPRs among {@link #vectorRegisters}. A kernel splits a unified file once, without knowing the callees in other
     * objects, so by LLVM's rule all keep to half of each kind unless they declare that they use no AGPRs. Such a callee
     * keeps to half even then, since its declaration in the kernel's object need not say so.
     */
    public static int vgprs(Function function) {
        int budget = vectorRegisters(function);
        return Math.min(
                keepsToHalf(function) ? budget / 2 : budget, function.target().addressableVgprs());
    }

    private static boolean keepsToHalf(Function function) {
        return function.resources().isCalledFromOutside()
                ? function.target().has(Feature.UNIFIED_REGISTER_FILE)
                : function.resources().crossesObjects() && mayUseUnifiedAgprs(function);
    }

    /** Another object's kernel grants the registers for the largest workgroups, whatever the function says of its own. */
    private static int workgroupSize(Function function) {
        return function.resources().isCalledFromOutside()
                ? function.target().maxWorkgroupSize()
                : function.attributes().maxWorkgroupSize();
    }

    /** Whether a function has a file of both kinds, and does not rule out AGPRs. */
    public static boolean mayUseUnifiedAgprs(Function function) {
        return function.target().has(Feature.UNIFIED_REGISTER_FILE)
                && !"0".equals(function.attributes().get("amdgpu-agpr-alloc"));
    }

    /** With more VGPRs than this, the function's largest workgroup would not fit at all. */
    static int launchableVgprs(Function function) {
        Target target = function.target();
        int occupancy = Math.max(1, target.simd().minOccupancy(workgroupSize(function)));
        return keepsToHalf(function)
                ? vgprs(function)
                : Math.min(target.simd().vgprBudget(occupancy), target.addressableVgprs());
    }

    /** Counts ordinary SGPRs only. */
    public static int scalarRegisters(Function function) {
        Target target = function.target();
        int budget = target.simd().sgprBudget(leastOccupancy(function));
        int requested = number(function.attributes().get("amdgpu-num-sgpr"));
        return requested > 0 ? Math.min(budget, Math.max(requested - target.extraSgprs(), FEWEST)) : budget;
    }

    /** The waves that a SIMD really holds if its registers allow this many: LDS limits them too, and workgroups come whole. */
    public static int residentWaves(Function function, int occupancy) {
        Target target = function.target();
        int size = function.attributes().maxWorkgroupSize();
        int waves = Math.min(
                occupancy, target.simd().occupancyForLds(function.resources().ldsBytes(), size));
        // The default bound says nothing about the real size.
        int together = size < target.maxWorkgroupSize() ? target.simd().minOccupancy(size) : 1;
        return Math.max(1, waves < together ? waves : waves - waves % together);
    }

    private static int leastOccupancy(Function function) {
        Target target = function.target();
        Attributes attributes = function.attributes();
        int asked = attributes.minWavesPerUnit() <= target.simd().maxOccupancy() ? attributes.minWavesPerUnit() : 0;
        return Math.max(1, Math.max(target.simd().minOccupancy(workgroupSize(function)), asked));
    }

    /** 0 for an attribute that is absent or no small number. */
    private static int number(@Nullable String text) {
        if (text == null) {
            return 0;
        }
        try {
            return Short.parseShort(text.strip());
        } catch (NumberFormatException malformed) {
            return 0;
        }
    }
}
