package wavesmith.compiler.emit;

import java.util.List;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Refusal;
import wavesmith.isa.Operand;

/** Puts the operands of an inline assembly statement into its text, by the rules of LLVM's language reference. */
final class AssemblyTemplate {
    private final Node statement;
    private final String template;
    private final int outputs;
    private final int[] registers;
    private final StringBuilder text = new StringBuilder();
    private int at;

    private AssemblyTemplate(Node statement, int[] registers) {
        Bindings bindings = statement.detail(Bindings.class);
        this.statement = statement;
        this.template = bindings.template();
        this.outputs = bindings.outputs().size();
        this.registers = registers;
    }

    /** {@code registers} has an entry for each output and then each input, which is none for a constant. */
    static String expand(Node statement, int[] registers) {
        AssemblyTemplate expansion = new AssemblyTemplate(statement, registers);
        while (expansion.at < expansion.template.length()) {
            char next = expansion.template.charAt(expansion.at++);
            if (next == '$') {
                expansion.escape();
            } else {
                expansion.text.append(next);
            }
        }
        return expansion.text.toString();
    }

    private void escape() {
        char next = at < template.length() ? template.charAt(at) : ' ';
        if (next == '$') {
            text.append(template.charAt(at++));
        } else if (next == '(' || next == ')') {
            at++;
        } else if (next == '|') {
            // Of the alternatives for several dialects the first is ours.
            int close = template.indexOf("$)", at);
            at = close < 0 ? template.length() : close + 2;
        } else if (next == '{') {
            int close = template.indexOf('}', at);
            if (close < 0) {
                throw refusal("has '${' without '}'");
            }
            int colon = template.indexOf(':', at, close);
            substitute(
                    template.substring(at + 1, colon < 0 ? close : colon),
                    colon < 0 ? "" : template.substring(colon + 1, close));
            at = close + 1;
        } else {
            int start = at;
            while (at < template.length() && Character.isDigit(template.charAt(at))) {
                at++;
            }
            substitute(template.substring(start, at), "");
        }
    }

    private void substitute(String number, String modifier) {
        if (number.isEmpty()) {
            List<Integer> whole = statement.block().function().frame().laneRegisters();
            for (int i = 0; i < whole.size(); i++) {
                if (modifier.equals("w" + i)) {
                    appendRegister(whole.get(i));
                    return;
                }
            }
            switch (modifier) {
                case "uid" -> text.append(statement.id());
                case "comment" -> text.append(';');
                case "private" -> text.append(".L");
                default -> throw refusal("has a '$' that names no operand");
            }
            return;
        }
        int index = operandIndex(number);
        if (registers[index] != Operand.NONE && (modifier.isEmpty() || modifier.equals("r"))) {
            appendRegister(registers[index]);
            return;
        }
        if (index < outputs || !statement.arg(index - outputs).isConstant() || !"crn".contains(modifier)) {
            throw refusal("cannot print operand " + number + (modifier.isEmpty() ? "" : " with '" + modifier + "'"));
        }
        long value = statement.arg(index - outputs).signedValue();
        text.append(modifier.equals("n") ? -value : value);
    }

    private int operandIndex(String number) {
        try {
            int index = Integer.parseInt(number);
            if (index >= 0 && index < registers.length) {
                return index;
            }
        } catch (NumberFormatException malformed) {
            throw refusal("has a malformed operand '" + number + "'");
        }
        throw refusal("has no operand " + number);
    }

    private void appendRegister(int register) {
        int first = Operand.number(register);
        int width = Operand.width(register);
        String special = Operand.isSgpr(register) ? specialName(first, width) : "";
        if (!special.isEmpty()) {
            text.append(special);
            return;
        }
        text.append(Operand.isSgpr(register) ? 's' : Operand.isVgpr(register) ? 'v' : 'a');
        if (width == 1) {
            text.append(first);
        } else {
            text.append('[').append(first).append(':').append(first + width - 1).append(']');
        }
    }

    private static String specialName(int number, int width) {
        return switch (number) {
            case Operand.VCC_LO -> width == 1 ? "vcc_lo" : "vcc";
            case Operand.VCC_HI -> "vcc_hi";
            case Operand.EXEC_LO -> width == 1 ? "exec_lo" : "exec";
            case Operand.EXEC_HI -> "exec_hi";
            case Operand.M0 -> "m0";
            default -> "";
        };
    }

    private Refusal refusal(String cause) {
        return new Refusal(statement.location(), "inline assembly " + cause);
    }
}
