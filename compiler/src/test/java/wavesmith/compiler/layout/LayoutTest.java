package wavesmith.compiler.layout;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import wavesmith.compiler.harness.PassCases;
import wavesmith.testing.TextCases;

class LayoutTest {
    @TestFactory
    Stream<DynamicNode> cases() {
        return TextCases.of(LayoutTest.class, PassCases::run);
    }
}
