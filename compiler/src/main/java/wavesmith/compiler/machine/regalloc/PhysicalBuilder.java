package wavesmith.compiler.machine.regalloc;

import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.InlineConstants;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.SlotType;

/** Makes machine nodes that write physical registers. */
final class PhysicalBuilder extends Builder {
    PhysicalBuilder(Function function) {
        super(function);
    }

    static void colour(Node node, int register) {
        node.setRegister(register);
        node.setBank(Bindings.bankOf(register));
        node.addFlags(Flags.PINNED);
    }

    Node write(int opcodeId, int register, Node... arguments) {
        Node node = machine(opcodeId, Type.dwords(Operand.width(register)), arguments);
        colour(node, register);
        if (opcodeId == Opcodes.V_MOV_B32) {
            // Not every target takes a literal in the long form.
            node.setEncoding(Encoding.E32);
        }
        return node;
    }

    Node register(int operand) {
        return function().register(operand);
    }

    /** Copies one dword, or two where the destination's bank has an instruction for that. */
    void move(int to, Node from) {
        boolean isPair = Operand.width(to) == 2;
        boolean readsAccumulator = from.bank() == Bank.ACCUMULATOR;
        switch (Operand.kind(to)) {
            case Operand.SGPR -> write(isPair ? Opcodes.S_MOV_B64 : Opcodes.S_MOV_B32, to, from);
            case Operand.VGPR ->
                write(
                        readsAccumulator ? Opcodes.V_ACCVGPR_READ_B32 : isPair ? Opcodes.V_MOV_B64 : Opcodes.V_MOV_B32,
                        to,
                        from);
            default -> moveToAgpr(to, from);
        }
    }

    private void moveToAgpr(int to, Node from) {
        boolean isInline = from.isConstant() && InlineConstants.find(SlotType.B32, from.immediate()) != Operand.NONE;
        if (from.bank() == Bank.ACCUMULATOR && hasUnifiedFile()) {
            write(Opcodes.V_ACCVGPR_MOV_B32, to, from);
        } else if (isInline || from.bank() == Bank.VECTOR || (from.bank() == Bank.SCALAR && hasUnifiedFile())) {
            write(Opcodes.V_ACCVGPR_WRITE_B32, to, from);
        } else {
            write(Opcodes.V_ACCVGPR_WRITE_B32, to, copy(Bank.VECTOR, from));
        }
    }

    /** Without one, all that enters or leaves an AGPR passes through a VGPR. */
    boolean hasUnifiedFile() {
        return target().has(Feature.UNIFIED_REGISTER_FILE);
    }

    /** A copy in a bank that a later round allocates. */
    Node copy(Bank bank, Node value) {
        Node copy = add(Op.COPY, value.type(), 0, value);
        copy.setBank(bank);
        return copy;
    }
}
