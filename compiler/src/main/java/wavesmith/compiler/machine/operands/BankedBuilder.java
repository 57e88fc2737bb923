package wavesmith.compiler.machine.operands;

import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.uniformity.Banks;
import wavesmith.isa.Opcode;
import wavesmith.isa.OperandRules;

/** A builder for functions whose values have banks: it gives each new node the bank that suits its operands. */
public final class BankedBuilder extends Builder {
    private final OperandRules rules;
    private final KnownBits known;

    public BankedBuilder(Function function) {
        super(function);
        this.rules = new OperandRules(function.target());
        this.known = new KnownBits(function);
    }

    public OperandRules rules() {
        return rules;
    }

    public KnownBits known() {
        return known;
    }

    public boolean has(int opcodeId) {
        return target().has(Opcode.of(opcodeId));
    }

    @Override
    public Node add(Op op, Type type, long immediate, Node... arguments) {
        Node node = super.add(op, type, immediate, arguments);
        if (op != Op.MACHINE && op != Op.LOAD) {
            node.setBank(Banks.forNewNode(node));
        }
        return node;
    }

    @Override
    public Node machine(int opcodeId, Type type, Node... arguments) {
        return placeInBank(super.machine(opcodeId, type, arguments));
    }

    /**
     * The instruction that is to stand for a value. It is that same node, so that its users need not be led to another,
     * unless they expect a vector and the instruction gives a scalar.
     */
    public Node machineInstead(Node value, int opcodeId, Node... arguments) {
        Opcode opcode = Opcode.of(opcodeId);
        if (Banks.ofResult(opcode) != Bank.VECTOR
                && value.bank() == Bank.VECTOR
                && !value.type().isBool()) {
            return machine(opcodeId, arguments);
        }
        value.become(Op.MACHINE, arguments);
        value.setFlags(0);
        value.setOpcode(opcode);
        return placeInBank(value);
    }

    private static Node placeInBank(Node instruction) {
        Opcode opcode = instruction.opcode();
        for (int i = 0; opcode.isScalarAlu() && i < instruction.argCount(); i++) {
            // Folding would read the first lane for it, and hide the mistake.
            if (instruction.arg(i).bank() == Bank.VECTOR
                    && !instruction.arg(i).type().isBool()) {
                throw new IllegalStateException(instruction + " was chosen for a vector operand");
            }
        }
        return inBank(instruction.type().isVoid() ? Bank.NONE : Banks.ofResult(opcode), instruction);
    }

    /** A value in another bank. */
    public Node copy(Bank bank, Node value) {
        return inBank(bank, add(Op.COPY, value.type(), 0, value));
    }

    /** The carry, or the other lane mask, that a vector instruction gives as its second result. */
    public Node maskResult(Node instruction) {
        return inBank(Bank.SCALAR, result(instruction, 1, Type.I1));
    }

    /** The condition code that a scalar instruction leaves. */
    public Node sccResult(Node instruction) {
        return inBank(Bank.SCC, result(instruction, instruction.opcode().defCount(), Type.I1));
    }

    public static Node inBank(Bank bank, Node node) {
        node.setBank(bank);
        return node;
    }
}
