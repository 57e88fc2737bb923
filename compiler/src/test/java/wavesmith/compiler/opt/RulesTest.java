package wavesmith.compiler.opt;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import wavesmith.compiler.analysis.ControlFlow;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.text.IrPrinter;
import wavesmith.generator.rules.Rule;
import wavesmith.generator.rules.RuleFile;
import wavesmith.generator.rules.Term;

/** Builds random instances of each rule's pattern, applies that rule alone, and runs both sides on random values. */
class RulesTest {
    private static final int WANTED_FIRINGS = 60;
    private static final int MAX_ATTEMPTS = 6000;
    private static final int RUNS = 12;

    @TestFactory
    Stream<DynamicTest> everyRuleFiresAndKeepsTheValue() throws IOException {
        return RuleFile.read(Path.of("."), Path.of("src/main/rules/opt/combine.rules")).rules().stream()
                .map(rule -> DynamicTest.dynamicTest(rule.location() + " " + rule.text(), () -> check(rule)));
    }

    private static void check(Rule rule) throws ReflectiveOperationException {
        Method method = CombineRules.class.getDeclaredMethod(rule.method(), Node.class);
        method.setAccessible(true);
        Random random = new Random(rule.text().hashCode());
        int firings = 0;
        for (int attempt = 0; attempt < MAX_ATTEMPTS && firings < WANTED_FIRINGS; attempt++) {
            firings += new Instance(rule, random).tryOut(method) ? 1 : 0;
        }
        assertThat(firings).as("times that the rule fired").isPositive();
    }

    /** One function that holds a rule's pattern. */
    private static final class Instance {
        private final Rule rule;
        private final Random random;
        private final RandomValues values;
        private final Map<String, Node> nodes = new HashMap<>();
        private final Map<String, Long> numbers = new HashMap<>();
        private final Map<Long, FloatFormat> floatParameters = new HashMap<>();
        /** With fast math, floats are small whole numbers, for which every order of evaluation is exact. */
        private final boolean isFast;

        Instance(Rule rule, Random random) {
            this.rule = rule;
            this.random = random;
            values = new RandomValues(random);
            isFast = isFloatRule() && random.nextBoolean();
        }

        private boolean isFloatRule() {
            return rule.location().startsWith("float");
        }

        boolean tryOut(Method method) throws ReflectiveOperationException {
            Node root = build(rule.pattern(), Type.I32, "");
            values.add(Op.RETURN, Type.VOID, 0, root);
            ControlFlow.analyse(values.function());
            CombineRules rules = new CombineRules(values.function());
            for (Node node = root.block().first(); node != null; node = node.next()) {
                rules.reduceAmounts(node);
                rules.divergence().visit(node);
            }
            rules.before(root);
            Node result = (Node) method.invoke(rules, root);
            for (int run = 0; result != null && run < RUNS; run++) {
                compare(root, result);
            }
            return result != null;
        }

        private void compare(Node root, Node result) {
            long[] parameters = new long[values.parameterCount()];
            for (int i = 0; i < parameters.length; i++) {
                FloatFormat format = floatParameters.get((long) i);
                parameters[i] = format != null ? someFloats(format) : values.number();
            }
            byte[] memory = new byte[16];
            random.nextBytes(memory);
            Interpreter zeros = new Interpreter(parameters, memory, 0);
            Interpreter ones = new Interpreter(parameters, memory, -1);
            long wanted = zeros.run(values.function()).getFirst();
            long defined = ~(wanted ^ ones.run(values.function()).getFirst());
            boolean dependsOnUndefined = defined != -1 && root.is(Op.SELECT32);
            assertThat(result.type()).isEqualTo(root.type());
            if (!dependsOnUndefined && !agree(root, wanted & defined, zeros.bits(result) & defined)) {
                throw new AssertionError("%s gives %x, not %x, for %s in%n%s"
                        .formatted(
                                result,
                                zeros.bits(result),
                                wanted,
                                Arrays.toString(parameters),
                                IrPrinter.print(values.function())));
            }
        }

