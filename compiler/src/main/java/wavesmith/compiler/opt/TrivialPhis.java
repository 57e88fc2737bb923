package wavesmith.compiler.opt;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Evaluator;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Finds the phis that have one value only. */
final class TrivialPhis {
    /** How far the way round a loop is followed. */
    private static final int MAX_DEPTH = 4;

    private TrivialPhis() {}

    /** That value, or else the phi itself. What is undefined may be taken for the one other value, if that is there on every path. */
    static Node valueOf(Node phi) {
        Node only = null;
        boolean hasUndefined = false;
        for (int i = 0; i < phi.argCount(); i++) {
            Node argument = phi.arg(i);
            if (argument.is(Op.UNDEF)) {
                hasUndefined = true;
            } else if (only == null && argument != phi) {
                only = argument;
            } else if (argument != phi && !isSame(argument, Objects.requireNonNull(only))) {
                return steadyConstant(phi);
            }
        }
        if (only == null) {
            return phi.block().function().undef(phi.type());
        }
        boolean isAvailable = !hasUndefined
                || !only.isPlaced()
                || (only.block() != phi.block() && only.block().dominates(phi.block()));
        return isAvailable ? only : phi;
    }

    private static boolean isSame(Node a, Node b) {
        return a == b || (a.is(Op.GLOBAL) && a.samePayload(b));
    }

    /** The constant that a loop's phi starts with, if an iteration gives that back: an index into a ring of one buffer does. */
    private static Node steadyConstant(Node phi) {
        if (phi.argCount() != 2 || !phi.type().isInteger() || !phi.block().isLoopHeader()) {
            return phi;
        }
        int entry = phi.arg(0).isConstant() ? 0 : 1;
        Node start = phi.arg(entry);
        Node next = phi.arg(1 - entry);
        return start.isConstant() && !next.does(Op.ADD) && evaluate(next, phi, start, MAX_DEPTH) == start ? start : phi;
    }

    private static @Nullable Node evaluate(Node value, Node phi, Node assumed, int depth) {
        if (value == phi || value.isConstant()) {
            return value == phi ? assumed : value;
        }
        if (depth == 0 || !Evaluator.covers(value)) {
            return null;
        }
        Node[] arguments = value.args();
        for (int i = 0; i < arguments.length; i++) {
            Node argument = evaluate(arguments[i], phi, assumed, depth - 1);
            if (argument == null) {
                return null;
            }
            arguments[i] = argument;
        }
        return Evaluator.fold(phi.block().function(), value, arguments);
    }
}
