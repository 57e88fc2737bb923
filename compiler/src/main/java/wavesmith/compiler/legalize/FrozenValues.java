package wavesmith.compiler.legalize;

import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * A freeze becomes no instruction, so its users come to see the operations behind it. What those promise may be broken, since a
 * freeze turns the poison into a number that all users must agree on. So the promises go first.
 */
final class FrozenValues {
    private static final int POISONING = Flags.NO_UNSIGNED_WRAP
            | Flags.NO_SIGNED_WRAP
            | Flags.EXACT
            | Flags.DISJOINT
            | Flags.NON_NEGATIVE
            | Flags.IN_BOUNDS
            | Flags.NO_NANS
            | Flags.NO_INFINITIES;

    private FrozenValues() {}

    static void dropPromises(Function function) {
        List<Node> open = function.find(Op.FREEZE);
        BitSet seen = new BitSet();
        while (!open.isEmpty()) {
            Node node = open.removeLast();
            if (node.isPlaced() && !node.has(Flags.READS | Flags.WRITES) && !seen.get(node.id())) {
                seen.set(node.id());
                node.clearFlags(POISONING);
                Collections.addAll(open, node.args());
            }
        }
    }
}
