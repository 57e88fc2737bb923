package wavesmith.compiler.legalize.assembly;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One alternative of the constraint of an inline assembly operand, as LLVM's language reference has it.
 *
 * @param text the whole constraint, for messages
 * @param codes the letters, in which {@code VA}, {@code DA} and {@code DB} are {@code v}, {@code D} and {@code d}
 * @param register the name in braces, in lower case; or empty
 * @param tied the number of the output whose place it shares, or -1
 */
record AssemblyConstraint(
        String text, Role role, boolean isEarly, boolean isIndirect, String codes, String register, int tied) {
    enum Role {
        OUTPUT,
        INPUT,
        LABEL,
        CLOBBER
    }

    private static final int MOST_OPERANDS = 10_000;

    /** The constraints of a statement. Of alternatives, which go together by position, this takes the given one. */
    static List<AssemblyConstraint> parseAll(String constraints, int alternative) {
        List<AssemblyConstraint> all = new ArrayList<>();
        for (String text : constraints.isEmpty() ? new String[0] : constraints.split(",", -1)) {
            all.add(parse(text, alternative));
        }
        return all;
    }

    static int alternatives(String constraints) {
        int most = 0;
        int bars = 0;
        for (int i = 0; i < constraints.length(); i++) {
            bars = constraints.charAt(i) == ',' ? 0 : constraints.charAt(i) == '|' ? bars + 1 : bars;
            most = Math.max(most, bars);
        }
        return most + 1;
    }

    private static AssemblyConstraint parse(String text, int alternative) {
        Role role = switch (text.isEmpty() ? ' ' : text.charAt(0)) {
            case '=' -> Role.OUTPUT;
            case '~' -> Role.CLOBBER;
            case '!' -> Role.LABEL;
            default -> Role.INPUT;
        };
        int start = role == Role.INPUT ? 0 : 1;
        for (int i = 0; i < alternative && text.indexOf('|', start) >= 0; i++) {
            start = text.indexOf('|', start) + 1;
        }
        StringBuilder codes = new StringBuilder();
        String register = "";
        int tied = -1;
        for (int at = start; at < text.length() && text.charAt(at) != '|'; at++) {
            char next = text.charAt(at);
            if (next == '{' && text.indexOf('}', at) > 0) {
                register = text.substring(at + 1, text.indexOf('}', at)).toLowerCase(Locale.ROOT);
                at = text.indexOf('}', at);
            } else if (next >= '0' && next <= '9') {
                tied = Math.min(10 * Math.max(tied, 0) + next - '0', MOST_OPERANDS);
            } else if (next == '^') {
                int known = List.of("^VA", "^DA", "^DB").indexOf(text.substring(at, Math.min(at + 3, text.length())));
                codes.append("?vDd".charAt(known + 1));
                at += 2;
            } else {
                codes.append(next);
            }
        }
        return new AssemblyConstraint(
                text, role, text.indexOf('&') >= 0, text.indexOf('*') >= 0, codes.toString(), register, tied);
    }

    boolean hasAny(String letters) {
        for (int i = 0; i < letters.length(); i++) {
            if (codes.indexOf(letters.charAt(i)) >= 0) {
                return true;
            }
        }
        return false;
    }

    boolean takesRegister() {
        return tied >= 0 || !register.isEmpty() || hasAny("rsvaXp");
    }

    /** Whether the operand is the address that the argument holds. */
    boolean isMemory() {
        return isIndirect && hasAny("moVX") && !hasAny("rsva") && register.isEmpty() && tied < 0;
    }
}
