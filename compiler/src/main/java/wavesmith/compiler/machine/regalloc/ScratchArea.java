package wavesmith.compiler.machine.regalloc;

import wavesmith.compiler.abi.Convention;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;

/** Cells for vector values: spare AGPRs first, and then the stack frame. */
final class ScratchArea implements SpillArea {
    private static final int[] STORES = {
        Opcodes.SCRATCH_STORE_B32, Opcodes.SCRATCH_STORE_B64, Opcodes.SCRATCH_STORE_B96, Opcodes.SCRATCH_STORE_B128
    };
    private static final int[] LOADS = {
        Opcodes.SCRATCH_LOAD_B32, Opcodes.SCRATCH_LOAD_B64, Opcodes.SCRATCH_LOAD_B96, Opcodes.SCRATCH_LOAD_B128
    };

    private final Function function;
    private final int firstAgpr;
    private final int agprs;
    private final int frameOffset;

    ScratchArea(Function function, int cells, int firstAgpr, int agprs) {
        this.function = function;
        this.firstAgpr = firstAgpr;
        this.agprs = agprs;
        this.frameOffset = cells > agprs ? function.frame().allocate(4 * (cells - agprs), 4) : 0;
    }

    @Override
    public void store(PhysicalBuilder builder, int cell, int registers) {
        transfer(builder, registers, cell, true);
    }

    @Override
    public void load(PhysicalBuilder builder, int registers, int cell) {
        transfer(builder, registers, cell, false);
    }

    private void transfer(PhysicalBuilder builder, int registers, int firstCell, boolean stores) {
        int done = 0;
        while (done < Operand.width(registers)) {
            int cell = firstCell + done;
            int width = cell < agprs || needsVgpr(builder, registers) || usesBuffer()
                    ? 1
                    : Math.min(Operand.width(registers) - done, LOADS.length);
            if ((Operand.number(registers) + done) % function.target().tupleAlignment(Operand.VGPR, width) != 0) {
                width = 1;
            }
            int part = Operand.part(registers, done, width);
            if (cell < agprs) {
                int agpr = Operand.agpr(firstAgpr + cell, 1);
                builder.move(stores ? agpr : part, builder.register(stores ? part : agpr));
            } else {
                access(builder, part, frameOffset + 4 * (cell - agprs), stores);
            }
            done += width;
        }
    }

    private static boolean needsVgpr(PhysicalBuilder builder, int registers) {
        return Operand.isAgpr(registers) && !builder.hasUnifiedFile();
    }

    private void access(PhysicalBuilder builder, int registers, int offset, boolean stores) {
        int near = offset & function.target().maxOffset(function.target().stackFormat());
        Node base = base(builder, offset - near);
        int width = Operand.width(registers);
        Node access;
        if (usesBuffer()) {
            access = bufferAccess(builder, registers, base, stores);
        } else if (stores) {
            Node data = builder.register(registers);
            data = needsVgpr(builder, registers) ? builder.copy(Bank.VECTOR, data) : data;
            access = builder.machine(STORES[width - 1], Type.VOID, builder.none(), base, data);
        } else if (needsVgpr(builder, registers)) {
            access = builder.machine(LOADS[0], builder.none(), base);
            access.setBank(Bank.VECTOR);
            builder.move(registers, access);
        } else {
            access = builder.write(LOADS[width - 1], registers, builder.none(), base);
        }
        access.setImmediate(near);
        access.setDetail(Access.plain(AddressSpace.PRIVATE, 4 * width, 4));
        access.addFlags(Flags.PINNED);
    }

    private boolean usesBuffer() {
        return function.target().stackFormat() == Format.MUBUF;
    }

    /** The scalar offset counts the bytes of a whole wave. */
    private Node bufferAccess(PhysicalBuilder builder, int register, Node base, boolean stores) {
        Node resource = builder.register(Convention.STACK_RESOURCE);
        Node scaled = builder.i32(0);
        if (!base.is(Op.NONE)) {
            scaled = builder.machine(
                    Opcodes.S_MUL_I32, base, builder.i32(function.target().waveSize()));
            scaled.setBank(Bank.SCALAR);
        }
        return stores
                ? builder.machine(
                        Opcodes.BUFFER_STORE_B32,
                        Type.VOID,
                        builder.none(),
                        resource,
                        scaled,
                        builder.register(register))
                : builder.write(Opcodes.BUFFER_LOAD_B32, register, builder.none(), resource, scaled);
    }

    /** Vector moves never stand where SCC is live, and the scalar round that follows finds the address a register. */
    private Node base(PhysicalBuilder builder, int offset) {
        if (function.isKernel()) {
            boolean needsNone =
                    offset == 0 && (usesBuffer() || function.target().has(Feature.SCRATCH_OFFSET_ONLY));
            return needsNone ? builder.none() : builder.copy(Bank.SCALAR, builder.i32(offset));
        }
        Node frame = builder.register(Convention.frameBase(function));
        if (offset == 0) {
            return frame;
        }
        Node sum = builder.machine(Opcodes.S_ADD_I32, frame, builder.i32(offset));
        sum.setBank(Bank.SCALAR);
        return sum;
    }
}
