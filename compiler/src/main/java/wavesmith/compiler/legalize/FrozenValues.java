package wavesmith.compiler.legalize;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * A freeze becomes no instruction, so its users come to see the operations behind it. All of them must agree on one number, also
 * where those give poison or something undefined. So their promises go, and what is undefined among their operands is frozen itself.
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

    static void settle(Function function) {
        List<Node> open = function.find(Op.FREEZE);
        BitSet seen = new BitSet();
        while (!open.isEmpty()) {
            Node node = open.removeLast();
            if (node.isPlaced() && !node.has(Flags.READS | Flags.WRITES) && !seen.get(node.id())) {
                seen.set(node.id());
                Collections.addAll(open, node.args());
                if (!node.is(Op.FREEZE)) {
                    node.clearFlags(POISONING);
                    defineOperands(node);
                }
            }
        }
    }

    private static void defineOperands(Node node) {
        Function function = node.block().function();
        for (int i = 0; i < node.argCount(); i++) {
            if (hasUndefined(node.arg(i))) {
                Node frozen = function.newNode(Op.FREEZE, node.arg(i).type(), node.location(), node.arg(i));
                function.entry().prepend(frozen);
                node.setArg(i, frozen);
            }
        }
        if (node.is(Op.SHUFFLEVECTOR)) {
            int[] mask = node.detail(Detail.Indices.class).values().clone();
            Arrays.setAll(mask, lane -> Math.max(0, mask[lane]));
            node.setDetail(new Detail.Indices(mask));
        }
    }

    private static boolean hasUndefined(Node value) {
        for (int i = 0; value.is(Op.AGGREGATE) && i < value.argCount(); i++) {
            if (hasUndefined(value.arg(i))) {
                return true;
            }
        }
        return value.is(Op.UNDEF);
    }
}
