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

    private void match(Term pattern, String value) {
        switch (pattern) {
            case Term.Name(String name) -> bind("Node", name, value);
            case Term.Literal(long bits) -> open("if (" + value + ".isConstant(" + literal(bits) + "))");
            case Term.Alias(String name, Term inner) -> {
                bind("Node", name, value);
                match(inner, name);
            }
            case Term.Constant(String name) -> {
                open("if (" + value + ".isConstant())");
                bind("long", name, value + ".immediate()");
            }
            case Term.Apply apply -> {
                String node = value;
                if (!bound.contains(value)) {
                    node = "node$" + ++temporaries;
                    bind("Node", node, value);
                }
                Operation operation = apply.operation();
                String test = node + (operation.isMachine() ? ".isMachine(" : ".is(") + operation.java() + ")";
                matchApplication(apply, node, new ArrayList<>(List.of(test)));
            }
            case Term.Call call -> throw new IllegalArgumentException("a pattern cannot call " + call.java());
        }
    }

    private void matchApplication(Term.Apply apply, String node, List<String> tests) {
        Operation operation = apply.operation();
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
            match(arguments.get(i), node + ".arg(" + index + ")");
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
        return switch (result) {
            case Term.Name(String name) -> name;
            case Term.Call(String java) -> java;
            case Term.Literal(long bits) -> "constant(" + type + ", " + literal(bits) + ")";
            case Term.Constant(String java) -> "constant(" + type + ", " + java + ")";
            case Term.Apply apply -> "make(" + parts(apply) + ")";
            case Term.Alias alias -> throw new IllegalArgumentException("a result cannot bind " + alias.name());
        };
    }

    private static String parts(Term.Apply apply) {
        Operation operation = apply.operation();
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
