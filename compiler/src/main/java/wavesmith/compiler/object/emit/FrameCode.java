package wavesmith.compiler.object.emit;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.abi.Convention;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Bindings.Constraint;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Frame;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.machine.regalloc.SpillLanes;
import wavesmith.compiler.machine.regalloc.UsedRegisters;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Format;
import wavesmith.isa.InlineConstants;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.SlotType;
import wavesmith.isa.Target;

/**
 * A function's prologue and epilogue. A callable function saves the callee-saved vector registers that it writes at the
 * end of its frame, and the scalar ones in lanes of VGPRs. Those VGPRs are saved in all lanes, active or not.
 */
final class FrameCode {
    private static final int STACK_POINTER = Convention.STACK_POINTER;
    private static final int FRAME_POINTER = Convention.FRAME_POINTER;

    /** Eight SGPRs from here are neither arguments nor callee-saved. */
    private static final int ALWAYS_FREE = 40;

    /** Four registers, as bits of a set. */
    private static final int QUAD = 0b1111;

    private final Function function;
    private final Frame frame;
    private final Target target;
    private final CodeFunction code;
    private final SpillLanes lanes;
    private final List<Integer> savedScalars = new ArrayList<>();
    private final List<Integer> savedVectors = new ArrayList<>();
    private int firstLane;
    private int saveArea;

    /** The first of four SGPRs that hold nothing on entry and on return: a pair for EXEC, and one for an address. */
    private int temporaries;

    FrameCode(Function function, CodeFunction code) {
        this.function = function;
        this.frame = function.frame();
        this.target = function.target();
        this.code = code;
        this.lanes = new SpillLanes(function);
        // Whole-wave code has reserved its cells before there were registers to give them.
        lanes.allocate(0);
        if (!function.isKernel()) {
            chooseSaves();
        }
        code.setFrame(frame.size(), frame.isDynamic());
    }

    private void chooseSaves() {
        UsedRegisters used = new UsedRegisters(function);
        for (int number = Operand.number(FRAME_POINTER); number < target.addressableSgprs(); number++) {
            boolean isWritten = used.isWritten(Operand.SGPR, number)
                    || (number == Operand.number(FRAME_POINTER) && frame.movesStackPointer());
            if (isWritten && Convention.isCalleeSaved(target, Operand.SGPR, number)) {
                savedScalars.add(Operand.sgpr(number, 1));
            }
        }
        firstLane = lanes.allocate(savedScalars.size());
        for (int kind : new int[] {Operand.VGPR, Operand.AGPR}) {
            for (int number = 0; number < target.addressableVgprs(); number++) {
                if (used.isWritten(kind, number)
                        && Convention.isCalleeSaved(target, kind, number)
                        && !frame.laneRegisters().contains(Operand.register(kind, number, 1))) {
                    savedVectors.add(Operand.register(kind, number, 1));
                }
            }
        }
        saveArea = frame.allocate(4 * (frame.laneRegisters().size() + savedVectors.size()), 4);
        temporaries = chooseTemporaries();
    }

    /** The lowest that will do, since the kernel of another compiler may have no more SGPRs than the arguments need. */
    private int chooseTemporaries() {
        int taken = Convention.keepsStackResource(function) ? QUAD : 0;
        Node entry = function.entry().first();
        if (entry != null && entry.is(Op.ENTRY)) {
            taken |= quadsOf(entry.detail(Bindings.class).outputs());
        }
        for (Block block : function.blocks()) {
            if (block.terminator().is(Op.RETURN)) {
                taken |= quadsOf(block.terminator().detail(Bindings.class).inputs());
            }
        }
        return taken == -1 ? ALWAYS_FREE : Integer.numberOfTrailingZeros(~taken);
    }

    /** Those of the first 32 SGPRs that share a quad with one of these operands. */
    private static int quadsOf(List<Constraint> operands) {
        int quads = 0;
        for (Constraint operand : operands) {
            int number = Operand.number(operand.register());
            quads |= Operand.isSgpr(operand.register()) && number < Integer.SIZE ? QUAD << (number & ~3) : 0;
        }
        return quads;
    }

    void addPrologue() {
        int scaledSize = (int) Type.alignUp(frame.size(), Frame.ALIGNMENT) << Convention.stackShift(target);
        if (function.isKernel()) {
            new ScratchSetup(function, code).forKernel();
            if (frame.movesStackPointer()) {
                addWithConstant(Instruction.of(Opcodes.S_MOV_B32, STACK_POINTER), 0, scaledSize);
            }
            return;
        }
        new ScratchSetup(function, code).forCallable(temporaries);
        shiftStackPointer(Opcodes.S_LSHR_B32);
        transferVectors(true);
        for (int i = 0; i < savedScalars.size(); i++) {
            int vgpr = lanes.register(firstLane + i);
            code.add(Instruction.of(Opcodes.V_WRITELANE_B32, vgpr, savedScalars.get(i), lane(i), vgpr));
        }
        if (frame.movesStackPointer()) {
            code.add(Instruction.of(Opcodes.S_MOV_B32, FRAME_POINTER, STACK_POINTER));
            shiftStackPointer(Opcodes.S_LSHL_B32);
            addWithConstant(Instruction.of(Opcodes.S_ADD_I32, STACK_POINTER, STACK_POINTER), 1, scaledSize);
        }
    }

