package wavesmith.compiler.machine.select;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.machine.operands.BankedBuilder;
import wavesmith.compiler.opt.PatternInstance;
import wavesmith.compiler.pipeline.Driver;
import wavesmith.compiler.pipeline.Observer;
import wavesmith.compiler.pipeline.Options;
import wavesmith.compiler.text.IrPrinter;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.generator.rules.Rule;
import wavesmith.generator.rules.RuleFile;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Target;

/**
 * Puts random instances of each selection rule's pattern into a kernel, applies that rule to them, and compares what
 * the emulator makes of the finished code with what the sized operations mean.
 */
class SelectionRulesTest {
    private static final List<String> TARGETS = List.of("gfx1100", "gfx942", "gfx900", "gfx1201", "gfx1201");

    /** For the rules that apply on none of those. */
    private static final List<String> OTHER_TARGETS = List.of("gfx1250", "gfx803", "gfx700");

    private static final int INSTANCES = 16;
    private static final int MAX_ARGUMENTS = 8;
    private static final int ROW = INSTANCES * MAX_ARGUMENTS;
    private static final int ITEMS = 12;
    private static final int MAX_KERNELS = 400;

    /** The store tells the test where an item's rows of input and output are. */
    private static final String KERNEL = """
        target triple = "amdgcn-amd-amdhsa"
        declare i32 @llvm.amdgcn.%1$s.id.x()
        define amdgpu_kernel void @k(ptr addrspace(1) %%in, ptr addrspace(1) %%out) %3$s {
          %%item = call i32 @llvm.amdgcn.%1$s.id.x()
          %%from = getelementptr [%2$d x i64], ptr addrspace(1) %%in, i32 %%item
          %%to = getelementptr [%2$d x i64], ptr addrspace(1) %%out, i32 %%item
          store ptr addrspace(1) %%from, ptr addrspace(1) %%to
          ret void
        }
        """;

    private static final String LOOSE_MODE =
            "\"amdgpu-ieee\"=\"false\" \"denormal-fp-math-f32\"=\"preserve-sign,preserve-sign\"";

    @TestFactory
    Stream<DynamicTest> scalarRulesKeepTheValue() throws IOException {
        return tests("scalar", ScalarRules.class, Bank.SCALAR);
    }

    @TestFactory
    Stream<DynamicTest> vectorRulesKeepTheValue() throws IOException {
        return tests("vector", VectorRules.class, Bank.VECTOR);
    }

    private static Stream<DynamicTest> tests(String name, Class<? extends Selection> matcher, Bank bank)
            throws IOException {
        return RuleFile.read(Path.of("."), Path.of("src/main/rules/machine/select", name + ".rules")).rules().stream()
                .map(rule -> DynamicTest.dynamicTest(rule.location() + " " + rule.text(), () -> {
                    Random random = new Random(rule.text().hashCode());
                    int firings = 0;
                    for (int i = 0; i < MAX_KERNELS && (firings < 4 || i < TARGETS.size()); i++) {
                        Target target = Target.named(TARGETS.get(i % TARGETS.size()));
                        boolean isLoose = i >= 24 && i / TARGETS.size() % 2 == 1;
                        firings += new Trial(rule, matcher, bank, random).run(target, isLoose);
                    }
                    for (int i = 0; i < MAX_KERNELS && firings == 0; i++) {
                        Target target = Target.named(OTHER_TARGETS.get(i % OTHER_TARGETS.size()));
                        firings += new Trial(rule, matcher, bank, random).run(target, false);
                    }
                    assertThat(firings).as("times that the rule fired").isPositive();
                }));
    }

    /** Ends a compile in which the rule applied to nothing. */
    private static final class NothingToRun extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** One kernel. */
    private static final class Trial {
        private final Rule rule;
        private final Class<? extends Selection> matcher;
        private final Bank bank;
        private final Random random;
        private final List<PatternInstance> instances = new ArrayList<>();
        private final List<Node> roots = new ArrayList<>();
        private final List<Node> stores = new ArrayList<>();
        private final List<Integer> fired = new ArrayList<>();

        Trial(Rule rule, Class<? extends Selection> matcher, Bank bank, Random random) {
            this.rule = rule;
            this.matcher = matcher;
            this.bank = bank;
            this.random = random;
        }

        /** Gives the number of instances that the rule took. */
        int run(Target target, boolean isLoose) {
            while (instances.size() < INSTANCES) {
                PatternInstance instance = new PatternInstance(rule, random);
                if (isSuitable(instance)) {
                    instances.add(instance);
                }
            }
            String text =
                    KERNEL.formatted(bank == Bank.SCALAR ? "workgroup" : "workitem", ROW, isLoose ? LOOSE_MODE : "");
            Observer inserter = new Observer() {
                @Override
                public void after(String pass, Function function) {
                    switch (pass) {
                        case "sink" -> insertInstances(function);
                        case "banks" -> applyRule(function);
                        default -> {}
                    }
                }
            };
            Driver driver = new Driver(target, Options.DEFAULT, 1, List.of(inserter, Observer.verifier()));
            try {
                check(driver.compile(text.getBytes(UTF_8)).codeObject(), isLoose);
            } catch (NothingToRun expected) {
                return 0;
            }
            return fired.size();
        }

