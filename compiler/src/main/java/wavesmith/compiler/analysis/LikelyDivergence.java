package wavesmith.compiler.analysis;

import java.util.Arrays;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * A guess at which values differ between lanes, made in passing as nodes are visited in order. It decides what is
 * profitable, never what is correct.
 */
public final class LikelyDivergence {
    private final Function function;
    private boolean[] divergent = {};

    public LikelyDivergence(Function function) {
        this.function = function;
    }

    public boolean holds(Node value) {
        return value.id() < divergent.length && divergent[value.id()];
    }

    /** Judges a node by what is known of its arguments so far. */
    public void visit(Node node) {
        set(node, judge(node));
    }

    /** Says that a new node is like one that it stands for. */
    public void copy(Node from, Node to) {
        set(to, holds(from));
    }

    private void set(Node node, boolean isDivergent) {
        if (node.id() >= divergent.length) {
            divergent = Arrays.copyOf(divergent, function.nodeCount() * 3 / 2 + 16);
        }
        divergent[node.id()] = isDivergent;
    }

    private boolean judge(Node node) {
        if (node.has(Flags.DIVERGENT | Flags.UNIFORM)) {
            return node.isDivergent();
        }
        return switch (node.op()) {
            case INPUT -> node.detail(Input.class).isWorkitemId();
            case PARAM, ATOMIC, CALL, INLINE_ASM, INVERSE_BALLOT -> true;
            case BALLOT, READFIRSTLANE -> false;
            case LOAD -> isPerLane(node.access().space()) || holds(node.arg(0));
            case PHI -> hasDivergentArgument(node) || joinsDivergentPaths(node.block());
            default -> hasDivergentArgument(node);
        };
    }

    private static boolean isPerLane(int space) {
        return space == AddressSpace.PRIVATE || space == AddressSpace.FLAT;
    }

    private boolean hasDivergentArgument(Node node) {
        for (int i = 0; i < node.argCount(); i++) {
            if (holds(node.arg(i))) {
                return true;
            }
        }
        return false;
    }

    private boolean joinsDivergentPaths(Block join) {
        Block fork = join.dominator();
        return fork != null
                && fork.terminator().is(Op.BRANCH)
                && holds(fork.terminator().arg(0));
    }
}
