package wavesmith.compiler.object.link;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.ir.Frame;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.object.code.FinishedFunction;

/**
 * The stack that a kernel is known to need where the call graph cannot add it up. A launcher's allowance is small, and is
 * left for what only the user can know: true recursion, allocations at run time, and the frames of other objects.
 */
final class DynamicStackUse {
    /** The most that a function needs, of those that a pointer may lead to. */
    private long throughPointer;

    /** Tail calls on which lanes part are ordinary calls, and may nest once for each lane. */
    private long forTailCalls;

    DynamicStackUse(Program program, List<FinishedFunction> finished, Demand[] demands) {
        Map<String, Function> functions = new HashMap<>();
        for (Function function : program.functions()) {
            if (function.resources().isAddressTaken() || function.resources().makesTailCalls()) {
                functions.put(function.name(), function);
            }
        }
        for (int i = 0; i < demands.length; i++) {
            Function function = functions.get(finished.get(i).name());
            if (function == null || function.isKernel()) {
                continue;
            }
            if (function.resources().isAddressTaken()) {
                throughPointer = Math.max(throughPointer, demands[i].stackBytes());
            }
            if (function.resources().makesTailCalls()) {
                long frame = Type.alignUp(function.frame().size(), Frame.ALIGNMENT);
                forTailCalls = Math.max(forTailCalls, frame * (function.target().waveSize() - 1));
            }
        }
    }

    /** The kernel may never use so much, so it gets no more than half of what its target has left. */
    Demand addTo(Demand demand, Function kernel) {
        if (!demand.unboundedStack()) {
            return demand;
        }
        long more = forTailCalls + (demand.callsUnknown() ? throughPointer : 0);
        long start = Type.alignUp(demand.stackBytes(), Frame.ALIGNMENT);
        long room = (kernel.target().scratchBytesPerLane() - start) / 2 & -Frame.ALIGNMENT;
        return more > 0 && room > 0 ? demand.withStack(start + Math.min(more, room), true) : demand;
    }
}
