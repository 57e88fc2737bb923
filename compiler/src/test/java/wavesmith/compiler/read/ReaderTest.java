package wavesmith.compiler.read;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import wavesmith.compiler.harness.PassCases;
import wavesmith.testing.TextCases;

class ReaderTest {
    @TestFactory
    Stream<DynamicNode> cases() {
        return TextCases.of(ReaderTest.class, PassCases::run);
    }
}
