package wavesmith.compiler.analysis;

import java.util.BitSet;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variables;

/** The objects in global memory that a function of source code may write. */
final class WrittenObjects {
    private final Origins origins;
    private final BitSet written = new BitSet();
    private boolean writesAnyObject;

    WrittenObjects(Function function, Origins origins) {
        this.origins = origins;
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null && !writesAnyObject; node = node.next()) {
                if (node.has(Flags.WRITES) && !(node.detail() instanceof Variables.Cell)) {
                    noteWrite(node);
                }
            }
        }
    }

    /** Takes a positive {@link Access#object()}. */
    boolean mayInclude(int object) {
        return writesAnyObject || written.get(object);
    }

    /** A barrier writes nothing itself, and all threads run this code. */
    private void noteWrite(Node node) {
        if (node.is(Op.CALL) || node.is(Op.INLINE_ASM)) {
            writesAnyObject = true;
        } else if (node.detail() instanceof Access || Aliasing.isTransfer(node)) {
            if (node.argCount() > 0) {
                noteWriteThrough(node.arg(0));
            }
        } else {
            writesAnyObject |=
                    node.intrinsic().contains("buffer") || node.intrinsic().contains("image");
            for (int i = 0; i < node.argCount(); i++) {
                noteWriteThrough(node.arg(i));
            }
        }
    }

    private void noteWriteThrough(Node pointer) {
        Type type = pointer.type().scalar();
        if (type.isPointer() && AddressSpace.overlap(type.addressSpace(), AddressSpace.GLOBAL)) {
            int object = origins.objectAt(origins.rootOf(pointer));
            writesAnyObject |= object == Access.ANY_OBJECT;
            written.set(Math.max(0, object));
        }
    }
}
