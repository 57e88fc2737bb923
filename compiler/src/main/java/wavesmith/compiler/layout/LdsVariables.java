package wavesmith.compiler.layout;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;

/** The kinds of variables in LDS, and which of them a function uses. */
final class LdsVariables {
    private LdsVariables() {}

    /** An external array without elements starts where the static LDS ends; the launch gives it its size. */
    static boolean isDynamic(Variable variable) {
        return !variable.isDefined() && variable.type().size() == 0;
    }

    /** The variables that a function names. */
    static Set<Variable> variablesOf(Function function) {
        Set<Variable> variables = new LinkedHashSet<>();
        for (Node global : function.globals()) {
            if (!(global.detail() instanceof Variable variable)) {
                continue;
            }
            if (variable.addressSpace() == AddressSpace.REGION) {
                throw new Refusal(
                        variable.location(), variable + " is in the global data share, which is not supported");
            }
            if (variable.addressSpace() == AddressSpace.LDS && !NamedBarriers.isBarrier(variable)) {
                if (variable.type().size() > function.target().ldsBytes()) {
                    throw new Refusal(
                            variable.location(),
                            variable + " takes " + variable.type().size() + " bytes of LDS, but "
                                    + function.target().name() + " has "
                                    + function.target().ldsBytes());
                }
                variables.add(variable);
            }
        }
        return variables;
    }

    static Variable unnamed(Function owner, long bytes) {
        return new Variable("", owner.location(), Type.array(Type.I8, bytes), AddressSpace.LDS);
    }

    /** 0 if none is dynamic. */
    static int dynamicAlignment(Collection<Variable> variables) {
        int alignment = 0;
        for (Variable variable : variables) {
            alignment = isDynamic(variable) ? Math.max(alignment, variable.alignment()) : alignment;
        }
        return alignment;
    }
}
