package wavesmith.compiler.machine.linearize;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.analysis.DeadCode;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.uniformity.Joins;
import wavesmith.isa.Opcodes;

/**
 * Replaces the edges that lanes take with those that the wave takes. A block never runs without an active lane, so its
 * scalar instructions need no guard of their own.
 */
public final class Linearizer {
    private Linearizer() {}

    public static void run(Function function) {
        ControlFlow.analyse(function);
        boolean diverges = false;
        for (Block block : function.blocks()) {
            Node terminator = block.terminator();
            if (WaveGraph.parts(block)) {
                diverges = true;
            } else if (terminator.is(Op.BRANCH)) {
                boolean onScc = terminator.arg(0).bank() == Bank.SCC;
                terminator.setImmediate(onScc ? Opcodes.S_CBRANCH_SCC1 : Opcodes.S_CBRANCH_VCCNZ);
            }
        }
        if (diverges) {
            Joins.prepare(function);
            new Rewiring(function).run();
            mergeStraightLines(function);
            DeadCode.remove(function);
        }
        function.setStage(Function.Stage.LINEAR);
    }

    private static void mergeStraightLines(Function function) {
        List<Block> kept = new ArrayList<>();
        for (Block block : function.blocks()) {
            if (block.predecessors().size() != 1
                    || !block.predecessor(0).terminator().is(Op.JUMP)) {
                kept.add(block);
                continue;
            }
            Block into = block.predecessor(0);
            into.terminator().remove();
            for (Node node = block.first(); node != null; node = block.first()) {
                if (node.is(Op.PHI)) {
                    node.replaceWith(node.arg(0));
                } else {
                    into.append(node);
                }
            }
            into.successors().clear();
            into.takeSuccessorsOf(block);
        }
        function.blocks().clear();
        function.blocks().addAll(kept);
        function.controlFlowChanged();
    }
}
