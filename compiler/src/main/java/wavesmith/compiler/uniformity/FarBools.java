package wavesmith.compiler.uniformity;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/**
 * Lets bools travel as integers where too many would be under way at once. A bool that waiting lanes hold is a mask, which
 * the wave carries through every block that it runs meanwhile, so time and code would grow with the bools times the
 * blocks. A VGPR costs nothing while its lanes wait.
 */
final class FarBools {
    /** Both the masks that may pass one block, and the blocks that a mask may pass in a crowd. */
    private static final int MOST = 32;

    /** A use of a bool after its divergent loop. */
    private record Use(Node user, int position) {}

    private final Function function;
    private final Builder builder;
    private final BitSet divergentHeaders = new BitSet();
    private final BitSet counted = new BitSet();

    /** By block index: how many more masks are under way there than in the block before. */
    private final int[] changes;

    private final List<Node> phis = new ArrayList<>();
    private final List<Use> uses = new ArrayList<>();
    private final Map<Node, Node> integers = new HashMap<>();

    private FarBools(Function function, Uniformity uniformity) {
        this.function = function;
        this.builder = new Builder(function);
        this.changes = new int[function.blocks().size()];
        uniformity
                .divergentLoops()
                .forEach(loop -> divergentHeaders.set(loop.header().index()));
    }

    /** Tells whether it changed anything. */
    static boolean run(Function function, Uniformity uniformity) {
        if (function.blocks().size() <= 2 * MOST) {
            return false;
        }
        FarBools bools = new FarBools(function, uniformity);
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (node.isDivergent()) {
                    bools.survey(node);
                }
            }
        }
        if (!bools.isCrowded()) {
            return false;
        }
        bools.uses.forEach(bools::widen);
        bools.phis.forEach(bools::widen);
        return true;
    }

    private void survey(Node node) {
        boolean isFar = false;
        for (int i = 0; i < node.argCount(); i++) {
            Node value = node.arg(i);
            if (value.type().isBool() && value.isPlaced() && travels(value, headerLeft(value, node), node)) {
                isFar = true;
                if (!node.is(Op.PHI)) {
                    uses.add(new Use(node, i));
                }
            }
        }
        Block dominator = node.is(Op.PHI) && node.type().isBool() ? node.block().dominator() : null;
        if (dominator != null && (travels(node, dominator.index(), node) || isFar)) {
            phis.add(node);
        }
    }

    /** The header of the outermost divergent loop that a value leaves for a user; if there is none, the user's block. */
    private int headerLeft(Node value, Node user) {
        int header = user.block().index();
        for (Loop loop = value.block().loop(); loop != null && !loop.contains(user.block()); loop = loop.parent()) {
            header = divergentHeaders.get(loop.header().index()) ? loop.header().index() : header;
        }
        return header;
    }

    /** Tells whether the way from a block to a user is long, and if so counts the mask along it. */
    private boolean travels(Node mask, int start, Node user) {
        int end = user.block().index();
        if (end - start > MOST && !counted.get(mask.id())) {
            counted.set(mask.id());
            changes[start]++;
            changes[end]--;
        }
        return end - start > MOST;
    }

    private boolean isCrowded() {
        int underWay = 0;
        for (int i = 0; i < changes.length && underWay <= MOST; i++) {
            underWay += changes[i];
        }
        return underWay > MOST;
    }

    private void widen(Use use) {
        Node integer = integer(use.user().arg(use.position()));
        builder.before(use.user());
        use.user().setArg(use.position(), test(integer));
    }

    private void widen(Node phi) {
        Node[] values = new Node[phi.argCount()];
        for (int i = 0; i < values.length; i++) {
            values[i] = integer(phi.arg(i));
        }
        Node wide = builder.phi(phi.block(), Type.I32, values);
        builder.after(phi);
        Node bool = test(wide);
        integers.put(bool, wide);
        phi.replaceWith(bool);
    }

    private Node integer(Node bool) {
        if (bool.isConstant() || bool.is(Op.UNDEF)) {
            return bool.isConstant() ? builder.i32(bool.isConstant(0) ? 0 : 1) : function.undef(Type.I32);
        }
        return integers.computeIfAbsent(bool, _ -> {
            builder.after(bool);
            return builder.op(Op.SELECT32, bool, builder.i32(1), builder.i32(0));
        });
    }

    private Node test(Node integer) {
        return builder.compare(Op.ICMP32, Predicate.NE, integer, builder.i32(0));
    }
}
