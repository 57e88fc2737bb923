package wavesmith.compiler.opt.stack;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;

/** A front end copies a function's constant table to the stack. If nothing writes the copy, the table itself will do. */
final class ConstantSlots {
    private ConstantSlots() {}

    /** Gives whether the slot is gone. */
    static boolean replace(StackSlot slot, Builder builder) {
        Node table = slot.transfers().size() == 1 ? tableCopied(slot) : null;
        if (table == null || slot.accesses().stream().anyMatch(use -> use.node().is(Op.STORE))) {
            return false;
        }
        Variable variable = table.detail(Variable.class);
        int space = variable.addressSpace();
        for (StackSlot.Use use : slot.accesses()) {
            Node load = use.node();
            builder.before(load);
            Node address = builder.function().global(Type.pointer(space), variable, table.immediate());
            load.setArg(0, stepLike(use, address, slot, builder));
            int alignment =
                    Math.min(load.access().alignment(), KnownBits.alignment(variable.alignment() | table.immediate()));
            load.setDetail(Access.plain(
                    space, use.bytes(), Math.min(alignment, (int) slot.alloca().immediate())));
        }
        slot.transfers().getFirst().node().remove();
        slot.remove();
        return true;
    }

    private static @Nullable Node tableCopied(StackSlot slot) {
        Node copy = slot.transfers().getFirst().node();
        Node source = copy.arg(1);
        while (source.is(Op.ADDRSPACECAST)) {
            source = source.arg(0);
        }
        return copy.arg(2).immediate() == slot.size()
                        && source.is(Op.GLOBAL)
                        && source.detail() instanceof Variable variable
                        && variable.isConstant()
                        && AddressSpace.isFlatAddressed(variable.addressSpace())
                ? source
                : null;
    }

    private static Node stepLike(StackSlot.Use use, Node start, StackSlot slot, Builder builder) {
        Node address = start;
        for (Node pointer = use.position().pointer(); pointer != slot.alloca(); pointer = pointer.arg(0)) {
            if (pointer.is(Op.PTRADD) && !pointer.arg(1).isConstant()) {
                Node step = pointer.arg(1);
                step = step.type().equals(Type.I64) ? step : builder.add(Op.SEXT, Type.I64, 0, step);
                address = builder.add(Op.PTRADD, start.type(), 0, address, step);
            }
        }
        return builder.add(Op.PTRADD, start.type(), 0, address, builder.i64(use.offset()));
    }
}
