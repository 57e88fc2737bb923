package wavesmith.compiler.machine.regalloc;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import wavesmith.compiler.harness.PassCases;
import wavesmith.testing.TextCases;

class AllocationTest {
    @TestFactory
    Stream<DynamicNode> cases() {
        return TextCases.of(AllocationTest.class, PassCases::run);
    }
}
