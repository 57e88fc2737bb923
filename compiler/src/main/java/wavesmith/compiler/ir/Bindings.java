package wavesmith.compiler.ir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.text.AssemblyScope;

/**
 * Where the operands of an entry, a call, a return or an inline assembly statement must be. Argument {@code i} obeys
 * input {@code i}, and output {@code k} is the node's {@link Op#RESULT} {@code k}, which exists only if it is used.
 *
 * @param clobbers the physical registers that inline assembly overwrites; a call's follow from the calling convention
 * @param template the text of inline assembly, in which operands are numbered outputs first
 * @param callee the function that a direct call reaches
 * @param module whose macros and variables the text may use
 */
public record Bindings(
        List<Constraint> inputs,
        List<Constraint> outputs,
        List<Integer> clobbers,
        String template,
        @Nullable Function callee,
        @Nullable ModuleAssembly module)
        implements Detail {
    public Bindings(
            List<Constraint> inputs,
            List<Constraint> outputs,
            List<Integer> clobbers,
            String template,
            @Nullable Function callee) {
        this(inputs, outputs, clobbers, template, callee, null);
    }

    /**
     * The place of one operand.
     *
     * @param bank {@link Bank#NONE} for an operand of inline assembly that is in SGPRs if it turns out uniform, and else in VGPRs
     * @param register the one physical operand that will do, or {@link Operand#NONE} for any
     * @param tiedOutput for an input, the output whose registers it shares, or -1
     * @param isEarly for an output, that it shares no register with an input that is not tied to it
     */
    public record Constraint(Bank bank, int dwords, int register, int tiedOutput, boolean isEarly) {
        public static Constraint any(Bank bank, int dwords) {
            return new Constraint(bank, dwords, Operand.NONE, -1, false);
        }

        private Constraint orIn(Bank other) {
            return bank != Bank.NONE ? this : new Constraint(other, dwords, register, tiedOutput, isEarly);
        }

        public static Constraint fixed(int register) {
            return new Constraint(bankOf(register), Operand.width(register), register, -1, false);
        }
    }

    public static Bindings of(List<Constraint> inputs, List<Constraint> outputs, @Nullable Function callee) {
        return new Bindings(inputs, outputs, List.of(), "", callee);
    }

    /** Whether an operand has no bank yet. */
    public boolean isUndecided() {
        boolean isUndecided = false;
        for (int i = 0; i < outputs.size() + inputs.size(); i++) {
            isUndecided |= (i < outputs.size() ? outputs.get(i) : inputs.get(i - outputs.size())).bank == Bank.NONE;
        }
        return isUndecided;
    }

    /** Gives banks to the operands that have none, from an entry for each output and then each input. */
    public Bindings withBanks(Bank[] banks) {
        List<Constraint> operands = new ArrayList<>(outputs);
        operands.addAll(inputs);
        for (int i = 0; i < banks.length; i++) {
            operands.set(i, operands.get(i).orIn(banks[i]));
        }
        return new Bindings(
                List.copyOf(operands.subList(outputs.size(), banks.length)),
                List.copyOf(operands.subList(0, outputs.size())),
                clobbers,
                template,
                callee,
                module);
    }

    /** The macros and variables that the text may use, apart from those of earlier statements. */
    public AssemblyScope newScope(Target target) {
        return module == null ? new AssemblyScope() : module.newScope(target);
    }

    /** The bank of a physical operand. */
    public static Bank bankOf(int register) {
        return switch (Operand.kind(register)) {
            case Operand.VGPR -> Bank.VECTOR;
            case Operand.AGPR -> Bank.ACCUMULATOR;
            default -> Bank.SCALAR;
        };
    }
}
