package wavesmith.compiler.opt;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.text.IrPrinter;
import wavesmith.generator.rules.Rule;
import wavesmith.generator.rules.RuleFile;

/**
 * Applies each rule for source operations alone to random instances of its pattern, at random types and with random
 * promises. Wherever the pattern's value is not poison, the result must have that value too.
 */
class SourceRulesTest {
    private static final int WANTED_FIRINGS = 60;
    private static final int MAX_ATTEMPTS = 20_000;
    private static final int RUNS = 16;

    @TestFactory
    Stream<DynamicTest> everyRuleFiresAndKeepsTheValue() throws IOException {
        return RuleFile.read(Path.of("."), Path.of("src/main/rules/opt/combine.rules")).rules().stream()
                .filter(rule -> rule.pattern().operation().isGeneric())
                .map(rule -> DynamicTest.dynamicTest(rule.location() + " " + rule.text(), () -> check(rule)));
    }

    private static void check(Rule rule) throws ReflectiveOperationException {
        Method method = CombineRules.class.getDeclaredMethod(rule.method(), Node.class);
        method.setAccessible(true);
        Random random = new Random(rule.text().hashCode());
        int firings = 0;
        for (int attempt = 0; attempt < MAX_ATTEMPTS && firings < WANTED_FIRINGS; attempt++) {
            Node root = new SourcePattern(random).build(rule.pattern());
            if (root == null) {
                continue;
            }
            String before = IrPrinter.print(root.block().function());
            CombineRules rules = new CombineRules(root.block().function());
            rules.before(root);
            Node result = (Node) method.invoke(rules, root);
            firings += result != null && isCompared(root, result, random, before) ? 1 : 0;
        }
        assertThat(firings)
                .as("times that the rule fired on a value that is not always poison")
                .isPositive();
    }

    private static boolean isCompared(Node root, Node result, Random random, String before) {
        assertThat(result.type()).as(before).isEqualTo(root.type());
        boolean isCompared = false;
        for (int run = 0; run < RUNS; run++) {
            SourceInterpreter lane =
                    new SourceInterpreter(random, run % root.type().lanes());
            BigInteger wanted = lane.valueOf(root);
            if (wanted != null) {
                isCompared = true;
                BigInteger actual = lane.valueOf(result);
                if (!wanted.equals(actual)) {
                    throw new AssertionError("%s gives %s, not %s, for %s in%n%s%nwhich became%n%s"
                            .formatted(
                                    result,
                                    actual,
                                    wanted,
                                    lane,
                                    before,
                                    IrPrinter.print(root.block().function())));
                }
            }
        }
        return isCompared;
    }
}
