package wavesmith.compiler.opt;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import wavesmith.compiler.harness.PassCases;
import wavesmith.testing.TextCases;

/** Shows the shape that each pass gives to small inputs; the random tests show that their meaning is kept. */
class PassesTest {
    @TestFactory
    Stream<DynamicNode> cases() {
        return TextCases.of(PassesTest.class, PassCases::run);
    }
}
