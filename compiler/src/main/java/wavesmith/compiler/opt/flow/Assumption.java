package wavesmith.compiler.opt.flow;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Evaluator;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/**
 * Evaluates nodes as they would be if some phis had given constants. Stack slots get made-up addresses, so the answers only
 * tell what is worth copying.
 */
public final class Assumption {
    private static final int MAX_DEPTH = 12;
    private static final int MAX_STEPS = 64;

    private final Function function;
    private Map<Node, Node> given = new HashMap<>();
    private int steps;

    public Assumption(Function function) {
        this.function = function;
    }

    /** Gives a block's phis what they take along an edge, and keeps what is known of others. */
    public void follow(Block source, Block target) {
        Map<Node, Node> next = new HashMap<>(given);
        int position = target.predecessors().indexOf(source);
        for (Node phi = target.first(); phi != null && phi.is(Op.PHI); phi = phi.next()) {
            Node value = constant(phi.arg(position));
            if (value == null) {
                next.remove(phi);
            } else {
                next.put(phi, value);
            }
        }
        given = next;
    }

    /** Where a block then goes on to; null if that is not known. */
    @Nullable
    public Block successorOf(Block block) {
        Node terminator = block.terminator();
        Node condition = terminator.is(Op.BRANCH) ? constant(terminator.arg(0)) : null;
        if (condition == null) {
            return terminator.is(Op.JUMP) ? block.successor(0) : null;
        }
        return block.successor(condition.isConstant(0) ? 1 : 0);
    }

    private @Nullable Node constant(Node value) {
        steps = 0;
        return constant(value, MAX_DEPTH);
    }

    private @Nullable Node constant(Node value, int depth) {
        if (value.isConstant()) {
            return value;
        }
        if (value.is(Op.ALLOCA)) {
            return function.constant(Type.I64, (value.id() + 1L) << 32);
        }
        boolean isAddress = value.type().isPointer() && (value.is(Op.PTRADD) || value.is(Op.ADDRSPACECAST));
        if (depth == 0 || ++steps > MAX_STEPS || !value.isPlaced() || !(isAddress || Evaluator.covers(value))) {
            return given.get(value);
        }
        Node[] arguments = new Node[value.argCount()];
        for (int i = 0; i < arguments.length; i++) {
            Node argument = constant(value.arg(i), depth - 1);
            if (argument == null) {
                return null;
            }
            arguments[i] = argument;
        }
        if (isAddress) {
            long step = value.is(Op.PTRADD) ? arguments[1].signedValue() : 0;
            return function.constant(Type.I64, arguments[0].immediate() + step);
        }
        return Evaluator.fold(function, value, arguments);
    }
}