        private boolean agree(Node root, long wanted, long actual) {
            if (!isFloatRule() || root.type().isBool()) {
                return wanted == actual;
            }
            FloatFormat format = FloatFormat.of(root.op().name());
            for (int shift = 0; shift <= (root.op().name().contains("2X") ? format.bits : 0); shift += format.bits) {
                double a = format.decode(wanted >>> shift);
                double b = format.decode(actual >>> shift);
                if (Double.compare(a, b) != 0 && !(isFast && a == b)) {
                    return false;
                }
            }
            return true;
        }

        private long someFloats(FloatFormat format) {
            long low = someFloat(format);
            return format == FloatFormat.DOUBLE ? low : low | someFloat(format) << format.bits;
        }

        private long someFloat(FloatFormat format) {
            double[] edges = {0, -0.0, 1, -1, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 1e-40};
            return format.encode(
                    isFast
                            ? random.nextInt(9) - 4
                            : random.nextBoolean() ? edges[random.nextInt(edges.length)] : random.nextGaussian());
        }

        private Node build(Term term, Type type, String user) {
            return switch (term) {
                case Term.Name(String name) -> nodes.containsKey(name) ? nodes.get(name) : name(name, leaf(type, user));
                case Term.Alias(String name, Term pattern) -> name(name, build(pattern, type, user));
                case Term.Literal(long bits) -> values.function().constant(type, bits);
                case Term.Constant(String name) ->
                    values.function()
                            .constant(type, number(name, random.nextBoolean() ? values.amount() : values.number()));
                case Term.Apply apply -> apply(apply, type, user);
                case Term.Call call -> throw new IllegalArgumentException(call.java());
            };
        }

        private Node name(String name, Node node) {
            if (!name.equals("_")) {
                nodes.put(name, node);
            }
            return node;
        }

        private long number(String name, long fresh) {
            return name.isEmpty() ? fresh : numbers.computeIfAbsent(name, unused -> fresh);
        }

        private Node leaf(Type type, String user) {
            if (isFloatRule() && !type.isBool() && (user.startsWith("F") || user.equals("SELECT32"))) {
                return floatLeaf(type, user);
            }
            return switch (random.nextInt(8)) {
                case 0 -> values.function().constant(type, values.number());
                case 1 -> type.bits() == 32 ? shortLoad() : values.shaped(type);
                default -> values.shaped(type);
            };
        }

        private Node shortLoad() {
            Access access = Access.plain(AddressSpace.LDS, 1 + random.nextInt(2), 1);
            return values.withDetail(Op.LOAD, Type.I32, access, values.parameter(Type.I32));
        }

        private Node floatLeaf(Type type, String user) {
            FloatFormat format = FloatFormat.of(user.split("_", -1)[0]);
            if (random.nextInt(4) == 0) {
                return values.function().constant(type, someFloats(format));
            }
            Node parameter = values.parameter(type);
            floatParameters.put(parameter.immediate(), format);
            String wrapper = random.nextBoolean() ? "FNEG" : "FCANON";
            return random.nextBoolean() || user.contains("2X")
                    ? parameter
                    : values.op(Op.valueOf(wrapper + format.bits), parameter);
        }

        private Node apply(Term.Apply apply, Type type, String user) {
            Op op = Op.valueOf(apply.operation().constant());
            if (op == Op.UNDEF) {
                return values.function().undef(type);
            }
            List<Term> terms = apply.arguments();
            Node[] arguments = new Node[terms.size()];
            for (int i = 0; i < arguments.length; i++) {
                Type argumentType = op.hasSignature() ? op.argumentType(i) : op == Op.EXTRACT ? Type.I64 : Type.I32;
                arguments[i] = build(terms.get(i), argumentType, op == Op.TUPLE ? user : op.name());
            }
            Node node = values.add(op, op.hasSignature() ? op.resultType() : type, immediate(apply, op), arguments);
            node.addFlags(isFast ? Flags.FAST_MATH : 0);
            return RandomValues.divergent(node);
        }

        private long immediate(Term.Apply apply, Op op) {
            String text = apply.immediate();
            if (apply.bindsImmediate()) {
                return number(text, op.name().contains("CMP") ? values.predicate(op) : values.amount());
            }
            try {
                return text.isEmpty()
                        ? 0
                        : Character.isDigit(text.charAt(0))
                                ? Long.parseLong(text)
                                : Predicate.class.getField(text).getInt(null);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(text, e);
            }
        }
    }
}
