package wavesmith.compiler.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.Operand;

/**
 * Where the operands of an entry, a call, a return or an inline assembly statement must be. Argument {@code i} obeys
 * input {@code i}, and output {@code k} is the node's {@link Op#RESULT} {@code k}, which exists only if it is used.
 *
 * @param clobbers the physical registers that inline assembly overwrites; a call's follow from the calling convention
 * @param template the text of inline assembly, in which operands are numbered outputs first
 * @param callee the function that a direct call reaches
 */
public record Bindings(
        List<Constraint> inputs,
        List<Constraint> outputs,
        List<Integer> clobbers,
        String template,
        @Nullable Function callee)
        implements Detail {

    /**
     * The place of one operand.
     *
     * @param bank {@link Bank#NONE} for a constant that is written into the text
     * @param register the one physical operand that will do, or {@link Operand#NONE} for any
     * @param tiedOutput for an input, the output whose registers it shares, or -1
     * @param isEarly for an output, that it shares no register with an input that is not tied to it
     */
    public record Constraint(Bank bank, int dwords, int register, int tiedOutput, boolean isEarly) {
        public static Constraint any(Bank bank, int dwords) {
            return new Constraint(bank, dwords, Operand.NONE, -1, false);
        }

        public static Constraint fixed(int register) {
            return new Constraint(bankOf(register), Operand.width(register), register, -1, false);
        }
    }

    public static Bindings of(List<Constraint> inputs, List<Constraint> outputs, @Nullable Function callee) {
        return new Bindings(inputs, outputs, List.of(), "", callee);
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
