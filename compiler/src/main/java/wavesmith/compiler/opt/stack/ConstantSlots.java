package wavesmith.compiler.opt.stack;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;

/** A front end copies a constant table, or a struct that is a kernel's argument, to the stack. If nothing writes the copy, the original will do. */
final class ConstantSlots {
    private ConstantSlots() {}

    /** Gives whether the slot is gone. */
    static boolean replace(StackSlot slot, Builder builder) {
        Node table = slot.transfers().size() == 1 ? tableCopied(slot) : null;
        if (table == null || slot.accesses().stream().anyMatch(use -> use.node().is(Op.STORE))) {
            return false;
        }
        Node copy = slot.transfers().getFirst().node();
        int space = table.type().addressSpace();
        int alignment = (int) Math.min(alignmentOf(table, copy), slot.alloca().immediate());
        for (StackSlot.Use use : slot.accesses()) {
            Node load = use.node();
            builder.before(load);
            load.setArg(0, stepLike(use, table, slot, builder));
            load.setDetail(Access.plain(
                            space,
                            use.bytes(),
                            Math.min(alignment, load.access().alignment()))
                    .with(table.is(Op.PARAM) ? Access.INVARIANT | Access.UNCLOBBERED : 0));
        }
        copy.remove();
        slot.remove();
        return true;
    }

    private static @Nullable Node tableCopied(StackSlot slot) {
        Node copy = slot.transfers().getFirst().node();
        Node source = copy.arg(1);
        while (source.is(Op.ADDRSPACECAST)) {
            source = source.arg(0);
        }
        boolean isConstant = source.is(Op.PARAM)
                ? source.type().addressSpace() == AddressSpace.CONSTANT
                        && source.block()
                                .function()
                                .parameters()
                                .get((int) source.immediate())
                                .is(Parameter.BY_REFERENCE)
                : source.is(Op.GLOBAL) && source.detail() instanceof Variable variable && variable.isConstant();
        return isConstant
                        && copy.arg(2).immediate() == slot.size()
                        && AddressSpace.isFlatAddressed(source.type().addressSpace())
                ? source
                : null;
    }

    private static int alignmentOf(Node table, Node copy) {
        return table.detail() instanceof Variable variable
                ? KnownBits.alignment(variable.alignment() | table.immediate())
                : Transfers.alignment(copy, 1);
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
