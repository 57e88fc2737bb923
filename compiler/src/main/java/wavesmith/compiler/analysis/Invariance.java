package wavesmith.compiler.analysis;

import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Which of a loop's values are the same in every iteration, so that they can be computed before it. */
public final class Invariance {
    private static final int MAX_DEPTH = 6;

    private Invariance() {}

    /** Whether the value is computed outside the loop, or by pure operations from such values. */
    public static boolean holds(Node value, Loop loop) {
        return holds(value, loop, _ -> true);
    }

    /** The same, if only the nodes that pass a test may leave the loop. */
    public static boolean holds(Node value, Loop loop, java.util.function.Predicate<Node> mayMove) {
        return holds(value, loop, mayMove, MAX_DEPTH);
    }

    private static boolean holds(Node value, Loop loop, java.util.function.Predicate<Node> mayMove, int depth) {
        if (!loop.defines(value)) {
            return !value.is(Op.REGISTER);
        }
        if (depth == 0 || !isPure(value) || !mayMove.test(value)) {
            return false;
        }
        for (int i = 0; i < value.argCount(); i++) {
            if (!holds(value.arg(i), loop, mayMove, depth - 1)) {
                return false;
            }
        }
        return true;
    }

    /** Whether the node gives the same wherever its arguments do, and does no harm where it was not asked for. */
    public static boolean isPure(Node node) {
        if (node.is(Op.LOAD)) {
            return node.detail() instanceof Access access
                    && access.isSimple()
                    && access.is(Access.INVARIANT)
                    && (access.is(Access.DEREFERENCEABLE) || describesLaunch(node.arg(0)));
        }
        return !node.has(Flags.EFFECTS) && !node.is(Op.PHI) && !node.is(Op.RESULT) && !node.is(Op.INLINE_ASM);
    }

    private static boolean describesLaunch(Node address) {
        String source = Place.of(address).base().intrinsic();
        return source.equals("amdgcn.implicitarg.ptr") || source.equals("amdgcn.dispatch.ptr");
    }

    /** Moves a node to the end of the preheader, with its results and all in the loop that it is computed from. */
    public static void hoist(Node node, Loop loop) {
        if (!loop.defines(node)) {
            return;
        }
        for (int i = 0; i < node.argCount(); i++) {
            hoist(node.arg(i), loop);
        }
        Block preheader = loop.preheader();
        Node moved = node;
        do {
            Node next = moved.next();
            preheader.insertBefore(preheader.terminator(), moved);
            moved = next;
        } while (moved != null && moved.is(Op.RESULT));
    }
}
