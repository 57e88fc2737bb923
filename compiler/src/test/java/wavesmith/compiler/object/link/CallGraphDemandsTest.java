package wavesmith.compiler.object.link;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.FinishedFunction;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

class CallGraphDemandsTest {
    private static final String INDIRECT = "*";

    private final List<FinishedFunction> functions = new ArrayList<>();

    private void define(String name, int vgprs, int frameBytes, String... callees) {
        CodeFunction function = new CodeFunction(name, name.startsWith("kernel"), Target.named("gfx1100"));
        function.reserve(Operand.vgpr(vgprs - 1, 1));
        function.setFrame(frameBytes, false);
        for (String callee : callees) {
            function.noteCall(callee.equals(INDIRECT) ? null : callee);
        }
        functions.add(new FinishedFunction(function, new byte[0], List.of()));
    }

    private void assertDemand(int function, int vgprs, long stackBytes, boolean unbounded) {
        assertThat(CallGraphDemands.of(functions)[function])
                .extracting(Demand::vgprs, Demand::stackBytes, Demand::unboundedStack)
                .containsExactly(vgprs, stackBytes, unbounded);
    }

    @Test
    void takesTheDeepestStackAndTheMostRegisters() {
        define("kernel", 5, 4, "left", "right");
        define("left", 40, 16, "leaf");
        define("right", 8, 48, "leaf");
        define("leaf", 9, 20);
        define("unused", 200, 1000);
        assertDemand(0, 40, 16 + 48 + 20, false);
        assertDemand(2, 9, 48 + 20, false);
    }

    @Test
    void recursionLeavesTheStackUnboundedForItsCallersOnly() {
        define("even", 10, 16, "odd");
        define("odd", 20, 32, "even", "leaf");
        define("leaf", 30, 8);
        define("self", 4, 16, "self");
        define("kernel", 1, 0, "odd");
        assertDemand(0, 30, 16 + 32 + 8, true);
        assertDemand(2, 30, 8, false);
        assertDemand(3, 4, 16, true);
        assertDemand(4, 30, 16 + 32 + 8, true);
    }

    @Test
    void anUnknownCalleeMayBeAnyFunctionButNoKernel() {
        define("kernel", 1, 0, "middle");
        define("middle", 2, 16, INDIRECT);
        define("kernel2", 99, 0);
        define("kernel3", 3, 0, "undefined");
        define("candidate", 50, 400);
        assertDemand(0, 50, 16, true);
        assertDemand(3, 50, 0, true);
    }

    @Test
    void aLongChainOfCallsNeedsNoDeepRecursion() {
        int length = 50_000;
        for (int i = 0; i < length; i++) {
            define("f" + i, 1, 16, "f" + (i + 1));
        }
        define("f" + length, 7, 0);
        assertDemand(0, 7, 16L * length, false);
    }
}
