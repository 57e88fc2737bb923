package wavesmith.compiler.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.harness.Execution;
import wavesmith.emulator.Emulator;

/** Faults that random programs have found, each as a function of the lane's number. */
class FoundFaultsTest {
    private static final int LANES = 40;

    private static void check(String target, String ir, IntUnaryOperator expected) {
        assertThat(Execution.values(ir, target, LANES))
                .containsExactly(IntStream.range(0, LANES).map(expected).toArray());
    }

    @Test
    void moreUniformValuesAcrossACallThanLanesCanHold() {
        check("gfx1100", """
            @table = addrspace(1) global <2600 x i32> splat (i32 3)
            define internal void @nothing() noinline {
              fence release
              ret void
            }
            define internal i32 @f(i32 %lane) noinline {
            entry:
              %first = load <2600 x i32>, ptr addrspace(1) @table, !invariant.load !{}
              br label %loop
            loop:
              %sums = phi <2600 x i32> [%first, %entry], [%next, %loop]
              %turn = phi i32 [0, %entry], [%more, %loop]
              call void @nothing()
              %next = add <2600 x i32> %sums, splat (i32 1)
              %more = add i32 %turn, 1
              %again = icmp ult i32 %turn, 1
              br i1 %again, label %loop, label %done
            done:
              %sum = call i32 @llvm.vector.reduce.add(<2600 x i32> %next)
              %result = add i32 %sum, %lane
              ret i32 %result
            }
            """, lane -> 5 * 2600 + lane);
    }

    @Test
    void moreAddressesOfGlobalsThanLanesCanHold() {
        StringBuilder globals = new StringBuilder();
        StringBuilder calls = new StringBuilder();
        for (int i = 0; i < 1300; i++) {
            globals.append("@g%d = internal addrspace(1) global i32 %1$d\n".formatted(i));
            calls.append("%%s%d = call i32 @add(i32 %%s%d, ptr addrspacecast (ptr addrspace(1) @g%2$d to ptr))\n"
                    .formatted(i + 1, i));
        }
        check("gfx1100", globals + """
            define internal i32 @add(i32 %sum, ptr %p) noinline {
              %value = load volatile i32, ptr %p
              %more = add i32 %sum, %value
              ret i32 %more
            }
            define internal i32 @f(i32 %s0) noinline {
            """ + calls + "ret i32 %s1300\n}\n", lane -> lane + 1299 * 1300 / 2);
    }

    @Test
    void aHalfOfAPhiThatIsAlwaysZeroNeedsNoMove() {
        check("gfx1030", """
            @flags = addrspace(1) global [2 x i32] [i32 1, i32 1]
            @seen = addrspace(1) global i32 0
            define internal i32 @f(i32 %lane) alwaysinline {
            entry:
              %flags = load <2 x i32>, ptr addrspace(1) @flags, align 8, !invariant.load !{}
              %set = icmp ne <2 x i32> %flags, zeroinitializer
              %p = extractelement <2 x i1> %set, i32 0
              %q = extractelement <2 x i1> %set, i32 1
              br i1 %p, label %first, label %between
            first:
              store volatile i32 1, ptr addrspace(1) @seen
              br label %between
            between:
              %x = phi double [0.0, %entry], [2.0, %first]
              br i1 %q, label %second, label %done
            second:
              store volatile i32 2, ptr addrspace(1) @seen
              br label %done
            done:
              %y = phi double [0.0, %between], [%x, %second]
              %wide = sitofp i32 %lane to double
              %product = fmul double %y, %wide
              %result = fptosi double %product to i32
              ret i32 %result
            }
            """, lane -> 2 * lane);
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

    @Test
    void moreCallsWithAFrameThanScratchHasRoomForCopies() {
        StringBuilder calls = new StringBuilder();
        for (int i = 0; i < 150; i++) {
            calls.append("%%s%d = call i32 @next(i32 %%s%d)\n".formatted(i + 1, i));
        }
        check("gfx1100", """
        define internal i32 @next(i32 %value) {
          %buffer = alloca [512 x i32], addrspace(5)
          %cell = getelementptr i32, ptr addrspace(5) %buffer, i32 %value
          store volatile i32 %value, ptr addrspace(5) %cell
          %same = load volatile i32, ptr addrspace(5) %cell
          %more = add i32 %same, 1
          ret i32 %more
        }
        define internal i32 @f(i32 %s0) alwaysinline {
        """ + calls + "ret i32 %s150\n}\n", lane -> lane + 150);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "store volatile i32 1, ptr addrspace(5) %far",
                "store volatile i32 1, ptr addrspace(5) %late",
                "%v = load volatile <2 x i32>, ptr addrspace(5) %late\n store volatile <2 x i32> %v, ptr addrspace(5) %slot",
                "store volatile i64 1, ptr addrspace(5) %last",
                "call void @llvm.memset.p5.i32(ptr addrspace(5) %far, i8 1, i32 2, i1 false)",
            })
    void anAccessThatNeverRunsMayLieOutsideItsSlot(String access) {
        byte[] code = Contender.WAVESMITH.compile("""
        define amdgpu_kernel void @k(i1 %never) {
        entry:
          %slot = alloca [4 x i32], addrspace(5)
          store volatile i32 0, ptr addrspace(5) %slot
          br i1 %never, label %stray, label %done
        stray:
          %far = getelementptr i32, ptr addrspace(5) %slot, i32 255
          %last = getelementptr i32, ptr addrspace(5) %slot, i32 3
          %size = call i32 @llvm.amdgcn.wavefrontsize()
          %late = getelementptr i32, ptr addrspace(5) %slot, i32 %size
          ACCESS
          br label %done
        done:
          ret void
        }
        """.replace("ACCESS", access), "gfx1100", "+wavefrontsize32");
        assertThat(Emulator.load(code).check()).isEmpty();
    }
}
