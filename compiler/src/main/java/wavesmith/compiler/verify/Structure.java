package wavesmith.compiler.verify;

import static wavesmith.compiler.verify.Verifier.require;

import java.util.Collections;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Checks the links between blocks and nodes: edges, the order in a block, ids and use counts. */
final class Structure {
    private final Function function;
    private final boolean[] isListed;
    private final @Nullable Node[] nodes;
    private final int[] uses;

    private Structure(Function function) {
        this.function = function;
        this.isListed = new boolean[function.blockCount()];
        this.nodes = new Node[function.nodeCount()];
        this.uses = new int[function.nodeCount()];
    }

    static void check(Function function) {
        Structure structure = new Structure(function);
        require(function.entry().predecessors().isEmpty(), function.entry(), "the entry has a predecessor");
        for (Block block : function.blocks()) {
            require(!structure.isListed[block.id()], block, "a block is listed twice");
            structure.isListed[block.id()] = true;
        }
        for (Block block : function.blocks()) {
            structure.checkEdges(block);
            structure.checkNodes(block);
        }
        for (Node node : structure.nodes) {
            if (node != null && node.isPlaced()) {
                require(node.uses() == structure.uses[node.id()], node, "the count of uses is wrong");
            }
        }
    }

    private void checkEdges(Block block) {
        for (Block successor : block.successors()) {
            int edges = Collections.frequency(block.successors(), successor);
            require(isListed[successor.id()], block, "a successor is not in the function");
            require(edges == Collections.frequency(successor.predecessors(), block), block, "an edge has only one end");
            require(edges == 1 || function.stage() == Function.Stage.SOURCE, block, "two edges join the same blocks");
        }
        for (Block predecessor : block.predecessors()) {
            require(isListed[predecessor.id()], block, "a predecessor is not in the function");
            require(predecessor.successors().contains(block), block, "an edge has only one end");
        }
    }

    private void checkNodes(Block block) {
        Node last = block.last();
        require(last != null && last.op().isTerminator(), block, "a block does not end with a terminator");
        Node previous = null;
        for (Node node = block.first(); node != null; node = node.next()) {
            require(
                    node.isPlaced() && node.block() == block && node.previous() == previous,
                    node,
                    "the links are broken");
            require(!node.op().isFloating(), node, "a floating node is in a block");
            note(node);
            for (int i = 0; i < node.argCount(); i++) {
                Node argument = node.arg(i);
                require(argument.isPlaced() || argument.op().isFloating(), node, "an argument was removed");
                require(!argument.isPlaced() || isInFunction(argument), node, "an argument is not in the function");
                note(argument);
                uses[argument.id()]++;
            }
            checkPosition(node, previous);
            previous = node;
        }
    }

    private boolean isInFunction(Node node) {
        return node.block().function() == function && isListed[node.block().id()];
    }

    private void note(Node node) {
        require(
                node.id() < nodes.length && (nodes[node.id()] == null || nodes[node.id()] == node),
                node,
                "the id is not unique");
        nodes[node.id()] = node;
    }

    private static void checkPosition(Node node, @Nullable Node previous) {
        Block block = node.block();
        if (node.is(Op.PHI)) {
            require(previous == null || previous.is(Op.PHI), node, "a phi follows another kind of node");
            require(
                    node.argCount() == block.predecessors().size(),
                    node,
                    "a phi lacks one argument for each predecessor");
        } else if (node.is(Op.RESULT)) {
            boolean follows = previous != null
                    && node.argCount() == 1
                    && node.arg(0) == (previous.is(Op.RESULT) ? previous.arg(0) : previous);
            require(follows, node, "a result does not directly follow its node");
        } else if (node.is(Op.ENTRY)) {
            require(previous == null && block == block.function().entry(), node, "the entry node is not the first");
        } else if (node.op().isTerminator()) {
            require(node == block.last(), node, "a terminator is in the middle of a block");
            require(block.successors().size() == successorCount(node), node, "the number of successors is wrong");
        }
    }

    private static int successorCount(Node terminator) {
        return switch (terminator.op()) {
            case JUMP -> 1;
            case BRANCH -> 2;
            case SWITCH -> terminator.detail(Detail.Cases.class).values().length + 1;
            default -> 0;
        };
    }
}
