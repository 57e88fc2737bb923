package wavesmith.compiler.object.link;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.ir.Attributes.FloatMode;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.settings.FloatModes;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;
import wavesmith.isa.object.KernelDescriptor.Field;

/**
 * What the two sides of a call between objects must agree on, and an ELF header does not say. Each side states a term as
 * an absolute symbol named after the callee, such as {@code f.wave_size}. A linker accepts several definitions of such a
 * symbol only if they have the same value, and that is not zero.
 */
final class CallContracts {
    private static final int NO = 1;
    private static final int YES = 2;

    /** What each bit of {@link FloatMode#bits} turns on. gfx12 has only the first four. */
    private static final List<String> MODE_BITS = List.of(
            "f32_denormal_inputs",
            "f32_denormal_results",
            "f64_denormal_inputs",
            "f64_denormal_results",
            "dx10_clamp",
            "ieee_mode");

    private final Map<String, Integer> terms = new LinkedHashMap<>();

    /** The symbols and their values. */
    Map<String, Integer> terms() {
        return terms;
    }

    /** A function that other objects can call, and what it needs together with its callees. */
    void offer(Function function, Demand demand) {
        Target target = function.target();
        addConvention(function, target);
        // Its fences would not reach the workgroup's waves on the other compute unit.
        if (target.has(Feature.WORKGROUP_PROCESSOR) && target.isCuMode()) {
            add(function, "cu_mode", YES);
        }
        if (function.attributes().has(FloatModes.SENSITIVE)) {
            FloatMode mode = function.attributes().floatMode();
            addModes(function, target, ~mode.bits() & ~mode.open(), mode.bits() & ~mode.open(), NO);
        }
        // Only inline assembly can take it beyond its budget.
        if (ForeignCallees.exceedsUsualShare(target, demand)) {
            add(function, "extra_registers", YES);
        }
    }

    /** A function that is not defined here, and one that calls it or takes its address. */
    void require(Function callee, Function caller) {
        Target target = caller.target();
        addConvention(callee, target);
        if (target.has(Feature.WORKGROUP_PROCESSOR) && !target.isCuMode()) {
            add(callee, "cu_mode", NO);
        }
        if (callee.attributes().maxWorkgroupSize() == target.maxWorkgroupSize()) {
            add(callee, "extra_registers", NO);
        }
    }

    /** A function that may be another object's, and one that calls it or takes its address. */
    void stateFloatMode(Function callee, Function caller) {
        FloatMode mode = caller.attributes().floatMode();
        int open = caller.isKernel() ? 0 : mode.open();
        addModes(callee, caller.target(), mode.bits() | open, ~mode.bits() | open, YES);
    }

    /** Each setting of a bit has its own term, so callers of any modes can share a callee that takes them all. */
    private void addModes(Function callee, Target target, int on, int off, int value) {
        int count = Field.IEEE_MODE.existsOn(target) ? MODE_BITS.size() : 4;
        for (int bit = 0; bit < count; bit++) {
            if ((on >> bit & 1) != 0) {
                add(callee, "with_" + MODE_BITS.get(bit), value);
            }
            if ((off >> bit & 1) != 0) {
                add(callee, "without_" + MODE_BITS.get(bit), value);
            }
        }
    }

    private void addConvention(Function callee, Target target) {
        if (target.has(Feature.WAVE32)) {
            add(callee, "wave_size", target.waveSize());
        }
        if (!target.has(Feature.ARCHITECTED_FLAT_SCRATCH)) {
            add(callee, "flat_scratch", target.hasBufferStack() ? NO : YES);
        }
        if (callee.resources().argumentSgprs() != 0) {
            add(callee, "inreg_registers", callee.resources().argumentSgprs());
        }
    }

    private void add(Function callee, String term, int value) {
        Integer earlier = terms.put(callee.name() + "." + term, value);
        if (earlier != null && earlier != value) {
            throw new Refusal(
                    callee.location(), "the callers of " + callee + " differ in their " + term.replace('_', ' '));
        }
    }
}
