package wavesmith.compiler.object.emit;

import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.machine.regalloc.MachineOperands;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.Marks;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.InlineConstants;
import wavesmith.isa.Instruction;
import wavesmith.isa.MemoryShapes;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.OperandRules;
import wavesmith.isa.Slot;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/** Makes the instruction for a machine node, after setting M0 if it reads that. */
final class MachineInstructions {
    private static final int M0 = Operand.sgpr(Operand.M0, 1);

    private final CodeFunction code;
    private final Target target;
    private final OperandRules rules;

    private final LdsCopies copies;

    MachineInstructions(CodeFunction code, OperandRules rules, LdsCopies copies) {
        this.copies = copies;
        this.code = code;
        this.target = code.target();
        this.rules = rules;
    }

    void add(Node node) {
        if (node.has(Flags.SOFT_WAIT)) {
            code.addSoftWait((int) node.immediate());
            return;
        }
        if (node.isMachine(Opcodes.V_SWAP_B32) && !target.has(node.opcode())) {
            exchange(node.register(), node.arg(0).register());
            return;
        }
        if (node.isMachine(Opcodes.S_BARRIER_SIGNAL_ISFIRST)) {
            // A wave that is alone in its workgroup gets no answer.
            code.add(Instruction.of(Opcodes.S_CMP_EQ_U32, Operand.inlineInteger(0), Operand.inlineInteger(0)));
        }
        Opcode opcode = node.opcode();
        Instruction instruction = new Instruction(opcode, defs(node), new int[MachineOperands.sourceCount(node)]);
        instruction.encoding = node.encoding();
        instruction.modifiers = node.modifiers();
        instruction.offset = (int) node.immediate();
        for (int i = 0; i < instruction.sources.length; i++) {
            Node argument = node.arg(i);
            if (argument.is(Op.REGISTER)) {
                instruction.sources[i] = argument.register();
            } else {
                setSource(instruction, i, argument);
            }
        }
        int m0 = MachineOperands.m0Argument(node);
        if (m0 >= 0) {
            setM0(node.arg(m0));
        } else if (opcode.id() == Opcodes.V_WRITELANE_B32 && overfillsBus(instruction)) {
            // A lane select in M0 does not count against the constant bus.
            setM0(node.arg(1));
            instruction.sources[1] = M0;
        }
        if (opcode.format() == Format.SMEM && mayBeOverwritten(node)) {
            instruction.marks |= Marks.OVERWRITTEN_LATER;
        }
        if (target.has(Feature.TRANSLATION_COUNTER)
                && opcode.format().isVectorMemory()
                && node.detail() instanceof Access access
                && (access.is(Access.VOLATILE) || access.ordering() != Access.Ordering.NOT_ATOMIC)) {
            instruction.marks |= Marks.HAPPENS_ONCE;
        }
        if (opcode.format() == Format.FLAT
                && node.detail() instanceof Access access
                && access.space() != AddressSpace.FLAT) {
            instruction.marks |= Marks.NEVER_LDS;
        }
        copies.mark(node, instruction);
        if (opcode.format() == Format.MIMG && opcode.has(Trait.STORE) && target.has(Feature.SHORT_STORE_BUG)) {
            // It may claim more registers than it reads.
            code.reserve(instruction.sources[2]);
            instruction.sources[2] = Operand.part(
                    instruction.sources[2], 0, MemoryShapes.imageDataWidth(target, opcode, node.modifiers()));
        }
        if (opcode.format() == Format.MIMG
                && (opcode.has(Trait.GATHER) || MemoryShapes.reportsStatus(opcode, node.modifiers()))) {
            instruction.sources[2] = Operand.NONE;
            // It may claim more registers than it fills.
            code.reserve(node.register());
            instruction.defs[0] =
                    Operand.part(node.register(), 0, MemoryShapes.imageDataWidth(target, opcode, node.modifiers()));
        }
        code.add(instruction);
        if (opcode.id() == Opcodes.S_GETPC_B64 && target.has(Feature.GETPC_ZERO_EXTENDS)) {
            int high = Operand.part(node.register(), 1, 1);
            code.add(Instruction.of(Opcodes.S_SEXT_I32_I16, high, high));
        }
    }

    private void exchange(int a, int b) {
        code.add(Instruction.of(Opcodes.V_XOR_B32, a, a, b));
        code.add(Instruction.of(Opcodes.V_XOR_B32, b, a, b));
        code.add(Instruction.of(Opcodes.V_XOR_B32, a, a, b));
    }

    private int[] defs(Node node) {
        if (node.opcode().defCount() == 1) {
            return new int[] {node.register()};
        }
        int[] defs = new int[node.opcode().defCount()];
        if (defs.length > 0) {
            defs[0] = node.register();
        }
        for (int i = 1; i < defs.length; i++) {
            Node result = node.result(i);
            defs[i] = result != null ? result.register() : Operand.sgpr(Operand.NULL, target.laneMaskWidth());
        }
        return defs;
    }

    private void setSource(Instruction instruction, int index, Node argument) {
        if (argument.is(Op.REGISTER) || argument.is(Op.NONE)) {
            instruction.sources[index] = argument.register();
        } else if (argument.is(Op.UNDEF)) {
            boolean isTied = index == instruction.opcode.tiedSource();
            instruction.sources[index] = isTied ? instruction.defs[0] : Operand.inlineInteger(0);
        } else if (argument.isConstant()) {
            Slot slot = instruction.opcode.source(index);
            boolean isMask = argument.type().isBool() || slot.isLaneMask();
            long constant = rules.constant(slot, isMask ? argument.signedValue() : argument.immediate());
            if (constant == 0) {
                throw new IllegalStateException(instruction + " cannot hold the constant " + argument.immediate());
            }
            if (Operand.isLiteral(OperandRules.operand(constant)) || !slot.allows(Operand.INLINE)) {
                instruction.sources[index] = Operand.LITERAL_MARKER;
                instruction.literal = Operand.isLiteral(OperandRules.operand(constant))
                        ? OperandRules.literal(constant)
                        : (int) argument.immediate();
            } else {
                instruction.sources[index] = OperandRules.operand(constant);
                if (instruction.opcode.has(Trait.MIX) && InlineConstants.isPowerOfTwo(instruction.sources[index])) {
                    // As a half, it has one value by every account of this instruction.
                    instruction.modifiers |= Modifiers.opSelHi(index);
                }
            }
        } else {
            throw new IllegalStateException(argument + " has no register in " + instruction);
        }
    }

    private void setM0(Node value) {
        Instruction move = Instruction.of(Opcodes.S_MOV_B32, M0);
        setSource(move, 0, value);
        code.add(move);
    }

    private boolean overfillsBus(Instruction writeLane) {
        int value = writeLane.sources[0];
        int lane = writeLane.sources[1];
        return target.constantBusSlots() == 1 && !Operand.isInline(value) && Operand.isSgpr(lane) && value != lane;
    }

    private static boolean mayBeOverwritten(Node load) {
        return load.detail() instanceof Access access
                && !access.is(Access.INVARIANT)
                && access.space() != AddressSpace.CONSTANT;
    }
}
