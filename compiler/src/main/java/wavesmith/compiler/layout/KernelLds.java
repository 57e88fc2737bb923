package wavesmith.compiler.layout;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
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
    final Set<Variable> shared = new LinkedHashSet<>();
    final Map<Variable, Long> addresses = new LinkedHashMap<>();

    /** Stands for the start of the dynamic LDS in a table, and moves on if variables are added before it. */
    final @Nullable Variable dynamicStart;

    long end;

    KernelLds(Function kernel, @Nullable Variable dynamicStart) {
        this.kernel = kernel;
        this.own = LdsVariables.variablesOf(kernel);
        this.dynamicStart = dynamicStart;
        Integer size = LdsSettings.size(kernel);
        if (size != null && size > 0) {
            put(LdsVariables.unnamed(kernel, size), 0);
        }
        if (dynamicStart != null) {
            own.add(dynamicStart);
        }
        kernel.resources().setLdsKernelId(Objects.requireNonNullElse(LdsSettings.kernelId(kernel), 0));
    }

    /** A kernel that does not state its size may use any row of a table. */
    void addTables(LdsTables tables, Function function) {
        if (LdsSettings.size(kernel) == null) {
            own.addAll(tables.reachedBy(function));
        }
    }

    void putPlaced() {
        for (Set<Variable> variables : List.of(own, shared)) {
            for (Variable variable : variables) {
                if (variable.hasAbsoluteAddress()) {
                    put(variable, variable.absoluteAddress());
                }
            }
        }
    }

    void startDynamicAt(long start) {
        if (dynamicStart != null) {
            dynamicStart.setAbsoluteAddress(start);
        }
        for (Variable variable : addresses.keySet()) {
            if (LdsVariables.isDynamic(variable)
                    && variable.hasAbsoluteAddress()
                    && variable.absoluteAddress() != start) {
                throw new Refusal(
                        variable.location(),
                        variable + " is dynamic LDS at address " + variable.absoluteAddress() + ", but that of "
                                + kernel + " starts at " + start);
            }
        }
        for (Variable variable : own) {
            addresses.putIfAbsent(variable, start);
        }
    }

    void put(Variable variable, long address) {
        addresses.put(variable, address);
        end = Math.max(end, address + variable.type().size());
    }
}