    /** A buffer stack's pointer is scaled at calls, but scratch instructions take a lane's address. */
    private void shiftStackPointer(int opcode) {
        int bits = Convention.stackShift(target);
        if (bits > 0 && frame.isUsed()) {
            code.add(Instruction.of(opcode, STACK_POINTER, STACK_POINTER, Operand.inlineInteger(bits)));
        }
    }

    void addEpilogue() {
        if (frame.movesStackPointer()) {
            code.add(Instruction.of(Opcodes.S_MOV_B32, STACK_POINTER, FRAME_POINTER));
        }
        for (int i = 0; i < savedScalars.size(); i++) {
            code.add(Instruction.of(
                    Opcodes.V_READLANE_B32, savedScalars.get(i), lanes.register(firstLane + i), lane(i)));
        }
        transferVectors(false);
        shiftStackPointer(Opcodes.S_LSHL_B32);
    }

    private int lane(int savedScalar) {
        return Operand.inlineInteger(lanes.lane(firstLane + savedScalar));
    }

    private void transferVectors(boolean saves) {
        List<Integer> wholeRegisters = frame.laneRegisters();
        if (!wholeRegisters.isEmpty()) {
            boolean isWide = target.laneMaskWidth() == 2;
            int savedExec = Operand.sgpr(temporaries, target.laneMaskWidth());
            int enableAll = isWide ? Opcodes.S_OR_SAVEEXEC_B64 : Opcodes.S_OR_SAVEEXEC_B32;
            code.add(Instruction.of(enableAll, savedExec, Operand.inlineInteger(-1)));
            transfer(wholeRegisters, saveArea, saves);
            code.add(Instruction.of(isWide ? Opcodes.S_MOV_B64 : Opcodes.S_MOV_B32, target.exec(), savedExec));
        }
        transfer(savedVectors, saveArea + 4 * wholeRegisters.size(), saves);
    }

    /** Four registers go in one access where they form a tuple. */
    private void transfer(List<Integer> registers, int start, boolean saves) {
        if (target.stackFormat() == Format.MUBUF) {
            transferThroughBuffer(registers, start, saves);
            return;
        }
        int index = 0;
        while (index < registers.size()) {
            int first = registers.get(index);
            boolean isQuad = Operand.number(first) % 2 == 0
                    && index + 3 < registers.size()
                    && registers.get(index + 3) == first + 3;
            int tuple = Operand.part(first, 0, isQuad ? 4 : 1);
            int offset = start + 4 * index;
            int near = offset & target.maxOffset(Format.SCRATCH);
            int base = near == offset ? STACK_POINTER : Operand.sgpr(temporaries + 2, 1);
            if (near != offset) {
                addWithConstant(Instruction.of(Opcodes.S_ADD_I32, base, STACK_POINTER), 1, offset - near);
            }
            Instruction access = saves
                    ? Instruction.of(
                            isQuad ? Opcodes.SCRATCH_STORE_B128 : Opcodes.SCRATCH_STORE_B32, Operand.NONE, base, tuple)
                    : Instruction.of(
                            isQuad ? Opcodes.SCRATCH_LOAD_B128 : Opcodes.SCRATCH_LOAD_B32, tuple, Operand.NONE, base);
            code.add(access.withOffset(near));
            index += Operand.width(tuple);
        }
    }

    /** The scalar offset counts the bytes of a whole wave. */
    private void transferThroughBuffer(List<Integer> registers, int start, boolean saves) {
        int base = Operand.sgpr(temporaries + 2, 1);
        if (!registers.isEmpty()) {
            addWithConstant(Instruction.of(Opcodes.S_ADD_I32, base, STACK_POINTER), 1, start);
            code.add(Instruction.of(
                    Opcodes.S_LSHL_B32, base, base, Operand.inlineInteger(Convention.stackShift(target))));
        }
        for (int i = 0; i < registers.size(); i++) {
            Instruction access = saves
                    ? Instruction.of(
                            Opcodes.BUFFER_STORE_B32, Operand.NONE, Convention.STACK_RESOURCE, base, registers.get(i))
                    : Instruction.of(
                            Opcodes.BUFFER_LOAD_B32, registers.get(i), Operand.NONE, Convention.STACK_RESOURCE, base);
            code.add(access.withOffset(4 * i));
        }
    }

    private void addWithConstant(Instruction instruction, int source, int value) {
        int inline = InlineConstants.find(SlotType.B32, value);
        instruction.sources[source] = inline == Operand.NONE ? Operand.LITERAL_MARKER : inline;
        code.add(inline == Operand.NONE ? instruction.withLiteral(value) : instruction);
    }
}
