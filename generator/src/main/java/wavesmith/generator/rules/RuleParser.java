package wavesmith.generator.rules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the text of one rule, and checks its names and the types of its operations. */
final class RuleParser {
    private static final Pattern WORD = Pattern.compile("[A-Za-z_]\\w*");
    private static final Pattern NUMBER = Pattern.compile("-?(0x[0-9a-fA-F_]+|\\d+\\.\\d+(e-?\\d+)?[hfd]|\\d+)");

    private enum Binding {
        NODE,
        NUMBER
    }

    private final Map<String, RuleOperation> operations;
    private final String text;
    private final Map<String, Binding> bindings = new HashMap<>(Map.of("node", Binding.NODE));
    private int position;
    private boolean isResult;

    private RuleParser(Map<String, RuleOperation> operations, String text) {
        this.operations = operations;
        this.text = text;
    }

    static Rule parse(Map<String, RuleOperation> operations, String location, int index, String text) {
        return new RuleParser(operations, text).rule(location, index);
    }

    private Rule rule(String location, int index) {
        String name = word();
        expect(":");
        String body = text.substring(position).strip().replaceAll(" +", " ");
        if (!(term() instanceof Term.Apply pattern)) {
            throw new IllegalArgumentException("a pattern starts with an operation");
        }
        skipSpaces();
        String condition = "";
        if (take("if ") && text.indexOf("=>", position) >= 0) {
            condition = text.substring(position, text.indexOf("=>", position));
            position += condition.length();
        }
        expect("=>");
        isResult = true;
        Term result = term();
        skipSpaces();
        if (position < text.length()) {
            throw expected("the end of the rule");
        }
        if (!pattern.operation().signature().isEmpty()) {
            checkType(result, pattern.operation().signature().charAt(0));
        }
        return new Rule(location, name, name + "$" + index, pattern, condition.strip(), result, body);
    }

    private Term term() {
        skipSpaces();
        if (take("(")) {
            return application();
        }
        if (take("#")) {
            return constant();
        }
        String number = match(NUMBER);
        if (!number.isEmpty()) {
            return new Term.Literal(bits(number));
        }
        String name = word();
        if (name.equals("true") || name.equals("false")) {
            return new Term.Literal(name.equals("true") ? 1 : 0);
        }
        if (isResult && take("(")) {
            return new Term.Call(name + "(" + javaUntil(')') + ")");
        }
        if (isResult && name.equals("none")) {
            return new Term.Call("function().none()");
        }
        mention(name, Binding.NODE);
        return !isResult && take("@") ? new Term.Alias(name, term()) : new Term.Name(name);
    }

    private Term constant() {
        if (isResult && take("(")) {
            return new Term.Constant(javaUntil(')'));
        }
        String name = isResult ? word() : match(WORD);
        if (!name.isEmpty()) {
            mention(name, Binding.NUMBER);
        }
        return new Term.Constant(name);
    }

    private Term application() {
        String name = word();
        RuleOperation operation = operations.containsKey(name) ? operations.get(name) : RuleOperation.machine(name);
        boolean isOnce = !isResult && take(":once");
        String modifiers = isResult && take("<") ? javaUntil('>') : "";
        String immediate = take("[") ? javaUntil(']') : "";
        isOnce |= !isResult && take(":once");
        if (isResult && take("<")) {
            modifiers = javaUntil('>');
        }
        List<Term> arguments = new ArrayList<>();
        for (skipSpaces(); !take(")"); skipSpaces()) {
            arguments.add(term());
        }
        Term.Apply apply = new Term.Apply(operation, isOnce, immediate, modifiers, List.copyOf(arguments));
        if (!isResult && apply.bindsImmediate()) {
            mention(immediate, Binding.NUMBER);
        }
        checkArguments(name, apply);
        return apply;
    }

    private static void checkArguments(String name, Term.Apply apply) {
        String signature = apply.operation().signature();
        if (!apply.operation().isMachine() && !apply.modifiers().isEmpty()) {
            throw new IllegalArgumentException(name + " takes no modifiers");
        }
        if (signature.isEmpty()) {
            return;
        }
        if (apply.arguments().size() != signature.length() - 1) {
            throw new IllegalArgumentException(name + " takes " + (signature.length() - 1) + " arguments");
        }
        for (int i = 0; i < apply.arguments().size(); i++) {
            checkType(apply.arguments().get(i), signature.charAt(i + 1));
        }
    }

    private static void checkType(Term term, char wanted) {
        if (term.bare() instanceof Term.Apply apply
                && !apply.operation().signature().isEmpty()
                && (apply.operation().isGeneric()
                        ? Character.isLowerCase(wanted)
                        : apply.operation().signature().charAt(0) != wanted)) {
            throw new IllegalArgumentException(apply.operation().constant() + " gives the wrong type for its place");
        }
    }

    private void mention(String name, Binding kind) {
        if (isResult && !bindings.containsKey(name)) {
            throw new IllegalArgumentException("the pattern does not bind '" + name + "'");
        }
        if (!name.equals("_") && bindings.computeIfAbsent(name, unused -> kind) != kind) {
            throw new IllegalArgumentException("'" + name + "' names both a node and a number");
        }
    }

    private static long bits(String number) {
        if (number.contains(".")) {
            double value = Double.parseDouble(number.substring(0, number.length() - 1));
            return switch (number.charAt(number.length() - 1)) {
                case 'h' -> Short.toUnsignedLong(Float.floatToFloat16((float) value));
                case 'f' -> Integer.toUnsignedLong(Float.floatToRawIntBits((float) value));
                default -> Double.doubleToRawLongBits(value);
            };
        }
        if (number.startsWith("-")) {
            return -bits(number.substring(1));
        }
        return number.startsWith("0x")
                ? Long.parseUnsignedLong(number.substring(2).replace("_", ""), 16)
                : Long.parseLong(number);
    }

    /** The text up to a closing character that no parenthesis or bracket encloses. */
    private String javaUntil(char closer) {
        int start = position;
        for (int depth = 0; position < text.length(); position++) {
            char c = text.charAt(position);
            if (c == closer && depth == 0) {
                return text.substring(start, position++).strip();
            }
            depth += "([".indexOf(c) >= 0 ? 1 : ")]".indexOf(c) >= 0 ? -1 : 0;
        }
        throw expected("'" + closer + "'");
    }

    private String word() {
        String word = match(WORD);
        if (word.isEmpty()) {
            throw expected("a name");
        }
        return word;
    }

    private String match(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(position, text.length());
        if (!matcher.lookingAt()) {
            return "";
        }
        position = matcher.end();
        return matcher.group();
    }

    private boolean take(String token) {
        boolean isThere = text.startsWith(token, position);
        position += isThere ? token.length() : 0;
        return isThere;
    }

    private void expect(String token) {
        if (!take(token)) {
            throw expected("'" + token + "'");
        }
    }

    private void skipSpaces() {
        while (text.startsWith(" ", position)) {
            position++;
        }
    }

    private IllegalArgumentException expected(String what) {
        String place = position < text.length() ? "'" + text.substring(position) + "'" : "the end";
        return new IllegalArgumentException("expected " + what + " at " + place);
    }
}
