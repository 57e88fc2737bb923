package wavesmith.compiler.layout;

import java.util.List;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Carries a number from where pointers arise through additions, selects and phis. It starts optimistic, so that a
 * pointer that advances in a loop keeps the number of its start.
 */
abstract class PointerFlow {
    /** The number of a pointer that points nowhere, and so agrees with any other. */
    static final int OPEN = Integer.MIN_VALUE;

    private final int mixed;
    private final int[] numbers;

    /** {@code mixed} is the number of a pointer whose sources disagree. */
    PointerFlow(Function function, int mixed) {
        this.mixed = mixed;
        this.numbers = new int[function.nodeCount()];
    }

    /** Whether the flow covers values like this one. */
    abstract boolean follows(Node node);

    /** The number of a pointer that does not just pass on those of its arguments. */
    abstract int source(Node pointer);

    /** Whether a pointer passes on the number of its first argument. */
    boolean continues(Node pointer) {
        return pointer.is(Op.PTRADD);
    }

    /** Takes all the nodes that it {@link #follows}, in the order of the blocks. */
    final void solve(List<Node> pointers) {
        boolean hasPhis = false;
        for (Node pointer : pointers) {
            numbers[pointer.id()] = OPEN;
            hasPhis |= pointer.is(Op.PHI);
        }
        boolean hasChanged;
        do {
            hasChanged = false;
            for (Node pointer : pointers) {
                int number = evaluate(pointer);
                hasChanged |= number != numbers[pointer.id()];
                numbers[pointer.id()] = number;
            }
        } while (hasChanged && hasPhis);
    }

    final int of(Node pointer) {
        if (pointer.isPlaced()) {
            return pointer.id() < numbers.length && follows(pointer) ? numbers[pointer.id()] : mixed;
        }
        return pointer.is(Op.UNDEF) ? OPEN : source(pointer);
    }

    private int evaluate(Node pointer) {
        if (continues(pointer)) {
            Node base = pointer.arg(0);
            return base.isConstant() ? mixed : of(base); // An offset from null is an address in its own right.
        }
        if (!pointer.is(Op.PHI) && !pointer.is(Op.SELECT)) {
            return source(pointer);
        }
        int common = OPEN;
        for (int i = pointer.is(Op.PHI) ? 0 : 1; i < pointer.argCount(); i++) {
            int number = of(pointer.arg(i));
            common = common == OPEN || common == number ? number : number == OPEN ? common : mixed;
        }
        return common;
    }
}
