package wavesmith.compiler.object.emit;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.AssemblyTemplate;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Bindings.Constraint;
import wavesmith.compiler.ir.Node;
import wavesmith.isa.AssemblyException;
import wavesmith.isa.Instruction;
import wavesmith.isa.Operand;
import wavesmith.isa.OperandRules;
import wavesmith.isa.text.Assembler;
import wavesmith.isa.text.AssemblyScope;

/**
 * The instructions of a statement whose operands are all VGPRs, ready to be filled with other registers. Some programs
 * repeat one statement thousands of times, and this spares parsing it each time.
 *
 * <p>The text is assembled with two sets of registers; what differs between the results is an operand.
 */
final class AssemblyPattern {
    /** The distance between the two sets. Both lie below v128, which some encodings cannot reach. */
    private static final int SHIFT = 64;

    private final int[] probes;
    private final List<Instruction> low;
    private final List<Instruction> high;

    private AssemblyPattern(int[] probes, List<Instruction> low, List<Instruction> high) {
        this.probes = probes;
        this.low = low;
        this.high = high;
    }

    /** Null if the statement is not of the simple kind. */
    static @Nullable AssemblyPattern of(Node statement, Assembler assembler) {
        Bindings bindings = statement.detail(Bindings.class);
        List<Constraint> operands = new ArrayList<>(bindings.outputs());
        operands.addAll(bindings.inputs());
        int[] probes = new int[operands.size()];
        int[] shifted = new int[probes.length];
        int next = 0;
        for (int i = 0; i < probes.length; i++) {
            Constraint operand = operands.get(i);
            if (operand.bank() != Bank.VECTOR || next + operand.dwords() > SHIFT) {
                return null;
            }
            probes[i] = Operand.vgpr(next, operand.dwords());
            shifted[i] = Operand.vgpr(next + SHIFT, operand.dwords());
            next += (operand.dwords() + 1) & -2;
        }
        try {
            AssemblyScope scope = new AssemblyScope();
            List<Instruction> low = assembler.assembleInline(AssemblyTemplate.fill(statement, probes), scope);
            return scope.isPlain()
                    ? new AssemblyPattern(
                            probes, low, assembler.assembleInline(AssemblyTemplate.fill(statement, shifted)))
                    : null;
        } catch (AssemblyException dependsOnRegisters) {
            return null;
        }
    }

    /** The instructions for these registers; null if only the assembler can tell. */
    @Nullable
    List<Instruction> fill(int[] registers, OperandRules rules) {
        if (registers.length != probes.length || low.size() != high.size()) {
            return null;
        }
        List<Instruction> instructions = new ArrayList<>(low.size());
        for (int i = 0; i < low.size(); i++) {
            Instruction instruction = low.get(i).copy();
            if (instruction.partner != null
                    || instruction.encoding != high.get(i).encoding
                    || !fill(instruction.defs, high.get(i).defs, registers)
                    || !fill(instruction.sources, high.get(i).sources, registers)
                    || !rules.isLegal(instruction)) {
                return null;
            }
            instructions.add(instruction);
        }
        return instructions;
    }

    private boolean fill(int[] operands, int[] shifted, int[] registers) {
        for (int i = 0; i < operands.length; i++) {
            if (operands[i] == shifted[i]) {
                continue;
            }
            int index = 0;
            while (index < probes.length && probes[index] != operands[i]) {
                index++;
            }
            if (index == probes.length
                    || shifted[i] != operands[i] + SHIFT
                    || !Operand.isVgpr(registers[index])
                    || Operand.width(registers[index]) != Operand.width(operands[i])) {
                return false;
            }
            operands[i] = registers[index];
        }
        return true;
    }
}
