package wavesmith.compiler.object.emit;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.object.code.Marks;
import wavesmith.isa.Instruction;

/** Sorts a function's asynchronous copies to LDS into kinds, so that an access waits only for those that it may meet. */
final class LdsCopies {
    /** Empty if there are too many. */
    private final List<Access> kinds = new ArrayList<>();

    LdsCopies(Function function) {
        for (int i = 0;
                function.passesLdsToIntrinsics() && i < function.blocks().size();
                i++) {
            for (Node node = function.blocks().get(i).first(); node != null; node = node.next()) {
                if (node.detail() instanceof Access access
                        && access.is(Access.COPIES_TO_LDS)
                        && !kinds.contains(access)) {
                    kinds.add(access);
                }
                if (kinds.size() > Marks.MAX_COPY_KINDS) {
                    kinds.clear();
                    return;
                }
            }
        }
    }

    void mark(Node node, Instruction instruction) {
        if (kinds.isEmpty() || !(node.detail() instanceof Access access) || access.space() != AddressSpace.LDS) {
            return;
        }
        instruction.marks |= Marks.COPY_KINDS;
        instruction.tag = 0;
        for (int i = 0; i < kinds.size(); i++) {
            Access kind = kinds.get(i);
            if (access.is(Access.COPIES_TO_LDS) ? kind.equals(access) : Aliasing.mayAlias(kind, access)) {
                instruction.tag |= 1 << i;
            }
        }
    }
}
