package wavesmith.compiler.machine.regalloc;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Bindings.Constraint;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;

/** Copies each argument that must be in a register of some bank, and is a constant or lies elsewhere, into that bank. */
final class OperandCopies {
    /** How many dwords each bank has yet to allocate. */
    record Tally(int scalars, int vectors, int accumulators, int wholeWave) {}

    /** In nodes. */
    private static final int SHARING_DISTANCE = 256;

    private final Function function;
    private final Builder builder;
    private int time;
    /** By bank. */
    private final int[] dwords = new int[Bank.values().length];

    // By node, once there is inline assembly.
    private @Nullable Node[] recentCopies = {};
    private int[] lastShared = {};

    private OperandCopies(Function function) {
        this.function = function;
        this.builder = new Builder(function);
    }

    /** Gives the tally of the function as it is afterwards. */
    static Tally insert(Function function) {
        OperandCopies copies = new OperandCopies(function);
        for (Block block : function.blocks()) {
            copies.visit(block);
        }
        int[] dwords = copies.dwords;
        return new Tally(
                dwords[Bank.SCALAR.ordinal()],
                dwords[Bank.VECTOR.ordinal()],
                dwords[Bank.ACCUMULATOR.ordinal()],
                dwords[Bank.WHOLE_WAVE.ordinal()]);
    }

    private void visit(Block block) {
        for (Node node = block.first(); node != null; node = node.next()) {
            time++;
            count(node);
            if (node.is(Op.MACHINE)) {
                machine(node);
                continue;
            }
            switch (node.op()) {
                case PHI -> phi(node);
                case TUPLE, COPY, EXTRACT -> readApertures(node);
                case CALL, INLINE_ASM, RETURN -> bound(node);
                case BRANCH -> branch(node);
                default -> {}
            }
        }
    }

    private void count(Node node) {
        if (node.register() == Operand.NONE && node.bank() != Bank.NONE && !node.is(Op.EXTRACT)) {
            dwords[node.bank().ordinal()] += function.width(node);
        }
    }

    private void machine(Node node) {
        int tied = MachineOperands.tiedArgument(node);
        int vcc = MachineOperands.vccArgument(node);
        for (int i = 0; i < node.argCount(); i++) {
            Node argument = node.arg(i);
            if (i == tied) {
                if (node.register() == Operand.NONE && !argument.is(Op.NONE)) {
                    require(node, i, node.bank(), node);
                }
            } else if (i == vcc) {
                if (!argument.is(Op.NONE)) {
                    require(node, i, Bank.SCALAR, node);
                }
            } else if (argument.is(Op.UNDEF)
                    && i < MachineOperands.sourceCount(node)
                    && (node.encoding().isDpp() || !node.opcode().source(i).allows(Operand.INLINE))) {
                require(node, i, node.opcode().source(i).allows(Operand.VGPR) ? Bank.VECTOR : Bank.SCALAR, node);
            }
        }
    }

    /**
     * The copies go into the predecessors, never onto the edges. An edge that leaves a loop runs when all lanes have
     * left, and by then a scalar has the value of the last iteration.
     */
    private void phi(Node phi) {
        for (int i = 0; i < phi.argCount(); i++) {
            if (!phi.arg(i).is(Op.UNDEF)) {
                require(phi, i, phi.bank(), phi.block().predecessor(i).terminator());
            }
        }
    }

    private void branch(Node node) {
        boolean testsVcc = node.immediate() == Opcodes.S_CBRANCH_VCCZ || node.immediate() == Opcodes.S_CBRANCH_VCCNZ;
        if (function.stage() == Function.Stage.LINEAR && testsVcc && node.argCount() > 0) {
            require(node, 0, Bank.SCALAR, node);
        }
    }

    private void bound(Node node) {
        if (!(node.detail() instanceof Bindings bindings)) {
            return;
        }
        for (int i = 0; i < bindings.outputs().size(); i++) {
            // An output needs its register even if it is unused.
            dwords[Bank.ACCUMULATOR.ordinal()] += bindings.outputs().get(i).bank() == Bank.ACCUMULATOR ? 1 : 0;
        }
        for (int i = 0; i < bindings.clobbers().size(); i++) {
            dwords[Bank.ACCUMULATOR.ordinal()] +=
                    Operand.isAgpr(bindings.clobbers().get(i)) ? 1 : 0;
        }
        if (node.is(Op.INLINE_ASM) && lastShared.length == 0) {
            recentCopies = new Node[function.nodeCount()];
            lastShared = new int[function.nodeCount()];
        }
        for (int i = 0; i < node.argCount(); i++) {
            Constraint input = bindings.inputs().get(i);
            Node argument = node.arg(i);
            boolean isFixed = input.register() != Operand.NONE;
            boolean isSettled = isFixed && (argument.is(Op.UNDEF) || argument.register() == input.register());
            if (input.bank() == Bank.NONE || isSettled) {
                continue;
            }
            if (isFixed || input.tiedOutput() >= 0) {
                require(node, i, input.bank(), node);
            } else {
                requireShared(node, i, input.bank());
            }
        }
    }

    /** Statements that follow each other closely share the copy of a constant or scalar. */
    private void requireShared(Node user, int index, Bank bank) {
        Node argument = user.arg(index);
        if (argument.id() >= recentCopies.length || argument.is(Op.REGISTER)) {
            require(user, index, bank, user);
            return;
        }
        Node copy = recentCopies[argument.id()];
        if (copy != null
                && copy.bank() == bank
                && copy.block() == user.block()
                && time - lastShared[argument.id()] <= SHARING_DISTANCE) {
            user.setArg(index, copy);
        } else {
            require(user, index, bank, user);
            recentCopies[argument.id()] = user.arg(index) == argument ? null : user.arg(index);
        }
        lastShared[argument.id()] = time;
    }

    /** An aperture gives its address only to a 64-bit read, so it cannot be copied dword by dword. */
    private void readApertures(Node node) {
        for (int i = 0; i < node.argCount(); i++) {
            Node argument = node.arg(i);
            if (argument.is(Op.REGISTER)
                    && Operand.kind(argument.register()) == Operand.SPECIAL
                    && function.width(argument) == 2) {
                builder.before(node);
                Node read = builder.machine(Opcodes.S_MOV_B64, argument);
                read.setBank(Bank.SCALAR);
                node.setArg(i, read);
            }
        }
    }

    private void require(Node user, int index, Bank bank, Node position) {
        Node argument = user.arg(index);
        boolean isAllocated = bank != Bank.SCALAR && function.stage() != Function.Stage.MACHINE;
        if (isAllocated || (argument.bank() == bank && argument.isPlaced())) {
            return;
        }
        Node start = position.startOfGroup();
        builder.before(argument.isPlaced() && isBetween(argument, start, position) ? position : start);
        Node copy = builder.add(Op.COPY, argument.type(), 0, argument);
        copy.setBank(bank);
        readApertures(copy);
        count(copy);
        user.setArg(index, copy);
    }

    private static boolean isBetween(Node node, Node start, Node end) {
        for (Node other = start; other != null && other != end; other = other.next()) {
            if (other == node) {
                return true;
            }
        }
        return false;
    }
}
