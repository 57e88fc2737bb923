package wavesmith.generator.rules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Writes the class for a rule file. It decides in three steps: a switch on the node's operation, a comparison of the
 * operations of its arguments, and then one method for each rule that is still possible.
 */
final class MatcherClass {
    /** Keeps a method well under the 8,000 bytes of bytecode beyond which HotSpot does not compile it. */
    private static final int RULES_PER_METHOD = 80;

    private static final String HEAD = """
        // Generated from %s. Do not edit.
        package %s;

        import static wavesmith.compiler.ir.Flags.*;
        import static wavesmith.compiler.ir.Predicate.*;
        import static wavesmith.isa.Opcodes.*;

        import org.jspecify.annotations.Nullable;
        import wavesmith.compiler.ir.*;
        import wavesmith.isa.Opcode;
        import wavesmith.isa.Opcodes;
        import wavesmith.isa.Slot;
        %s
        @SuppressWarnings({"all", "cast", "NullAway"})
        final class %4$s extends %5$s {
            %4$s(%8$s context) {
                super(context);
            }

            /** What the first rule that applies gives, or null if there is none. */
            public @Nullable Node rewrite(Node node) {
                return switch (node.op()) {
        %6$s            case MACHINE -> rewriteInstruction(node);
                    default -> null;
                };
            }

            private @Nullable Node rewriteInstruction(Node node) {
        %7$s        return null;
            }

            /** Work that is done once before a loop must not be drawn into it. */
            private static boolean servesOnly(Node part, Node root) {
                return part.uses() == 1 && (!part.isPlaced() || part.block().loop() == root.block().loop());
            }

            private static boolean isPlainInstruction(Node node) {
                Opcode opcode = node.opcode();
                return node.modifiers() == opcode.defaultModifiers() && node.encoding() == opcode.generalEncoding();
            }

            private static int argumentOrders(Node node) {
                return node.opcode().swapped() == node.opcode() ? 2 : 1;
            }

            private static Type sourceTypeOf(int opcodeId, int index) {
                Opcode opcode = Opcode.of(opcodeId);
                if (index >= opcode.sourceCount()) {
                    return Type.I32;
                }
                Slot slot = opcode.source(index);
                return slot.isLaneMask() ? Type.I1 : slot.dwords() == 2 ? Type.I64 : Type.I32;
            }
        """;

    private final StringBuilder methods = new StringBuilder();
    private final Map<String, Integer> timesNamed = new HashMap<>();

    private MatcherClass() {}

    static String write(RuleFile file, String packageName, String className) {
        Map<RuleOperation, List<Rule>> byRoot = new LinkedHashMap<>();
        for (Rule rule : file.rules()) {
            byRoot.computeIfAbsent(rule.pattern().operation(), unused -> new ArrayList<>())
                    .add(rule);
        }
        MatcherClass matcher = new MatcherClass();
        StringBuilder opCases = new StringBuilder();
        StringBuilder opcodeCases = new StringBuilder();
        byRoot.forEach((root, rules) -> {
            String call = matcher.writeChoice(root, rules) + "(node)";
            if (root.isMachine()) {
                opcodeCases.append("            case " + root.java() + ": return " + call + ";\n");
            } else {
                opCases.append("            case " + root.constant() + " -> " + call + ";\n");
            }
        });
        StringBuilder imports = new StringBuilder();
        file.imports().forEach(line -> imports.append(line).append(";\n"));
        String opcodeSwitch = "        switch (node.opcode().id()) {\n" + opcodeCases + "        }\n";
        Object source = file.files().getFirst().getFileName();
        return HEAD.formatted(
                        source, packageName, imports, className, file.base(), opCases, opcodeSwitch, file.context())
                + matcher.methods
                + "}\n";
    }

    /** Writes the method that tries these rules in order, and gives its name. */
    private String writeChoice(RuleOperation root, List<Rule> rules) {
        String name = uniqueName("on_" + root.constant().toLowerCase(Locale.ROOT));
        int count = Math.min(rules.size(), RULES_PER_METHOD);
        StringBuilder body = new StringBuilder();
        for (Rule rule : rules.subList(0, count)) {
            methods.append('\n').append(RuleMethod.write(rule));
            body.append("        if (" + guard(rule.pattern()) + "(result = " + rule.method() + "(node)) != null) {\n");
            body.append("            return result;\n        }\n");
        }
        String rest = count == rules.size() ? "null" : writeChoice(root, rules.subList(count, rules.size())) + "(node)";
        methods.append("\n    private @Nullable Node " + name + "(Node node) {\n");
        for (int i = 0; i < root.signature().length() - 1; i++) {
            if (body.indexOf("op" + i + " ==") >= 0) {
                methods.append("        Op op" + i + " = node.arg(" + i + ").op();\n");
            }
        }
        methods.append("        Node result;\n").append(body).append("        return " + rest + ";\n    }\n");
        return name;
    }

    /** A test of the arguments' operations, ending in {@code &&}; empty if the pattern takes any. */
    private static String guard(Term.Apply pattern) {
        String straight = pattern.operation().signature().isEmpty() ? "" : argumentTests(pattern, 0);
        if (straight.isEmpty()) {
            return "";
        }
        String swapped = pattern.operation().commutes() ? argumentTests(pattern, 1) : straight;
        return (straight.equals(swapped) ? straight : "(" + straight + " || " + swapped + ")") + " && ";
    }

    private static String argumentTests(Term.Apply pattern, int swap) {
        List<String> tests = new ArrayList<>();
        for (int i = 0; i < pattern.arguments().size(); i++) {
            Term argument = pattern.arguments().get(i < 2 ? i ^ swap : i).bare();
            if (argument instanceof Term.Apply apply) {
                RuleOperation operation = apply.operation();
                tests.add("op" + i + " == " + (operation.isMachine() ? "Op.MACHINE" : operation.java()));
            } else if (!(argument instanceof Term.Name)) {
                tests.add(
                        pattern.operation().isGeneric()
                                ? "(op%1$d == Op.CONST || op%1$d == Op.AGGREGATE)".formatted(i)
                                : "op" + i + " == Op.CONST");
            }
        }
        return String.join(" && ", tests);
    }

    private String uniqueName(String name) {
        int times = timesNamed.merge(name, 1, Integer::sum);
        return times == 1 ? name : name + "$" + times;
    }
}
