package wavesmith.compiler.object.link;

import java.util.LinkedHashMap;
import java.util.Map;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Refusal;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/**
 * What the two sides of a call between objects must agree on, and an ELF header does not say. Each side states a term as
 * an absolute symbol named after the callee, such as {@code f.wave_size}. A linker accepts several definitions of such a
 * symbol only if they have the same value, and that is not zero.
 */
final class CallContracts {
    private static final int NO = 1;
    private static final int YES = 2;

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
