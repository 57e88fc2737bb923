package wavesmith.compiler.legalize.assembly;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.analysis.AssemblySketch;
import wavesmith.compiler.ir.AssemblyTemplate;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Bindings.Constraint;
import wavesmith.compiler.ir.ModuleAssembly;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.isa.Operand;
import wavesmith.isa.text.RegisterNames;

/**
 * Gathers the register operands of a sized inline assembly statement, and the instructions that go around the user's
 * text. All outputs are added before the first input.
 */
final class AssemblyBuilder {
    private static final String LABEL = ".Lasm.goto.";

    private final SizedBuilder code;
    private final List<Constraint> outputs = new ArrayList<>();
    private final List<Constraint> inputs = new ArrayList<>();
    private final List<Integer> clobbers = new ArrayList<>();
    private final List<Node> arguments = new ArrayList<>();
    private final StringBuilder before = new StringBuilder();
    private final StringBuilder after = new StringBuilder();

    AssemblyBuilder(SizedBuilder code) {
        this.code = code;
    }

    /** Gives the operand's number, as do the other methods that add one. */
    int addOutput(Constraint place) {
        outputs.add(place);
        return outputs.size() - 1;
    }

    Constraint output(int operand) {
        return outputs.get(operand);
    }

    int addInput(Constraint place, Node argument) {
        inputs.add(place);
        arguments.add(argument);
        return outputs.size() + inputs.size() - 1;
    }

    void addClobber(int register) {
        clobbers.add(register);
    }

    /** An output that gets what a register holds at the end, where the allocator does not deal in that register. */
    int addCopyOf(int special, int dwords) {
        int operand = addOutput(Constraint.any(Bank.SCALAR, dwords));
        String hole = AssemblyTemplate.hole(operand);
        after.append(
                isScc(special)
                        ? "\ns_cselect_b" + 32 * dwords + " " + hole + ", 1, 0"
                        : move(hole, name(special), dwords));
        return operand;
    }

    /** Has such a register get its old value back at the end. */
    void preserve(int special, int dwords) {
        String saved = AssemblyTemplate.hole(addOutput(new Constraint(Bank.SCALAR, dwords, Operand.NONE, -1, true)));
        before.append(move(saved, name(special), dwords));
        after.append(move(name(special), saved, dwords));
    }

    /** An input that is put into such a register at the start. */
    void addValueFor(int special, int dwords, Node argument) {
        String hole = AssemblyTemplate.hole(addInput(Constraint.any(Bank.SCALAR, dwords), argument));
        before.append(
                isScc(special)
                        ? "\ns_bitcmp1_b" + 32 * dwords + " " + hole + ", 0"
                        : move(name(special), hole, dwords));
    }

    static boolean isScc(int register) {
        return register == Operand.special(Operand.SCC);
    }

    String name(int register) {
        return isScc(register) ? "scc" : RegisterNames.print(code.target(), register);
    }

    private static String move(String to, String from, int dwords) {
        return "\ns_mov_b" + 32 * dwords + " " + to + ", " + from;
    }

    static String label(int number) {
        return LABEL + number;
    }

    /**
     * Lets the text go to labels numbered from 1, all of which are still inside the statement. The output tells which
     * it was, for an ordinary branch to follow.
     */
    int addExits(int labels) {
        int taken = addOutput(Constraint.any(Bank.SCALAR, 1));
        StringBuilder exits = new StringBuilder();
        for (int number = 0; number <= labels; number++) {
            exits.append("\n" + label(number) + ":").append(move(AssemblyTemplate.hole(taken), "" + number, 1));
            exits.append(number < labels ? "\ns_branch " + label(labels + 1) : "\n" + label(labels + 1) + ":");
        }
        after.insert(0, exits);
        return taken;
    }

    Node build(String text, ModuleAssembly module) {
        String template = before.isEmpty() && after.isEmpty() ? text : before + "\n" + text + after;
        Bindings bindings = new Bindings(inputs, outputs, clobbers, template, null, module);
        if (bindings.isUndecided() && template.contains("${")) {
            Bank[] banks = new AssemblySketch(bindings, code.target()).demandedBanks();
            bindings = bindings.withBanks(banks);
        }
        return code.withDetail(Op.INLINE_ASM, Type.VOID, bindings, arguments.toArray(new Node[0]));
    }
}
