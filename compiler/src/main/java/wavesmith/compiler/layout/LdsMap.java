package wavesmith.compiler.layout;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import wavesmith.compiler.ir.Variable;

/** Variables that are in LDS at the same time, with their addresses. */
final class LdsMap {
    final Map<Variable, Long> addresses = new LinkedHashMap<>();
    long end;

    void put(Variable variable, long address) {
        addresses.put(variable, address);
        end = Math.max(end, address + variable.type().size());
    }

    /** Takes those variables whose address the input gives. */
    void putPlaced(Collection<Variable> variables) {
        for (Variable variable : variables) {
            if (variable.hasAbsoluteAddress()) {
                put(variable, variable.absoluteAddress());
            }
        }
    }
}
