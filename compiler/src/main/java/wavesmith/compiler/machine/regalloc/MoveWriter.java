package wavesmith.compiler.machine.regalloc;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.InlineConstants;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.SlotType;

/** Turns a {@link MoveList} into machine nodes, and joins neighbours into wider instructions. None writes SCC. */
final class MoveWriter {
    /** The widest tuple that an operand can name. */
    private static final int LONGEST_RUN = 32;

    private final Function function;
    private final RegisterFile file;
    private final BankValues values;
    private final SpillSlots slots;
    private final SpillArea area;
    private final @Nullable SpillWitness witness;
    private final PhysicalBuilder builder;
    private final boolean movesPairs;
    private final int firstOwnId;
    private @Nullable Node position;

    // The run of moves that is not written yet.
    private int runTo;
    private int runFrom;
    private int runLastFrom;
    private int runLength;

    MoveWriter(AssignmentState state, SpillArea area, @Nullable SpillWitness witness) {
        this.witness = witness;
        this.function = state.steps.function;
        this.file = state.file;
        this.values = state.values;
        this.slots = state.slots;
        this.area = area;
        this.builder = new PhysicalBuilder(function);
        this.movesPairs = file.bank == Bank.SCALAR
                || (file.kind == Operand.VGPR && function.target().has(Opcode.of(Opcodes.V_MOV_B64)));
        this.firstOwnId = function.nodeCount();
    }

    boolean wrote(Node node) {
        return node.id() >= firstOwnId;
    }

    void before(Node node) {
        if (node != position) {
            flush();
            position = node;
            builder.before(node);
        }
    }

    void move(int to, int from) {
        if (MoveList.isExchange(from)) {
            flush();
            exchange(file.operand(to, 1), file.operand(MoveList.exchangeWith(from), 1));
            return;
        }
        if (to == from
                || (MoveList.isSource(from)
                        && values.source(MoveList.number(from)).is(Op.UNDEF))) {
            return;
        }
        if (runLength == 0 || !extendsRun(to, from)) {
            flush();
            runTo = to;
            runFrom = from;
        }
        runLastFrom = from;
        runLength++;
        if (witness != null) {
            witness.noteMove(to, from);
        }
    }

    private boolean extendsRun(int to, int from) {
        if (MoveList.isSlot(to) || MoveList.isSlot(from)) {
            return runLength < LONGEST_RUN && continues(runTo, to) && continues(runFrom, from);
        }
        if (!movesPairs || runLength != 1 || runTo % 2 != 0 || !continues(runTo, to)) {
            return false;
        }
        if (MoveList.isSource(from) && MoveList.isSource(runFrom)) {
            return formPair(MoveList.number(runFrom), MoveList.number(from));
        }
        return runFrom % 2 == 0 && continues(runFrom, from);
    }

    private boolean continues(int start, int location) {
        if (MoveList.isSlot(start)) {
            return MoveList.isSlot(location) && slots.cell(location) == slots.cell(start) + runLength;
        }
        return MoveList.isRegister(start) && location == start + runLength;
    }

    private boolean formPair(int low, int high) {
        Node source = values.source(low);
        if (source.isConstant() && values.source(high).isConstant()) {
            return InlineConstants.find(
                            function.target(), SlotType.B64, values.constantBits(low) | values.constantBits(high) << 32)
                    != Operand.NONE;
        }
        return source == values.source(high)
                && !source.isConstant()
                && source.bank() != Bank.ACCUMULATOR
                && values.sourceDword(low) % 2 == 0
                && values.sourceDword(high) == values.sourceDword(low) + 1;
    }

    void flush() {
        if (runLength == 0) {
            return;
        }
        int length = runLength;
        runLength = 0;
        int firstId = function.nodeCount();
        if (MoveList.isSlot(runTo)) {
            area.store(builder, slots.cell(runTo), file.operand(runFrom, length));
            function.frame().countSpill(file.bank, length);
        } else if (MoveList.isSlot(runFrom)) {
            area.load(builder, file.operand(runTo, length), slots.cell(runFrom));
        } else if (MoveList.isRegister(runFrom)) {
            builder.move(file.operand(runTo, length), function.register(file.operand(runFrom, length)));
        } else {
            builder.move(file.operand(runTo, length), source(MoveList.number(runFrom), length));
        }
        if (witness != null && position != null) {
            witness.wrote(firstId, position);
        }
    }

    private Node source(int value, int width) {
        Node source = values.source(value);
        int dword = values.sourceDword(value);
        if (source.isConstant()) {
            return width == 1
                    ? builder.i32(values.constantBits(value))
                    : builder.i64(values.constantBits(value) | values.constantBits(MoveList.number(runLastFrom)) << 32);
        }
        if (function.width(source) == width) {
            return source;
        }
        if (source.is(Op.REGISTER)) {
            int register = source.register();
            return function.register(Operand.part(register, Operand.isNull(register) ? 0 : dword, width));
        }
        Node part = builder.add(Op.EXTRACT, Type.dwords(width), dword, source);
        part.setBank(source.bank());
        return part;
    }

    private void exchange(int first, int second) {
        Node swap = builder.write(Opcodes.V_SWAP_B32, first, function.register(second), function.register(first));
        PhysicalBuilder.colour(builder.result(swap, 1, Type.I32), second);
    }
}
