package wavesmith.compiler.opt.inline;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * A direct call.
 *
 * @param isRepeated whether it is in a loop
 */
record CallSite(Node call, Function callee, boolean isRepeated) {
    /** In the order in which they stand. */
    static List<CallSite> allIn(Function function) {
        List<CallSite> sites = new ArrayList<>();
        int left = function.find(Op.CALL).size();
        if (left > 0) {
            ControlFlow.analyse(function);
        }
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null && left > 0; node = node.next()) {
                if (node.is(Op.CALL)) {
                    left--;
                    if (node.arg(0).is(Op.GLOBAL)
                            && node.arg(0).immediate() == 0
                            && node.arg(0).detail() instanceof Function callee) {
                        sites.add(new CallSite(node, callee, block.loop() != null));
                    }
                }
            }
        }
        return sites;
    }
}
