package wavesmith.compiler.opt.memory;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.DeadCode;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Variable;

/** Drops the stores to LDS variables that nothing reads, so that they take no room. C++ templates leave such arrays behind. */
public final class UnreadVariables {
    private static final class Uses {
        /** Those of the variable's address, and of the addresses in it, that are neither a step nor a store. */
        int others;

        final List<Node> stores = new ArrayList<>();
    }

    private final Map<Symbol, Uses> candidates = new LinkedHashMap<>();

    private UnreadVariables() {}

    public static void run(Program program) {
        UnreadVariables pass = new UnreadVariables();
        for (Variable variable : program.variables()) {
            if (variable.addressSpace() == AddressSpace.LDS
                    && variable.linkage().isLocal()
                    && !variable.isRetained()
                    && variable.isDefined()
                    && !variable.hasAbsoluteAddress()) {
                pass.candidates.put(variable, new Uses());
            }
        }
        if (!pass.candidates.isEmpty()) {
            pass.removeStores(program);
        }
    }

    private void removeStores(Program program) {
        for (Variable variable : program.variables()) {
            variable.references().forEach(reference -> candidates.remove(reference.symbol()));
        }
        program.definitions().forEach(this::count);
        Set<Function> changed = new LinkedHashSet<>();
        for (Uses uses : candidates.values()) {
            for (int i = 0; uses.others == 0 && i < uses.stores.size(); i++) {
                changed.add(uses.stores.get(i).block().function());
                uses.stores.get(i).remove();
            }
        }
        changed.forEach(DeadCode::remove);
    }

    private void count(Function function) {
        @Nullable Uses[] byPointer = null;
        for (Node global : function.globals()) {
            Uses uses = candidates.get(global.detail(Symbol.class));
            if (uses != null) {
                byPointer = byPointer == null ? new Uses[function.nodeCount()] : byPointer;
                byPointer[global.id()] = uses;
                uses.others += global.uses();
            }
        }
        for (int i = 0; byPointer != null && i < function.blocks().size(); i++) {
            for (Node node = function.blocks().get(i).first(); node != null; node = node.next()) {
                boolean isStep = node.is(Op.PTRADD) || node.is(Op.ADDRSPACECAST);
                Uses uses = isStep || node.is(Op.STORE) ? byPointer[node.arg(0).id()] : null;
                if (uses != null && isStep) {
                    byPointer[node.id()] = uses;
                    uses.others += node.uses() - 1;
                } else if (uses != null && node.access().isSimple()) {
                    uses.stores.add(node);
                    uses.others--;
                }
            }
        }
    }
}
