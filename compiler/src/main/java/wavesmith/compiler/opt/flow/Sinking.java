package wavesmith.compiler.opt.flow;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Moves arithmetic down to the latest block of its loop that comes before all its users, so that other paths skip it
 * and its result holds no register on the way. This is the late schedule of Click, "Global Code Motion, Global Value
 * Numbering". A load from LDS goes too, if no write lies between.
 */
public final class Sinking {
    /** How far up the dominator tree to look before leaving a node where it is. */
    private static final int MAX_STEPS = 64;

    /** For each node, a block that dominates the uses seen so far. */
    private final @Nullable Block[] needed;

    /** For each block, the node last moved to its start. */
    private final @Nullable Node[] fronts;

    /** The index of the first block in which something that was visited writes or orders memory. */
    private int firstWriter = Integer.MAX_VALUE;

    private Sinking(Function function) {
        fronts = new Node[function.blocks().size()];
        needed = new Block[function.nodeCount()];
    }

    public static void run(Function function) {
        List<Block> blocks = function.blocks();
        if (blocks.size() == 1) {
            return;
        }
        ControlFlow.analyse(function);
        Sinking sinking = new Sinking(function);
        for (Block block : blocks) {
            for (Node phi = block.first(); phi != null && phi.is(Op.PHI); phi = phi.next()) {
                for (int i = 0; i < phi.argCount(); i++) {
                    if (phi.arg(i).isPlaced()) {
                        sinking.need(phi.arg(i), block.predecessor(i));
                    }
                }
            }
        }
        for (int i = blocks.size() - 1; i >= 0; i--) {
            Node node = blocks.get(i).last();

            while (node != null && !node.is(Op.PHI)) {
                Node previous = node.previous();
                sinking.visit(node);
                if (node.has(Flags.WRITES | Flags.PINNED) && !node.op().isTerminator()) {
                    sinking.firstWriter = i;
                }
                node = previous;
            }
        }
    }

    private void visit(Node node) {
        Block place = needed[node.id()];
        if (place != null && place != node.block() && (isMovable(node) || canLoadIn(place, node))) {
            for (int steps = 0; place != null && place.loop() != node.block().loop(); steps++) {
                place = steps == MAX_STEPS ? null : place.dominator();
            }
            if (place != null && place != node.block()) {
                Node front = fronts[place.index()];
                place.insertBefore(front != null ? front : place.afterPhis(), node);
                fronts[place.index()] = node;
            }
        }
        // An instruction that works across lanes may read those that the branches on the way have switched off.
        boolean holdsArguments = node.has(Flags.CONVERGENT) && !node.is(Op.CALL);
        for (int i = 0; i < node.argCount(); i++) {
            Node argument = node.arg(i);
            if (argument.isPlaced()) {
                need(argument, holdsArguments ? argument.block() : node.block());
            }
        }
    }

    /** LDS answers soon, so a load gains little by starting before the branch to its users. */
    private boolean canLoadIn(Block arm, Node node) {
        return node.is(Op.LOAD)
                && Aliasing.isPlain(node)
                && node.access().space() == AddressSpace.LDS
                && arm.predecessors().size() == 1
                && arm.index() <= firstWriter;
    }

    private static boolean isMovable(Node node) {
        // The reader puts constant expressions at the entry, and with them the address of every symbol that they name.
        boolean isComputed = node.op().hasSignature() || node.argCount() > 0 || node.is(Op.ADDRESS);
        if (node.has(Flags.EFFECTS) || !isComputed || node.is(Op.RESULT)) {
            return false;
        }
        for (int i = 0; i < node.argCount(); i++) {
            if (node.arg(i).is(Op.REGISTER)) {
                return false;
            }
        }
        return !node.is(Op.INLINE_ASM);
    }

    private void need(Node value, Block user) {
        if (user == value.block()) {
            needed[value.id()] = user;
            return;
        }
        Block other = needed[value.id()];
        if (other == value.block()) {
            return;
        }
        Block common = user;
        for (int steps = 0; other != null && !common.dominates(other); steps++) {
            Block above = common.dominator();
            common = steps == MAX_STEPS || above == null ? value.block() : above;
        }
        needed[value.id()] = common;
    }
}
