package wavesmith.compiler.ir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Changes to the control flow graph that keep phis in step. */
public final class Edges {
    private Edges() {}

    public static List<Node> phis(Block block) {
        List<Node> phis = new ArrayList<>();
        for (Node node = block.first(); node != null && node.is(Op.PHI); node = node.next()) {
            phis.add(node);
        }
        return phis;
    }

    /** What each phi of a block takes from a predecessor. */
    public static List<Node> incoming(Block block, Block predecessor) {
        List<Node> values = phis(block);
        if (!values.isEmpty()) {
            int position = block.edgeFrom(predecessor);
            for (int i = 0; i < values.size(); i++) {
                values.set(i, values.get(i).arg(position));
            }
        }
        return values;
    }

    /** Gives the phis of a block their values for all the edges that it has newly gained. */
    public static void extendPhis(Block block, List<Node> values) {
        Node phi = block.first();
        for (int i = 0; phi != null && i < values.size(); i++, phi = phi.next()) {
            Node[] arguments = new Node[block.predecessors().size()];
            for (int edge = 0; edge < arguments.length; edge++) {
                arguments[edge] = edge < phi.argCount() ? phi.arg(edge) : values.get(i);
            }
            phi.setArgs(arguments);
        }
    }

    /** Removes this end of all the edges from a source at once. The caller removes the other. */
    public static void forget(Block block, Block source) {
        List<Block> predecessors = block.predecessors();
        for (Node phi : phis(block)) {
            List<Node> kept = new ArrayList<>();
            for (int edge = 0; edge < predecessors.size(); edge++) {
                if (predecessors.get(edge) != source) {
                    kept.add(phi.arg(edge));
                }
            }
            phi.setArgs(kept.toArray(new Node[0]));
        }
        predecessors.removeAll(List.of(source));
    }

    /** Turns a branch into a jump to one of its successors. */
    public static void keepOnly(Block block, int successor) {
        for (int i = block.successors().size() - 1; i >= 0; i--) {
            if (i != successor) {
                block.removeSuccessor(i);
            }
        }
        block.terminator().become(Op.JUMP);
        block.terminator().setFlags(Op.JUMP.effects());
    }

    /** Sends the edges from the chosen predecessors, given by position, through one new block. */
    public static Block funnel(Block target, boolean[] chosen) {
        Function function = target.function();
        Block middle = function.newBlock();
        for (Node phi : phis(target)) {
            List<Node> kept = new ArrayList<>();
            List<Node> moved = new ArrayList<>();
            for (int i = 0; i < chosen.length; i++) {
                (chosen[i] ? moved : kept).add(phi.arg(i));
            }
            kept.add(join(middle, phi, moved));
            phi.setArgs(kept.toArray(new Node[0]));
        }
        List<Block> sources = List.copyOf(target.predecessors());
        target.predecessors().clear();
        for (int i = 0; i < chosen.length; i++) {
            Block source = sources.get(i);
            (chosen[i] ? middle : target).predecessors().add(source);
            if (chosen[i]) {
                source.successors().set(source.successors().indexOf(target), middle);
            }
        }
        middle.append(function.newNode(Op.JUMP, Type.VOID, target.terminator().location()));
        middle.addSuccessor(target);
        return middle;
    }

    /** The value that stands for one from each predecessor, with the type, bank and divergence of a model. */
    public static Node join(Block block, Node model, List<Node> values) {
        boolean isSame = true;
        for (Node value : values) {
            isSame &= value == values.getFirst();
        }
        if (isSame) {
            return values.getFirst();
        }
        Node phi = block.function().newNode(Op.PHI, model.type(), model.location(), values.toArray(new Node[0]));
        phi.setBank(model.bank());
        if (model.is(Op.PHI)) {
            phi.setFlags(model.flags());
        }
        block.prepend(phi);
        return phi;
    }

    /** Replaces the phis that have only one value with it. */
    public static void dropTrivialPhis(Block block) {
        for (Node phi = block.first(); phi != null && phi.is(Op.PHI); phi = phi.next()) {
            Node only = onlyValue(phi);
            if (only != null) {
                phi.replaceWith(only);
            }
        }
    }

    private static @Nullable Node onlyValue(Node phi) {
        Node only = null;
        for (int i = 0; i < phi.argCount(); i++) {
            Node value = phi.arg(i);
            if (value != phi && value != only) {
                if (only != null) {
                    return null;
                }
                only = value;
            }
        }
        return only;
    }
}
