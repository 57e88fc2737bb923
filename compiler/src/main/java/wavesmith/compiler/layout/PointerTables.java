package wavesmith.compiler.layout;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.analysis.Footprint;
import wavesmith.compiler.analysis.Origins;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Tells which of a kernel's loads read memory that its arguments lead to, and that is still as the launch found it. */
final class PointerTables {
    private static final int MAX_WRITES = 64;

    private final BitSet untouched = new BitSet();

    PointerTables(Function function) {
        ControlFlow.analyse(function);
        Aliasing aliasing = new Aliasing(function);
        Origins origins = new Origins(function);
        List<Footprint> writes = new ArrayList<>();
        // Those of a loop nest wait for its end, since its later writes come before them too.
        List<Footprint> loads = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null && writes.size() <= MAX_WRITES; node = node.next()) {
                if (block.loop() == null) {
                    settle(loads, writes);
                }
                Footprint written = aliasing.writtenBy(node);
                if (written != null) {
                    writes.add(written);
                } else if (node.type().isPointer()
                        && Aliasing.isPlain(node)
                        && isArgument(origins.rootOf(node.arg(0)))) {
                    loads.add(aliasing.footprintOf(node));
                }
            }
        }
    }

    private static boolean isArgument(Node root) {
        return root.is(Op.PARAM) || (root.is(Op.LOAD) && root.access().space() == AddressSpace.CONSTANT);
    }

    private void settle(List<Footprint> loads, List<Footprint> writes) {
        for (Footprint load : loads) {
            untouched.set(load.node().id(), !Aliasing.mayOverlapAny(writes, load));
        }
        loads.clear();
    }

    boolean isUntouched(Node load) {
        return untouched.get(load.id());
    }
}
