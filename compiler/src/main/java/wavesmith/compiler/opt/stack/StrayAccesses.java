package wavesmith.compiler.opt.stack;

import wavesmith.compiler.analysis.Place;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Drops the loads and stores that lie wholly outside their stack slot. They cannot run, but unrolling makes them of turns that a
 * loop never takes, and their offsets would reach past the frame.
 */
public final class StrayAccesses {
    private StrayAccesses() {}

    public static void drop(Function function) {
        for (Block block : function.blocks()) {
            Node next;
            for (Node node = block.first(); node != null; node = next) {
                next = node.next();
                if (node.is(Op.STORE) && isStray(node)) {
                    node.remove();
                } else if (node.is(Op.LOAD) && isStray(node)) {
                    node.replaceWith(function.undef(node.type()));
                }
            }
        }
    }

    private static boolean isStray(Node access) {
        Place place = Place.of(access.arg(0));
        if (!place.base().isStaticAlloca()) {
            return false;
        }
        // Addresses on the stack have 32 bits.
        long offset = (int) place.offset();
        return offset >= place.base().arg(0).immediate()
                || (offset < 0 && offset + access.access().bytes() <= 0);
    }
}
