package wavesmith.compiler.verify;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import wavesmith.compiler.harness.PassCases;
import wavesmith.testing.TextCases;

class VerifierTest {
    @TestFactory
    Stream<DynamicNode> eachViolationIsNamed() {
        return TextCases.of(
                VerifierTest.class,
                (options, input) -> assertThatIllegalStateException()
                        .isThrownBy(() -> PassCases.run(options, input))
                        .actual()
                        .getMessage());
    }
}
