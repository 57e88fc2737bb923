package wavesmith.generator.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleCompilerTest {
    @TempDir
    Path module;

    @BeforeEach
    void declareOperations() throws IOException {
        write("src/main/java/wavesmith/compiler/ir/Op.java", """
            enum Op {
                TUPLE,
                ADD32("www~"),
                SUB32("www"),
                ICMP32("bww");
            }
            """);
    }

    private Path write(String name, String text) throws IOException {
        Path file = module.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private List<Rule> read(String text) throws IOException {
        return RuleFile.read(module, write("src/main/rules/opt/test.rules", text))
                .rules();
    }

    @Test
    void alternativesExpandInStepAndIndentedLinesContinue() throws IOException {
        List<Rule> rules = read("""
            # A comment.
            zero: ({add,sub}32 x # ) # Another.
                if isSmall(x) => {x,1}
            """);
        assertThat(rules)
                .extracting(Rule::text)
                .containsExactly("(add32 x # ) if isSmall(x) => x", "(sub32 x # ) if isSmall(x) => 1");
        assertThat(rules).extracting(Rule::location).containsOnly("test.rules:2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        a: (plus x y) => x                    | unknown operation 'plus'
        a: (add32 x) => x                     | add32 takes 2 arguments
        a: (add32 x y) => z                   | the pattern does not bind 'z'
        a: (add32 x #x) => x                  | 'x' names both a node and a number
        a: (add32 (icmp32 x y) y) => x        | ICMP32 gives the wrong type
        a: (add32 x y) => (icmp32 x y)        | ICMP32 gives the wrong type
        a: (add32 x y) x                      | expected '=>'
        a: (add32 x y => x                    | expected a name
        a: (add32 x {1,2}) => {1,2,3}         | differ in length
        include absent                        | absent.rules is missing
        """)
    void faultsNameFileAndLine(String rule, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("extends Base\n" + rule))
                .withMessageStartingWith("test.rules:2: ")
                .withMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        (add32 x y) => x                  | (add32 x 0)
        (add32 x #c) => x                 | (add32 5 x)
        (sub32 x x) => 0                  | (sub32 y y)
        (sub32 (add32 x y) y) => x        | (sub32 (add32:once a b) a)
        (icmp32[p] x y) => true           | (icmp32[EQ] x y)
        """)
    void aRuleThatCannotFireFailsTheBuild(String first, String second) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("first: " + first + "\nsecond: " + second + " => 0"))
                .withMessage("test.rules:2: second can never fire, since first at test.rules:1 comes first");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        (add32 x y) if holds(x) => x      | (add32 x 0)
        (add32 x y) => perhaps(x)         | (add32 x 0)
        (sub32 x #c) => x                 | (sub32 5 x)
        (sub32 x x) => 0                  | (sub32 _ _)
        (sub32 (add32:once x y) z) => x   | (sub32 (add32 x y) z)
        (icmp32[EQ] x y) => true          | (icmp32[p] x y)
        """)
    void aRuleThatCanFireIsKept(String first, String second) throws IOException {
        assertThat(read("first: " + first + "\nsecond: " + second + " => 0")).hasSize(2);
    }

    @Test
    void aFileBecomesAClassWithTheRulesThatItIncludes() throws IOException {
        write("src/main/rules/opt/two-words.rules", "extends Base\ninclude part\n");
        write("src/main/rules/opt/part.rules", "zero: (add32 x 0) => x\n");
        RuleCompiler.generate(module, module.resolve("out"));
        assertThat(module.resolve("out/wavesmith/compiler/opt/TwoWordsRules.java"))
                .content()
                .contains("class TwoWordsRules extends Base", "// part.rules:1: (add32 x 0) => x");
    }

    @Test
    void aFileCanNameWhatItsConstructorTakes() throws IOException {
        write("src/main/rules/opt/some.rules", "extends Base with Builder\nzero: (add32 x 0) => x\n");
        RuleCompiler.generate(module, module.resolve("out"));
        assertThat(module.resolve("out/wavesmith/compiler/opt/SomeRules.java"))
                .content()
                .contains("extends Base {", "SomeRules(Builder context)");
    }

    @Test
    void aFileThatNothingUsesFailsTheBuild() throws IOException {
        write("src/main/rules/opt/part.rules", "zero: (add32 x 0) => x\n");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RuleCompiler.generate(module, module.resolve("out")))
                .withMessageStartingWith("part.rules:1: ");
    }
}
