package wavesmith.compiler.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import wavesmith.compiler.harness.Execution;

/** Faults that random programs have found, each as a function of the lane's number. */
class FoundFaultsTest {
    private static final int LANES = 40;

    private static void check(String target, String ir, IntUnaryOperator expected) {
        assertThat(Execution.values(ir, target, LANES))
                .containsExactly(IntStream.range(0, LANES).map(expected).toArray());
    }

    @Test
    void moreLaneMasksThanAComputeUnitHasScalarRegisters() {
        check("gfx942", """
            define internal i32 @f(i32 %lane) alwaysinline {
            entry:
              %wide = zext i32 %lane to i512
              %spread = shl i512 5, %wide
              %first = bitcast i512 %spread to <512 x i1>
              br label %loop
            loop:
              %bits = phi <512 x i1> [%first, %entry], [%next, %loop]
              %turn = phi i32 [0, %entry], [%more, %loop]
              %next = xor <512 x i1> %bits, splat (i1 true)
              %more = add i32 %turn, 1
              %again = icmp ult i32 %turn, %lane
              br i1 %again, label %loop, label %done
            done:
              %all = bitcast <512 x i1> %bits to i512
              %count = call i512 @llvm.ctpop(i512 %all)
              %result = trunc i512 %count to i32
              ret i32 %result
            }
            """, lane -> lane % 2 == 0 ? 2 : 510);
    }
}
