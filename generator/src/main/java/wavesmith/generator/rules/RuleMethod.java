package wavesmith.generator.rules;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes the method that tries one rule on a node whose operation is known to be the pattern's. */
final class RuleMethod {
    private final StringBuilder out = new StringBuilder();
    private final Set<String> bound = new HashSet<>(Set.of("node"));
    private int depth = 1;
    private int temporaries;

    private RuleMethod() {}

    static String write(Rule rule) {
        RuleMethod method = new RuleMethod();
        method.line("// " + rule.location() + ": " + rule.text());
        method.open("private @Nullable Node " + rule.method() + "(Node node)");
        method.matchApplication(rule.pattern(), "node", new ArrayList<>());
        if (!rule.condition().isEmpty()) {
            method.open("if (" + rule.condition() + ")");
        }
        method.finish(rule.result());
        return method.out.toString();
    }

    private void finish(Term result) {
        if (result instanceof Term.Call(String java)) {
            line("Node result$ = " + java + ";");
            open("if (result$ != null)");
            line("return result$;");
        } else if (result instanceof Term.Apply apply && apply.operation().isMachine()) {
            line("return makeInstead(node, " + parts(apply) + ");");
        } else {
            line("return " + build(result, "node.type()") + ";");
        }
        boolean canFail = depth > 2;
        while (depth > 2) {
            close();
        }
        if (canFail) {
            line("return null;");
        }
        close();
    }

    /** Under a generic operation, a constant also matches a vector that is filled with it. */
    private void match(Term pattern, String value, boolean isGeneric) {
        String scalar = isGeneric ? "splatted(" + value + ")" : value;
        switch (pattern) {
            case Term.Name(String name) -> bind("Node", name, value);
            case Term.Literal(long bits) -> open("if (" + scalar + ".isConstant(" + literal(bits) + "))");
            case Term.Alias(String name, Term inner) -> {
                bind("Node", name, value);
                match(inner, name, isGeneric);
            }
            case Term.Constant(String name) -> {
                open("if (" + scalar + ".isConstant())");
                bind("long", name, scalar + ".immediate()");
            }
            case Term.Apply apply -> {
                String node = value;
                if (!bound.contains(value)) {
                    node = "node$" + ++temporaries;
                    bind("Node", node, value);
                }
                RuleOperation operation = apply.operation();
                String test = node + (operation.isMachine() ? ".isMachine(" : ".is(") + operation.java() + ")";
                matchApplication(apply, node, new ArrayList<>(List.of(test)));
            }
            case Term.Call call -> throw new IllegalArgumentException("a pattern cannot call " + call.java());
        }
    }

    private void matchApplication(Term.Apply apply, String node, List<String> tests) {
        RuleOperation operation = apply.operation();
        List<Term> arguments = apply.arguments();
        if (operation.isMachine()) {
            tests.add("isPlainInstruction(" + node + ")");
        }
        if (operation.signature().isEmpty()) {
            tests.add(node + ".argCount() == " + arguments.size());
        }
        if (operation.constant().equals("EXTRACT")) {
            tests.add(node + ".type().dwords() == 1");
        }
        if (apply.isOnce()) {
            tests.add("servesOnly(" + node + ", node)");
        }
        if (!apply.immediate().isEmpty() && !apply.bindsImmediate()) {
            tests.add(node + ".immediate() == (" + apply.immediate() + ")");
        }
        if (!tests.isEmpty()) {
            open("if (" + String.join(" && ", tests) + ")");
        }
        if (apply.bindsImmediate()) {
            bind("long", apply.immediate(), node + ".immediate()");
        }
        String swap = "swap$" + ++temporaries;
        boolean mayCommute = operation.commutes() || (operation.isMachine() && arguments.size() >= 2);
        if (mayCommute) {
            String orders = operation.isMachine() ? "argumentOrders(" + node + ")" : "2";
            open("for (int %1$s = 0; %1$s < %2$s; %1$s++)".formatted(swap, orders));
        }
        for (int i = 0; i < arguments.size(); i++) {
            String index = !mayCommute || i > 1 ? Integer.toString(i) : i == 0 ? swap : "1 - " + swap;
            match(arguments.get(i), node + ".arg(" + index + ")", operation.isGeneric());
        }
    }

    private void bind(String type, String name, String value) {
        if (name.isEmpty() || name.equals("_")) {
            return;
        }
        if (bound.add(name)) {
            line(type + " " + name + " = " + value + ";");
        } else {
            open("if (" + value + " == " + name + ")");
        }
    }

    private static String build(Term result, String type) {
        if (type.isEmpty() && !(result instanceof Term.Name || result instanceof Term.Call)) {
            throw new IllegalArgumentException("nothing tells the type of " + result);
        }
        return switch (result) {
            case Term.Name(String name) -> name;
            case Term.Call(String java) -> java;
            case Term.Literal(long bits) -> "constant(" + type + ", " + literal(bits) + ")";
            case Term.Constant(String java) -> "constant(" + type + ", " + java + ")";
            case Term.Apply apply ->
                apply.operation().isGeneric() ? buildGeneric(apply, type) : "make(" + parts(apply) + ")";
            case Term.Alias alias -> throw new IllegalArgumentException("a result cannot bind " + alias.name());
        };
    }

    private static String buildGeneric(Term.Apply apply, String type) {
        String signature = apply.operation().signature();
        List<String> parts = new ArrayList<>(
                List.of(apply.operation().java(), type, apply.immediate().isEmpty() ? "0" : apply.immediate()));
        for (int i = 0; i < apply.arguments().size(); i++) {
            char letter = signature.charAt(i + 1);
            parts.add(build(
                    apply.arguments().get(i), letter == signature.charAt(0) ? type : typeOfArguments(apply, letter)));
        }
        return "add(" + String.join(", ", parts) + ")";
    }

    /** Java for the type that a letter of a signature stands for, by the names among the arguments; empty if none tells. */
    private static String typeOfArguments(Term.Apply apply, char letter) {
        for (int i = 0; i < apply.arguments().size(); i++) {
            String type = apply.operation().signature().charAt(i + 1) == letter
                    ? typeOf(apply.arguments().get(i))
                    : "";
            if (!type.isEmpty()) {
                return type;
            }
        }
        return "";
    }

    private static String typeOf(Term term) {
        if (!(term instanceof Term.Apply apply)) {
            return term instanceof Term.Name(String name) ? name + ".type()" : "";
        }
        String operands = typeOfArguments(apply, 'T');
        return apply.operation().signature().startsWith("B") && !operands.isEmpty()
                ? operands + ".withScalar(Type.I1)"
                : operands;
    }

    private static String parts(Term.Apply apply) {
        RuleOperation operation = apply.operation();
        List<String> parts = new ArrayList<>();
        parts.add(operation.java());
        parts.add(apply.immediate().isEmpty() ? "0" : apply.immediate());
        if (operation.isMachine()) {
            parts.add(apply.modifiers().isEmpty() ? "0" : apply.modifiers());
        }
        for (int i = 0; i < apply.arguments().size(); i++) {
            parts.add(build(apply.arguments().get(i), operation.argumentType(i)));
        }
        return String.join(", ", parts);
    }

    private static String literal(long bits) {
        return bits >= -64 && bits <= 64 ? Long.toString(bits) : "0x" + Long.toHexString(bits) + "L";
    }

    private void open(String head) {
        line(head + " {");
        depth++;
    }

    private void close() {
        depth--;
        line("}");
    }

    private void line(String text) {
        out.repeat("    ", depth).append(text).append('\n');
    }
}
