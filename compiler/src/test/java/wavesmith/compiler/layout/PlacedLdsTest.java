package wavesmith.compiler.layout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.compiler.CompileException;
import wavesmith.compiler.harness.Execution;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Launch;
import wavesmith.testing.LlvmTool;

/** LDS that the input has laid out already. */
class PlacedLdsTest {
    private static final int LANES = 64;

    private static final String FUNCTIONS = """
        target triple = "amdgcn-amd-amdhsa"
        @common = internal addrspace(3) global [64 x i32] poison
        @small = internal addrspace(3) global i8 poison
        @rest = external addrspace(3) global [0 x i32], align 8
        @pointer = addrspace(1) global ptr @put
        define internal void @put(i32 %id) noinline {
          %p = getelementptr i32, ptr addrspace(3) @common, i32 %id
          store i32 %id, ptr addrspace(3) %p
          %q = getelementptr i32, ptr addrspace(3) @rest, i32 %id
          store i32 1000, ptr addrspace(3) %q
          ret void
        }
        define internal void @mark() {
          store i8 100, ptr addrspace(3) @small
          ret void
        }
        """;

    /** The variable that is added later is first a global one, which LLVM's pass leaves alone. */
    private static final String KERNEL = """
        @own$ = internal addrspace(3) global [6$ x i64] poison
        @later$ = internal addrspace(1) global i32 poison
        define amdgpu_kernel void @k$(ptr addrspace(1) %out) {
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          store volatile i32 20000, ptr addrspace(1) @later$
          %own = getelementptr i64, ptr addrspace(3) @own$, i32 %id
          store volatile i64 $00000, ptr addrspace(3) %own
          %put = load ptr, ptr addrspace(1) @pointer
          call void %put(i32 %id)
          call void @mark()
          %p = getelementptr i32, ptr addrspace(3) @common, i32 %id
          %q = getelementptr i32, ptr addrspace(3) @rest, i32 %id
          %a = load i32, ptr addrspace(3) %p
          %b = load i32, ptr addrspace(3) %q
          %byte = load i8, ptr addrspace(3) @small
          %c = zext i8 %byte to i32
          %d = load volatile i32, ptr addrspace(3) %own
          %e = load volatile i32, ptr addrspace(1) @later$
          %ab = add i32 %a, %b
          %cd = add i32 %c, %d
          %abe = add i32 %ab, %e
          %sum = add i32 %abe, %cd
          %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
          store i32 %sum, ptr addrspace(1) %slot
          ret void
        }
        """;

    @ParameterizedTest
    @CsvSource({"module, 4 9, gfx1100", "table, 4 9, gfx942", "hybrid, 4 9, gfx900", "kernel, 5, gfx1201"})
    void eachOfLlvmsStrategiesWorksAloneAndWithVariablesAddedLater(String strategy, String kernels, String target) {
        StringBuilder module = new StringBuilder(FUNCTIONS);
        for (String number : kernels.split(" ", -1)) {
            module.append(KERNEL.replace("$", number));
        }
        String placed = LlvmTool.OPT.text(
                module.toString(),
                "-S",
                "-passes=amdgpu-lower-module-lds",
                "-amdgpu-lower-module-lds-strategy=" + strategy);
        assertThat(placed).contains("!absolute_symbol", "dynlds.offset.table");
        String mixed = placed.replace("addrspace(1) @later", "addrspace(3) @later")
                .replace("addrspace(1) global i32 poison", "addrspace(3) global i32 poison");
        for (String ir : new String[] {placed, mixed}) {
            for (String number : kernels.split(" ", -1)) {
                int[] out = new int[LANES];
                Launch launch =
                        Launch.of("k" + number).global(LANES).local(LANES).dynamicLds(4 * LANES);
                Execution.launch(ir, target, launch.arguments(Argument.buffer(out)));
                int rest = 21100 + 100000 * Integer.parseInt(number);
                assertThat(out)
                        .isEqualTo(
                                IntStream.range(0, LANES).map(id -> id + rest).toArray());
            }
        }
    }

    @Test
    void otherVariablesKeepClearOfThoseThatOnlyATableNames() {
        assertThat(Execution.agreedValues("""
            @placed = internal addrspace(3) global [2 x i32] poison, !absolute_symbol !{i32 4, i32 5}
            @table = addrspace(1) global ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @placed, i32 4)
            @free = internal addrspace(3) global [3 x i32] poison
            define internal i32 @f(i32 %lane) noinline {
              %p = load ptr addrspace(3), ptr addrspace(1) @table
              store volatile i32 70, ptr addrspace(3) %p
              store volatile <3 x i32> zeroinitializer, ptr addrspace(3) @free, align 4
              %x = load volatile i32, ptr addrspace(3) inttoptr (i32 8 to ptr addrspace(3))
              %size = call i32 @llvm.amdgcn.groupstaticsize()
              %r = add i32 %x, %size
              ret i32 %r
            }
            """)).isEqualTo("98 ".repeat(8).strip());
    }

    @Test
    void dynamicLdsCannotStartWithinTheStatic() {
        assertThatThrownBy(() -> Execution.agreedValues("""
            @rest = external addrspace(3) global [0 x i32], !absolute_symbol !{i32 4, i32 5}
            @free = internal addrspace(3) global [3 x i32] poison
            define i32 @f(i32 %lane) {
              store volatile i32 1, ptr addrspace(3) @free
              %r = load volatile i32, ptr addrspace(3) @rest
              ret i32 %r
            }
            """))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("@rest is dynamic LDS at address 4, but that of @test starts at");
    }
}
