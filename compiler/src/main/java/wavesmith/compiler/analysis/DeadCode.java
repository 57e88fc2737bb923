package wavesmith.compiler.analysis;

import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;

/** Removes the nodes that no effect depends on, cycles of phis included. */
public final class DeadCode {
    private DeadCode() {}

    public static void remove(Function function) {
        boolean[] live = new boolean[function.nodeCount()];
        Node[] work = new Node[function.nodeCount()];
        int pending = 0;
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (node.has(Flags.WRITES | Flags.PINNED)) {
                    live[node.id()] = true;
                    work[pending++] = node;
                }
            }
        }
        while (pending > 0) {
            Node node = work[--pending];
            for (int i = 0; i < node.argCount(); i++) {
                Node argument = node.arg(i);
                if (argument.isPlaced() && !live[argument.id()]) {
                    live[argument.id()] = true;
                    work[pending++] = argument;
                }
            }
        }
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (!live[node.id()]) {
                    node.remove();
                }
            }
        }
    }
}
