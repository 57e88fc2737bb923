package wavesmith.compiler.machine.regalloc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import wavesmith.compiler.harness.Execution;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Launch;

/** Inline assembly that overwrites registers which the allocator counted on. */
class ClobberTest {
    private static final String KERNEL = """
        define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,64" ATTRIBUTES {
          %x = load volatile i32, ptr addrspace(1) %out
          STATEMENT
          %y = add i32 %x, 1
          store i32 %y, ptr addrspace(1) %out
          ret void
        }
        """;

    private static void check(String target, String attributes, String statement) {
        int[] out = {41};
        Execution.launch(
                KERNEL.replace("ATTRIBUTES", attributes).replace("STATEMENT", statement),
                target,
                Launch.of("k").arguments(Argument.buffer(out)));
        assertThat(out).containsExactly(42);
    }

    private static String clobbers(String kind, int first, int end) {
        return IntStream.range(first, end).mapToObj(i -> "~{" + kind + i + "}").collect(Collectors.joining(","));
    }

    @Test
    void anAgprBeyondTheBudgetIsNamedByItsNumber() {
        check(
                "gfx950",
                "\"amdgpu-waves-per-eu\"=\"8,8\"",
                "call void asm sideeffect \"v_accvgpr_write_b32 $0, 0\", \"~{a130}\"()");
    }

    @Test
    void scalarsSpillToAVgprThatIsSpared() {
        check(
                "gfx1100",
                "",
                "call void asm sideeffect \"v_mov_b32 v255, 0\", \"" + clobbers("v", 3, 256) + ","
                        + clobbers("s", 0, 106) + "\"()");
    }
}
