package wavesmith.compiler.ir;

import java.util.function.BinaryOperator;
import wavesmith.isa.Target;
import wavesmith.isa.text.RegisterNames;

/**
 * Puts operands into the text of an inline assembly statement. Legalizing does so by the rules of LLVM's language
 * reference, and leaves only registers open, as {@link #hole}s.
 */
public final class AssemblyTemplate {
    private AssemblyTemplate() {}

    /** What stands for an operand of {@link Bindings} until it has a register. */
    public static String hole(int operand) {
        return "${" + operand + "}";
    }

    /** {@code registers} has an entry for each output and then each input. */
    public static String fill(Node statement, int[] registers) {
        return fill(
                statement.detail(Bindings.class).template(),
                statement.block().function().target(),
                registers);
    }

    /** The same for a text that no node holds yet. */
    public static String fill(String template, Target target, int[] registers) {
        return expand(
                template, 0, "$", (number, _) -> RegisterNames.print(target, registers[Integer.parseInt(number)]));
    }

    /**
     * Replaces each escape of a text.
     *
     * @param dollar what {@code $$} becomes
     * @param operand gives the text for a number and a modifier, either of which may be empty
     */
    public static String expand(String template, int location, String dollar, BinaryOperator<String> operand) {
        StringBuilder text = new StringBuilder(template.length() + 16);
        int at = 0;
        for (int sign = template.indexOf('$'); sign >= 0; sign = template.indexOf('$', at)) {
            text.append(template, at, sign);
            at = sign + 2;
            switch (at <= template.length() ? template.charAt(sign + 1) : ' ') {
                case '$' -> text.append(dollar);
                case '(', ')' -> {}
                case '|' -> {
                    // Of the alternatives for several dialects the first is ours.
                    int close = template.indexOf("$)", sign);
                    at = close < 0 ? template.length() : close + 2;
                }
                case '{' -> {
                    int close = template.indexOf('}', at);
                    if (close < 0) {
                        throw new Refusal(location, "inline assembly has '${' without '}'");
                    }
                    int colon = template.indexOf(':', at, close);
                    String number = template.substring(at, colon < 0 ? close : colon);
                    String modifier = colon < 0 ? "" : template.substring(colon + 1, close);
                    text.append(
                            switch (number.isEmpty() ? modifier : "") {
                                case "comment" -> ";";
                                case "private" -> ".L";
                                default -> operand.apply(number, modifier);
                            });
                    at = close + 1;
                }
                default -> {
                    for (at = sign + 1; at < template.length() && Character.isDigit(template.charAt(at)); ) {
                        at++;
                    }
                    text.append(operand.apply(template.substring(sign + 1, at), ""));
                }
            }
        }
        return text.append(template, at, template.length()).toString();
    }
}