        /** The selector sees neither constants on the left nor the loads that stand for narrow values. */
        private static boolean isSuitable(PatternInstance instance) {
            for (Node node = instance.function().entry().first(); node != null; node = node.next()) {
                if (node.is(Op.LOAD) || (node.op().commutes() && node.arg(0).isConstant())) {
                    return false;
                }
            }
            return instance.randomArguments().length <= MAX_ARGUMENTS;
        }

        private void insertInstances(Function kernel) {
            Node marker = kernel.entry().terminator().previous();
            Builder builder = new Builder(kernel);
            builder.before(marker);
            for (int i = 0; i < INSTANCES; i++) {
                Node inputs = builder.op(Op.ADD64, marker.arg(1), builder.i64(8L * i * MAX_ARGUMENTS));
                Node root = copy(instances.get(i).root(), builder, inputs, new HashMap<>());
                Node output = builder.op(Op.ADD64, marker.arg(0), builder.i64(8L * i));
                Access access =
                        Access.plain(AddressSpace.GLOBAL, 4 * root.type().dwords(), 8);
                roots.add(root);
                stores.add(builder.withDetail(Op.STORE, Type.VOID, access, output, root));
            }
            marker.remove();
        }

        private Node copy(Node node, Builder builder, Node inputs, Map<Node, Node> copies) {
            if (!copies.containsKey(node)) {
                Node[] arguments = node.args();
                Arrays.setAll(arguments, i -> copy(node.arg(i), builder, inputs, copies));
                Node copy = switch (node.op()) {
                    case CONST -> builder.function().constant(node.type(), node.immediate());
                    case PARAM -> load(node, builder, inputs);
                    default -> builder.add(node.op(), node.type(), node.immediate(), arguments);
                };
                copy.addFlags(node.flags() & Flags.FAST_MATH);
                copies.put(node, copy);
            }
            return copies.get(node);
        }

        private static Node load(Node parameter, Builder builder, Node inputs) {
            Type type = Type.dwords(parameter.type().dwords());
            Node address = builder.op(Op.ADD64, inputs, builder.i64(8 * parameter.immediate()));
            Node value = builder.withDetail(Op.LOAD, type, Access.constant(4 * type.dwords(), 4), address);
            return parameter.type().isBool()
                    ? builder.compare(
                            Op.ICMP32, Predicate.NE, builder.op(Op.AND32, value, builder.i32(1)), builder.i32(0))
                    : value;
        }

        private void applyRule(Function kernel) {
            BankedBuilder builder = new BankedBuilder(kernel);
            for (int i = 0; i < INSTANCES; i++) {
                Node root = roots.get(i);
                builder.before(root);
                Node selected = root.bank() == bank && isOffered(kernel.target(), root) ? select(builder, root) : null;
                if (selected == null) {
                    stores.get(i).remove();
                    continue;
                }
                if (selected != root) {
                    root.replaceWith(selected);
                }
                fired.add(i);
            }
            if (fired.isEmpty()) {
                throw new NothingToRun();
            }
        }

        private static boolean isOffered(Target target, Node root) {
            return !root.op().name().endsWith("2X32") || target.has(Opcode.of(Opcodes.V_PK_ADD_F32));
        }

        private Node select(BankedBuilder builder, Node root) {
            try {
                Selection rules =
                        matcher.getDeclaredConstructor(BankedBuilder.class).newInstance(builder);
                Method method = matcher.getDeclaredMethod(rule.method(), Node.class);
                method.setAccessible(true);
                return (Node) method.invoke(rules, root);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(rule.location(), e);
            }
        }

        private void check(byte[] codeObject, boolean isLoose) {
            long[] input = new long[ITEMS * ROW];
            long[] output = new long[ITEMS * ROW];
            for (int at = 0; at < input.length; at += MAX_ARGUMENTS) {
                long[] arguments = instances.get(at / MAX_ARGUMENTS % INSTANCES).randomArguments();
                System.arraycopy(arguments, 0, input, at, arguments.length);
            }
            Emulator.load(codeObject)
                    .run(Launch.of("k")
                            .global(ITEMS)
                            .local(bank == Bank.SCALAR ? 1 : ITEMS)
                            .arguments(Argument.buffer(input), Argument.buffer(output)));
            for (int i : fired) {
                PatternInstance instance = instances.get(i);
                // Only whole numbers are sure to give the same where denormals are flushed.
                for (int item = 0; item < ITEMS && (!isLoose || instance.isFast()); item++) {
                    int at = item * ROW + i * MAX_ARGUMENTS;
                    long[] arguments = Arrays.copyOfRange(input, at, at + MAX_ARGUMENTS);
                    if (!instance.gives(arguments, output[item * ROW + i])) {
                        throw new AssertionError("%x is wrong for %s in%n%s"
                                .formatted(
                                        output[item * ROW + i],
                                        Arrays.toString(arguments),
                                        IrPrinter.print(instance.function())));
                    }
                }
            }
        }
    }
}
