package wavesmith.compiler.opt;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.text.IrPrinter;
import wavesmith.generator.rules.Rule;
import wavesmith.generator.rules.RuleFile;

/** Builds random instances of each rule's pattern, applies that rule alone, and runs both sides on random values. */
class RulesTest {
    private static final int WANTED_FIRINGS = 40;
    private static final int MAX_ATTEMPTS = 6000;
    private static final int RUNS = 12;

    @TestFactory
    Stream<DynamicTest> everyRuleFiresAndKeepsTheValue() throws IOException {
        return RuleFile.read(Path.of("."), Path.of("src/main/rules/opt/combine.rules")).rules().stream()
                .filter(rule -> !rule.pattern().operation().isGeneric())
                .map(rule -> DynamicTest.dynamicTest(rule.location() + " " + rule.text(), () -> check(rule)));
    }

    private static void check(Rule rule) throws ReflectiveOperationException {
        Method method = CombineRules.class.getDeclaredMethod(rule.method(), Node.class);
        method.setAccessible(true);
        Random random = new Random(rule.text().hashCode());
        int firings = 0;
        for (int attempt = 0; attempt < MAX_ATTEMPTS && firings < WANTED_FIRINGS; attempt++) {
            firings += fires(method, new PatternInstance(rule, random), random) ? 1 : 0;
        }
        assertThat(firings).as("times that the rule fired").isPositive();
    }

    private static boolean fires(Method rule, PatternInstance instance, Random random)
            throws ReflectiveOperationException {
        Node root = instance.root();
        CombineRules rules = new CombineRules(instance.function());
        for (Node node = root.block().first(); node != null; node = node.next()) {
            rules.divergence().visit(node);
        }
        rules.before(root);
        Node result = (Node) rule.invoke(rules, root);
        for (int run = 0; result != null && run < RUNS; run++) {
            compare(instance, result, random);
        }
        return result != null;
    }

    private static void compare(PatternInstance instance, Node result, Random random) {
        long[] arguments = instance.randomArguments();
        byte[] memory = new byte[16];
        random.nextBytes(memory);
        Interpreter zeros = new Interpreter(arguments, memory, 0);
        long wanted = zeros.run(instance.function()).getFirst();
        Interpreter ones = new Interpreter(arguments, memory, -1);
        long defined = ~(wanted ^ ones.run(instance.function()).getFirst());
        assertThat(result.type()).isEqualTo(instance.root().type());
        if (!instance.agree(wanted & defined, zeros.bits(result) & defined)
                || !instance.agree(wanted & defined, ones.bits(result) & defined)) {
            throw new AssertionError("%s gives %x, not %x, for %s in%n%s"
                    .formatted(
                            result,
                            zeros.bits(result),
                            wanted,
                            Arrays.toString(arguments),
                            IrPrinter.print(instance.function())));
        }
    }
}
