package wavesmith.compiler.opt;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.DeadCode;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Edges;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.opt.flow.BlockMerging;

/**
 * One sweep that folds constants, applies {@link Identities}, shares equal values and decides branches. An edge goes as
 * soon as it is known to be dead, so the phis behind it fold in the same sweep. The graph must be reducible.
 */
final class Folding {
    private final Function function;
    private final Identities identities;
    private final ValueTable values;
    private final Map<Symbol, Node> globals = new HashMap<>();

    /** By the id of a condition, the last block that is entered only if it holds, and only if it does not. */
    private final @Nullable Block[] whereTrue;

    private final @Nullable Block[] whereFalse;
    private boolean hasDecided;

    private Folding(Function function, int codeObjectVersion) {
        this.function = function;
        this.identities = new Identities(function, codeObjectVersion);
        this.values = new ValueTable(function.nodeCount());
        this.whereTrue = new Block[function.nodeCount()];
        this.whereFalse = new Block[function.nodeCount()];
    }

    /** Gives whether a branch was decided. */
    static boolean run(Function function, int codeObjectVersion) {
        ControlFlow.analyse(function);
        function.renumberNodes();
        Folding folding = new Folding(function, codeObjectVersion);
        for (Block block : function.blocks()) {
            if (isReached(block)) {
                folding.sweep(block);
            } else {
                while (!block.successors().isEmpty()) {
                    block.removeSuccessor(block.successors().size() - 1);
                }
            }
        }
        ControlFlow.analyse(function);
        BlockMerging.run(function);
        DeadCode.remove(function);
        return folding.hasDecided;
    }

    private static boolean isReached(Block block) {
        for (Block predecessor : block.predecessors()) {
            if (predecessor.index() < block.index()) {
                return true;
            }
        }
        return block.index() == 0;
    }

    private void sweep(Block block) {
        noteCondition(block);
        for (Node node = block.first(); node != null; node = node.next()) {
            useKnownArguments(node);
            Node current = node;
            while (current.isPlaced()) {
                int made = function.nodeCount();
                Node better = current.is(Op.PHI) ? onlyValue(current) : identities.simplify(current);
                if (better == current) {
                    share(current);
                    break;
                }
                current.replaceWith(better);
                if (better.id() < made) {
                    break;
                }
                current = better;
            }
        }
        Node branch = block.terminator();
        if (branch.is(Op.BRANCH) && branch.arg(0).isConstant()) {
            Edges.keepOnly(block, branch.arg(0).isConstant(0) ? 1 : 0);
            hasDecided = true;
        }
    }

    private void noteCondition(Block block) {
        if (block.predecessors().size() == 1) {
            Block fork = block.predecessor(0);
            if (fork.terminator().is(Op.BRANCH) && fork.terminator().arg(0).id() < whereTrue.length) {
                (fork.successor(0) == block ? whereTrue : whereFalse)
                        [fork.terminator().arg(0).id()] = block;
            }
        }
    }

    private void useKnownArguments(Node node) {
        for (int i = 0; i < node.argCount(); i++) {
            Node argument = node.arg(i);
            if (argument.is(Op.GLOBAL) && argument.immediate() == 0) {
                Node first = globals.putIfAbsent(argument.detail(Symbol.class), argument);
                if (first != null && first.type().equals(argument.type())) {
                    node.setArg(i, first);
                }
            } else if (argument.id() < whereTrue.length && argument.type().isBool() && !node.is(Op.PHI)) {
                boolean holds = dominates(whereTrue[argument.id()], node);
                if (holds || dominates(whereFalse[argument.id()], node)) {
                    node.setArg(i, Evaluation.bool(function, holds));
                }
            }
        }
    }

    private static boolean dominates(@Nullable Block block, Node node) {
        return block != null && block.dominates(node.block());
    }

    /** What is undefined may be taken for the one other value, if that is there on every path. */
    private Node onlyValue(Node phi) {
        Node only = null;
        boolean hasUndefined = false;
        for (int i = 0; i < phi.argCount(); i++) {
            Node value = phi.arg(i);
            if (value.is(Op.UNDEF)) {
                hasUndefined = true;
            } else if (value != phi && value != only) {
                if (only != null) {
                    return phi;
                }
                only = value;
            }
        }
        if (only == null) {
            return function.undef(phi.type());
        }
        return hasUndefined
                        && only.isPlaced()
                        && (only.block() == phi.block() || !only.block().dominates(phi.block()))
                ? phi
                : only;
    }

    private void share(Node node) {
        if (!node.has(Flags.EFFECTS) && !node.is(Op.INLINE_ASM) && !node.is(Op.PHI) && !node.is(Op.PARAM)) {
            Node earlier = values.intern(node, 0);
            if (earlier != node) {
                node.replaceWith(earlier);
            }
        }
    }
}
