package wavesmith.compiler.opt.stack;

import wavesmith.compiler.analysis.Addresses;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Frame;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Keeps the sized loads and stores at constant addresses inside the frame. Unrolling makes others of turns that a loop never
 * takes. Those that lie wholly outside go. One that was merged with a neighbour inside makes the frame grow.
 */
public final class StrayAccesses {
    private StrayAccesses() {}

    /** Whether any went. */
    public static boolean drop(Function function) {
        Frame frame = function.frame();
        if (frame.size() == 0) {
            return false;
        }
        boolean hasDropped = false;
        long reach = frame.size();
        for (Block block : function.blocks()) {
            Node next;
            for (Node node = block.first(); node != null; node = next) {
                next = node.next();
                if ((node.is(Op.LOAD) || node.is(Op.STORE))
                        && Addresses.baseOf(node.arg(0)).is(Op.FRAME)) {
                    // Addresses on the stack have 32 bits.
                    long start = (int) (Addresses.baseOf(node.arg(0)).immediate() + Addresses.offsetOf(node.arg(0)));
                    long end = start + node.access().bytes();
                    if (start >= frame.size() || end <= 0) {
                        drop(node, function);
                        hasDropped = true;
                    } else {
                        reach = Math.max(reach, end);
                    }
                }
            }
        }
        frame.allocate((int) reach - frame.size(), 1);
        return hasDropped;
    }

    private static void drop(Node access, Function function) {
        if (access.is(Op.LOAD)) {
            access.replaceWith(function.undef(access.type()));
        } else {
            access.remove();
        }
    }
}
