package wavesmith.compiler.opt.flow;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Edges;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/**
 * Gives control flow the shape that later passes count on: no switch, no two edges between the same blocks, no cycle
 * with several entries, one preheader and one latch for each loop, and at most one return. A latch lies in no inner
 * loop, and so is its loop's last block.
 */
public final class NormalForm {
    /** The edges into a loop's header, by the position of the predecessor. */
    private record Entrance(Block header, boolean[] isBack, boolean hasInnerLatch) {}

    private NormalForm() {}

    /** Leaves the function analysed. */
    public static void run(Function function) {
        ControlFlow.analyse(function);
        List<Block> blocks = function.blocks();
        List<Block> returning = new ArrayList<>();
        for (int i = 0; i < blocks.size(); i++) {
            Block block = blocks.get(i);
            if (block.terminator().is(Op.SWITCH)) {
                SwitchLowering.lower(block);
            }
            if (block.terminator().is(Op.BRANCH) && block.successor(0) == block.successor(1)) {
                Edges.keepOnly(block, 0);
            } else if (block.terminator().is(Op.RETURN)) {
                returning.add(block);
            }
        }
        ControlFlow.analyse(function);
        returning.removeIf(block -> block.last() == null);
        if (returning.size() > 1) {
            mergeReturns(function, returning);
            ControlFlow.analyse(function);
        }
        if (!ControlFlow.isReducible(function)) {
            SingleEntry.run(function);
            ControlFlow.analyse(function);
        }
        shapeLoops(function);
        ControlFlow.analyse(function);
    }

    private static void mergeReturns(Function function, List<Block> returning) {
        Block exit = function.newBlock();
        Node model = returning.getFirst().terminator();
        Node[] results = new Node[model.argCount()];
        for (int i = 0; i < results.length; i++) {
            List<Node> values = new ArrayList<>();
            for (Block block : returning) {
                values.add(block.terminator().arg(i));
            }
            results[i] = Edges.join(exit, model.arg(i), values);
        }
        Node merged = function.newNode(Op.RETURN, Type.VOID, model.location(), results);
        merged.copyPayload(model);
        exit.append(merged);
        for (Block block : returning) {
            block.terminator().become(Op.JUMP);
            block.addSuccessor(exit);
        }
    }

    /** All edges are classified first, since the blocks that are added have no place in the analysis. */
    private static void shapeLoops(Function function) {
        List<Entrance> entrances = new ArrayList<>();
        for (Block block : function.blocks()) {
            Loop loop = block.loop();
            if (loop != null && loop.header() == block) {
                boolean[] isBack = new boolean[block.predecessors().size()];
                boolean hasInnerLatch = false;
                for (int i = 0; i < isBack.length; i++) {
                    isBack[i] = loop.contains(block.predecessor(i));
                    hasInnerLatch |= isBack[i] && block.predecessor(i).loop() != loop;
                }
                entrances.add(new Entrance(block, isBack, hasInnerLatch));
            }
        }
        for (Entrance entrance : entrances) {
            shapeLoop(entrance.header, entrance.isBack, entrance.hasInnerLatch);
        }
    }

    private static void shapeLoop(Block header, boolean[] isBack, boolean hasInnerLatch) {
        int latches = 0;
        boolean[] isEntering = new boolean[isBack.length];
        boolean comesFromBranch = false;
        for (int i = 0; i < isBack.length; i++) {
            latches += isBack[i] ? 1 : 0;
            isEntering[i] = !isBack[i];
            comesFromBranch |=
                    isEntering[i] && header.predecessor(i).successors().size() > 1;
        }
        boolean[] isLatch = isBack;
        if (comesFromBranch || isBack.length - latches > 1) {
            Edges.funnel(header, isEntering);
            isLatch = new boolean[latches + 1];
            Arrays.fill(isLatch, 0, latches, true);
        }
        if (latches > 1 || hasInnerLatch) {
            Edges.funnel(header, isLatch);
        }
    }
}
