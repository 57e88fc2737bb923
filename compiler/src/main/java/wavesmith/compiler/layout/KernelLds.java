package wavesmith.compiler.layout;

import java.util.Collection;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Variable;

/** The addresses of the variables that one kernel can reach. */
final class KernelLds {
    final Function kernel;
    final Set<Variable> own;
    final SharedLds shared;
    final LdsMap map = new LdsMap();

    /** Stands for the start of the dynamic LDS in a table, and moves on if variables are added before it. */
    final @Nullable Variable dynamicStart;

    KernelLds(Function kernel, SharedLds shared, Collection<Variable> inTables, @Nullable Variable dynamicStart) {
        this.kernel = kernel;
        this.own = LdsVariables.variablesOf(kernel);
        this.shared = shared;
        this.dynamicStart = dynamicStart;
        Integer size = LdsSettings.size(kernel);
        if (size == null) {
            // A kernel that does not state its size may use any row of a table.
            own.addAll(inTables);
        } else if (size > 0) {
            map.put(LdsVariables.unnamed(kernel, size), 0);
        }
        if (dynamicStart != null) {
            own.add(dynamicStart);
        }
        map.putPlaced(own);
        if (!map.addresses.isEmpty()) {
            shared.obstacles.add(map);
        }
        kernel.resources().setLdsKernelId(Objects.requireNonNullElse(LdsSettings.kernelId(kernel), 0));
    }

    long end() {
        return Math.max(map.end, shared.map.end);
    }

    void startDynamicAt(long start) {
        if (dynamicStart != null) {
            dynamicStart.setAbsoluteAddress(start);
        }
        requireDynamicAt(start, own);
        if (shared.dynamicAlignment > 0) {
            requireDynamicAt(start, shared.variables);
        }
        for (Variable variable : own) {
            map.addresses.putIfAbsent(variable, start);
        }
    }

    private void requireDynamicAt(long start, Collection<Variable> variables) {
        for (Variable variable : variables) {
            if (LdsVariables.isDynamic(variable)
                    && variable.hasAbsoluteAddress()
                    && variable.absoluteAddress() != start) {
                throw new Refusal(
                        variable.location(),
                        variable + " is dynamic LDS at address " + variable.absoluteAddress() + ", but that of "
                                + kernel + " starts at " + start);
            }
        }
    }
}
