package wavesmith.compiler.opt.inline;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import wavesmith.compiler.analysis.Evaluator;
import wavesmith.compiler.analysis.Place;
import wavesmith.compiler.analysis.Sizes;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.opt.stack.StackSlot;

/** How much code a copy of a function adds to a caller, given what is constant at the call. */
final class InlineCost {
    /** The size up to which a callee is inlined at every call. A call costs a GPU far more than its instructions. */
    private static final int MOST = 600;

    /** The same for a call that is passed a stack slot, which would otherwise stay in memory. */
    private static final int MOST_WITH_SLOT = 8000;

    /** In place of a set of parameters: the value depends on more than the first 63 parameters and constants. */
    private static final long UNKNOWN = Long.MIN_VALUE;

    /** The stack that a copy brings along. */
    final long stackBytes;

    private final Function function;

    /** Negative until a call needs it. */
    private int size = -1;

    /** By a set of parameters, the code that folds away if they are all constant. */
    private final Map<Long, Integer> savings = new HashMap<>();

    InlineCost(Function function) {
        this.function = function;
        long bytes = 0;
        for (Node slot : StackSlot.staticAllocas(function)) {
            bytes += slot.arg(0).immediate();
        }
        stackBytes = bytes;
    }

    private void measure() {
        // Inlining a function that calls itself would leave a call all the same.
        boolean recurses = function.globals().stream().anyMatch(global -> global.detail() == function);
        size = recurses ? Integer.MAX_VALUE : Sizes.of(function.blocks());
        if (size > MOST && !recurses) {
            findSavings();
        }
    }

    boolean isWorthIt(Node call) {
        if (size < 0) {
            measure();
        }
        long constants = 0;
        boolean passesSlot = false;
        for (int i = 1; i < call.argCount(); i++) {
            Node argument = call.arg(i);
            constants |= argument.isConstant() && i < Long.SIZE ? 1L << (i - 1) : 0;
            passesSlot |=
                    argument.type().isPointer() && Place.of(argument).root().isStaticAlloca();
        }
        int rest = size;
        for (Map.Entry<Long, Integer> saving : savings.entrySet()) {
            rest -= (saving.getKey() & ~constants) == 0 ? saving.getValue() : 0;
        }
        return rest <= (passesSlot ? MOST_WITH_SLOT : MOST);
    }

    /** A block behind a branch that is decided is as likely to go as to stay. */
    private void findSavings() {
        ControlFlow.analyse(function);
        long[] needs = new long[function.nodeCount()];
        Arrays.fill(needs, UNKNOWN);
        long[] deciders = new long[function.blocks().size()];
        int[] odds = new int[deciders.length];
        for (Block block : function.blocks()) {
            Block dominator = block.dominator();
            if (dominator != null) {
                Node branch = dominator.terminator();
                boolean isDecided = block.predecessors().size() == 1
                        && branch.is(Op.BRANCH)
                        && needs[branch.arg(0).id()] > 0;
                deciders[block.index()] = deciders[dominator.index()]
                        | (isDecided ? needs[branch.arg(0).id()] : 0);
                odds[block.index()] = Math.min(Integer.SIZE - 1, odds[dominator.index()] + (isDecided ? 1 : 0));
            }
            int kept = 0;
            for (Node node = block.first(); node != null; node = node.next()) {
                needs[node.id()] = parametersOf(node, needs);
                if (needs[node.id()] > 0) {
                    savings.merge(needs[node.id()], Sizes.of(node), Integer::sum);
                } else {
                    kept += Sizes.of(node);
                }
            }
            if (deciders[block.index()] > 0) {
                savings.merge(deciders[block.index()], kept - (kept >> odds[block.index()]), Integer::sum);
            }
        }
    }

    /** The parameters that a value follows from alone; negative if there is no such set. */
    private static long parametersOf(Node node, long[] needs) {
        if (node.is(Op.PARAM)) {
            return 1L << Math.min(node.immediate(), Long.SIZE - 1);
        }
        long parameters = Evaluator.covers(node) ? 0 : UNKNOWN;
        for (int i = 0; i < node.argCount(); i++) {
            parameters |= node.arg(i).isConstant() ? 0 : needs[node.arg(i).id()];
        }
        return parameters;
    }
}
