package wavesmith.compiler.opt.flow;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.analysis.Invariance;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Edges;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/**
 * Does once after a join what every path does just before it: widening a bool, as C does to keep one in a variable, or storing
 * to one address. The arms get shorter, and often short enough to become selects.
 */
public final class TailMerging {
    private static final int MAX_DEPTH = 6;

    private final Builder builder;

    private TailMerging(Function function) {
        builder = new Builder(function);
    }

    /** Control flow must be analysed, and is not changed. */
    public static void run(Function function) {
        TailMerging merging = new TailMerging(function);
        for (Block join : function.blocks()) {
            if (join.predecessors().size() < 2 || join.isLoopHeader()) {
                continue;
            }
            for (Node phi = join.first(); phi != null && phi.is(Op.PHI); phi = phi.next()) {
                merging.mergeExtensions(phi);
            }
            boolean goesOn = join.predecessors().size() == 2;
            while (goesOn) {
                goesOn = merging.mergeStores(join);
            }
        }
    }

    private void mergeExtensions(Node phi) {
        boolean hasBool = false;
        for (int i = 0; i < phi.argCount(); i++) {
            Node value = phi.arg(i);
            boolean isBool = value.is(Op.ZEXT) && value.arg(0).type().isBool();
            if (!isBool && !(value.isConstant() && value.immediate() >>> 1 == 0)) {
                return;
            }
            hasBool |= isBool;
        }
        if (hasBool) {
            Node[] bools = phi.args();
            Arrays.setAll(bools, i -> bools[i].isConstant() ? builder.bool(bools[i].isConstant(1)) : bools[i].arg(0));
            builder.after(phi);
            phi.replaceWith(builder.add(Op.ZEXT, phi.type(), 0, builder.phi(phi.block(), Type.I1, bools)));
        }
    }

    private boolean mergeStores(Block join) {
        Node first = lastStore(join.predecessor(0), join);
        Node second = first == null ? null : lastStore(join.predecessor(1), join);
        if (first == null
                || second == null
                || !first.access().equals(second.access())
                || !first.arg(1).type().equals(second.arg(1).type())
                || !areAlike(first.arg(0), second.arg(0), MAX_DEPTH)) {
            return false;
        }
        lift(first.arg(0), Objects.requireNonNull(join.dominator()));
        first.setArg(1, Edges.join(join, first.arg(1), List.of(first.arg(1), second.arg(1))));
        join.insertBefore(join.afterPhis(), first);
        second.remove();
        return true;
    }

    /** The last effect of a block that only leads to the join, if that is a plain store. */
    private static @Nullable Node lastStore(Block block, Block join) {
        if (block.successors().size() != 1 || block.loop() != join.loop()) {
            return null;
        }
        Node node = block.terminator().previous();
        for (int i = 0; i < MAX_DEPTH && node != null && !node.has(Flags.EFFECTS); i++) {
            node = node.previous();
        }
        return node != null && node.is(Op.STORE) && Aliasing.isPlain(node) ? node : null;
    }

    /** Whether two values are computed in the same way from the same ones. */
    static boolean areAlike(Node a, Node b, int depth) {
        if (a == b) {
            return true;
        }
        boolean areAlike = depth > 0
                && a.isPlaced()
                && !a.has(Flags.EFFECTS)
                && Invariance.isPure(a)
                && a.samePayload(b)
                && a.flags() == b.flags()
                && a.argCount() == b.argCount();
        for (int i = 0; areAlike && i < a.argCount(); i++) {
            areAlike = areAlike(a.arg(i), b.arg(i), depth - 1);
        }
        return areAlike;
    }

    /** Moves a value that both arms compute to before their fork. */
    static void lift(Node value, Block fork) {
        if (value.isPlaced() && !value.block().dominates(fork)) {
            for (int i = 0; i < value.argCount(); i++) {
                lift(value.arg(i), fork);
            }
            fork.insertBefore(fork.terminator(), value);
        }
    }
}
