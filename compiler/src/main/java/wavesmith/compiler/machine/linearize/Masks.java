package wavesmith.compiler.machine.linearize;

import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.machine.select.MaskOpcodes;
import wavesmith.isa.Format;

/** Builds scalar instructions on lane masks and on EXEC. */
final class Masks {
    private final Builder builder;
    private final MaskOpcodes opcodes;
    private final Node exec;

    Masks(Function function) {
        builder = new Builder(function);
        opcodes = MaskOpcodes.of(function.target());
        exec = function.register(function.target().exec(), Type.I1);
    }

    Builder builder() {
        return builder;
    }

    /** Goes to the last point of a block at which SCC is free. */
    void atEndOf(Block block) {
        before(block.terminator());
    }

    void before(Node node) {
        builder.before(node.startOfGroup());
    }

    /** A value that keeps what EXEC is now. */
    Node saveExec() {
        return make(opcodes.move(), exec);
    }

    void setExec(Node mask) {
        intoExec(make(opcodes.move(), mask));
    }

    /** Switches on those of some lanes for which a condition has a value. */
    void setExec(Node lanes, Node condition, boolean value) {
        intoExec(make(value ? opcodes.and() : opcodes.andNot(), lanes, condition));
    }

    Node exec() {
        return exec;
    }

    private void intoExec(Node instruction) {
        instruction.addFlags(Flags.PINNED);
        instruction.setRegister(exec.register());
    }

    /** The mask with all active lanes added. */
    Node withActive(Node mask) {
        return mask.isConstant(0) ? saveExec() : make(opcodes.or(), mask, exec);
    }

    /** The mask with those active lanes added for which a condition has a value. */
    Node withActive(Node mask, Node condition, boolean value) {
        Node added = value ? activePart(condition) : make(opcodes.andNot(), exec, condition);
        return mask.isConstant(0) ? added : make(opcodes.or(), mask, added);
    }

    Node without(Node mask, Node lanes) {
        return make(opcodes.andNot(), mask, lanes);
    }

    /** The mask with the bits of the active lanes taken from another. */
    Node merge(Node mask, Node update) {
        if (update.is(Op.UNDEF) || mask == update) {
            return mask;
        }
        if (mask.is(Op.UNDEF)) {
            return update;
        }
        if (update.isConstant(1)) {
            return withActive(mask);
        }
        if (mask.isConstant(1)) {
            return make(opcodes.orNot(), update, exec);
        }
        Node kept = mask.isConstant() ? mask : make(opcodes.andNot(), mask, exec);
        return update.isConstant() ? kept : withActive(kept, update, true);
    }

    private Node activePart(Node mask) {
        // A vector compare clears the bits of inactive lanes.
        boolean isClear =
                mask.is(Op.MACHINE) && mask.opcode().format() == Format.VOPC && mask.block() == builder.block();
        return isClear ? mask : make(opcodes.and(), mask, exec);
    }

    private Node make(int opcode, Node... arguments) {
        Node node = builder.machine(opcode, Type.I1, arguments);
        node.setBank(Bank.SCALAR);
        return node;
    }
}
