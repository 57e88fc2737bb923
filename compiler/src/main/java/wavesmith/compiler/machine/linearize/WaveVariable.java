package wavesmith.compiler.machine.linearize;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * A scalar or whole-wave value that is assigned in several blocks of the wave's graph, and is put into SSA form by one sweep over a range of
 * blocks that its first block dominates.
 */
final class WaveVariable {
    private record Assignment(Block block, UnaryOperator<Node> update) {}

    private final Function function;
    private final Node initial;
    private final Bank bank;
    private final int start;
    private final List<Assignment> assignments = new ArrayList<>();
    private Node[] atEnd = {};

    /** The variable has its initial value each time that the wave enters the block. */
    WaveVariable(Block start, Node initial, Bank bank) {
        this.bank = bank;
        this.function = start.function();
        this.initial = initial;
        this.start = start.index();
    }

    /** The update builds, in the block, the new value from the old one. */
    void assign(Block block, UnaryOperator<Node> update) {
        assignments.add(new Assignment(block, update));
    }

    /** Builds the updates and phis up to a block, and gives the value at that block's end. */
    Node resolve(Block last) {
        assignments.sort((a, b) -> a.block().index() - b.block().index());
        atEnd = new Node[endOfLoops(last.index()) + 1 - start];
        List<Node> loopPhis = new ArrayList<>();
        int next = 0;
        for (int index = start; index < start + atEnd.length; index++) {
            Block block = function.blocks().get(index);
            int nextAssigned =
                    next < assignments.size() ? assignments.get(next).block().index() : WaveGraph.NOWHERE;
            Node value = index == start ? initial : atStart(block, nextAssigned, loopPhis);
            while (next < assignments.size() && assignments.get(next).block() == block) {
                value = assignments.get(next++).update().apply(value);
            }
            atEnd[index - start] = value;
        }
        for (Node phi : loopPhis) {
            phi.setArgs(incoming(phi.block()));
        }
        return atEndOf(last);
    }

    /** After {@link #resolve}: the value at the end of a block up to the last one. */
    Node atEndOf(Block block) {
        return block.index() < start ? initial : atEnd[block.index() - start];
    }

    /** The range must not end inside a loop that starts in it and assigns the variable. */
    private int endOfLoops(int last) {
        int end = last;
        for (int index = start + 1; index <= end; index++) {
            end = Math.max(end, lastPredecessor(function.blocks().get(index)));
        }
        return end;
    }

    private static int lastPredecessor(Block block) {
        int last = 0;
        for (Block predecessor : block.predecessors()) {
            last = Math.max(last, predecessor.index());
        }
        return last;
    }

    private Node atStart(Block block, int nextAssigned, List<Node> loopPhis) {
        if (nextAssigned <= lastPredecessor(block)) {
            loopPhis.add(phi(block));
            return loopPhis.getLast();
        }
        Node common = null;
        for (Block predecessor : block.predecessors()) {
            if (predecessor.index() < block.index()) {
                if (common != null && common != atEndOf(predecessor)) {
                    return phi(block, incoming(block));
                }
                common = atEndOf(predecessor);
            }
        }
        return common == null ? initial : common;
    }

    private Node[] incoming(Block block) {
        Node[] values = new Node[block.predecessors().size()];
        Arrays.setAll(values, i -> atEndOf(block.predecessor(i)));
        return values;
    }

    private Node phi(Block block, Node... values) {
        Node phi = function.newNode(Op.PHI, initial.type(), block.terminator().location(), values);
        phi.setBank(bank);
        block.prepend(phi);
        return phi;
    }
}
