package wavesmith.compiler.layout;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Variable;

/** The variables that a kernel's callees use. Kernels that reach the same ones have one of these in common. */
final class SharedLds {
    final List<Variable> variables;
    final LdsMap map = new LdsMap();

    /** What the input has laid out in those kernels, and what these variables must therefore keep clear of. */
    final List<LdsMap> obstacles = new ArrayList<>(List.of(map));

    final int dynamicAlignment;

    SharedLds(List<Variable> variables) {
        this.variables = variables;
        this.dynamicAlignment = LdsVariables.dynamicAlignment(variables);
        map.putPlaced(variables);
    }
}
