package wavesmith.compiler.object.emit;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import wavesmith.compiler.harness.PassCases;
import wavesmith.testing.TextCases;

class EmitterTest {
    @TestFactory
    Stream<DynamicNode> cases() {
        return TextCases.of(EmitterTest.class, PassCases::run);
    }
}
