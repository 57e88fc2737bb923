package wavesmith.compiler.legalize;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;

/** A vector that is indexed at run time gives the same results by indexed moves as it would by selects. */
class IndexedMovesTest {
    private static final int ITEMS = 32;
    private static final int STRIDE = 32;

    /** Moves each of the first elements down by one, then sets the one that the loop ended at. A last write is out of range. */
    private static final String KERNEL = """
        target triple = "amdgcn-amd-amdhsa"
        define amdgpu_kernel void @k(ptr addrspace(1) %rows, i32 %count) {
        entry:
          %item = call i32 @llvm.amdgcn.workitem.id.x()
          %few = and i32 %item, 3
          %own = add i32 %few, %count
          %row = getelementptr [32 x i32], ptr addrspace(1) %rows, i32 %item
          %all = load VECTOR, ptr addrspace(1) %row
          br label %loop
        loop:
          %i = phi i32 [ 0, %entry ], [ %next, %loop ]
          %old = phi VECTOR [ %all, %entry ], [ %new, %loop ]
          %next = add i32 %i, 1
          %element = extractelement VECTOR %old, i32 %next
          %new = insertelement VECTOR %old, i32 %element, i32 %i
          %more = icmp ult i32 %next, LIMIT
          br i1 %more, label %loop, label %done
        done:
          %marked = insertelement VECTOR %new, i32 1234567, i32 %next
          %far = add i32 %count, 30
          %poison = insertelement VECTOR %marked, i32 0, i32 %far
          %never = icmp eq i32 %item, %far
          %result = select i1 %never, VECTOR %poison, VECTOR %marked
          store VECTOR %result, ptr addrspace(1) %row
          ret void
        }
        """;

    private static void check(String target, int length, String limit, String instruction, IntBinaryOperator rounds) {
        String text = KERNEL.replace("VECTOR", "<" + length + " x i32>").replace("LIMIT", limit);
        Source source = Source.of("case.ll", text);
        Compiler compiler = Compiler.forTarget(target).verifying();
        assertThat(compiler.compileToAssembly(source)).contains(instruction);
        Emulator emulator = Emulator.load(compiler.compile(source).codeObject());
        for (int count : new int[] {2, length - 4}) {
            int[] rows = IntStream.range(0, ITEMS * STRIDE).toArray();
            emulator.run(
                    Launch.of("k").global(ITEMS).local(ITEMS).arguments(Argument.buffer(rows), Argument.value(count)));
            for (int i = 0; i < rows.length; i++) {
                int end = rounds.applyAsInt(i / STRIDE, count);
                assertThat(rows[i]).isEqualTo(i % STRIDE < end ? i + 1 : i % STRIDE == end ? 1234567 : i);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "gfx900, 16, s_set_gpr_idx_on",
        "gfx942, 32, s_set_gpr_idx_on",
        "gfx950, 9, s_set_gpr_idx_on",
        "gfx1030, 8, v_movreld_b32",
        "gfx1100, 21, v_movrels_b32",
        "gfx1201, 32, v_movreld_b32",
        "gfx1100, 6, v_cndmask_b32"
    })
    void aUniformIndexDisplacesTheRegister(String target, int length, String instruction) {
        check(target, length, "%count", instruction, (_, count) -> count);
    }

    @ParameterizedTest
    @CsvSource({"gfx942", "gfx1100"})
    void aCounterThatLanesLeaveAtDifferentTimesIsServedValueByValue(String target) {
        check(target, 16, "%own", "v_readfirstlane_b32", (item, count) -> count + item % 4);
    }

    @ParameterizedTest
    @CsvSource({"gfx942, gpr_idx(DST)", "gfx1100, v_movreld_b32"})
    void anArrayOnTheStackIsIndexedInRegisters(String target, String instruction) {
        Source source = Source.of("case.ll", """
            target triple = "amdgcn-amd-amdhsa"
            define amdgpu_kernel void @k(ptr addrspace(1) %rows, i32 %index) {
              %array = alloca [16 x i32], addrspace(5)
              %item = call i32 @llvm.amdgcn.workitem.id.x()
              %row = getelementptr [32 x i32], ptr addrspace(1) %rows, i32 %item
              %old = load <16 x i32>, ptr addrspace(1) %row
              store <16 x i32> %old, ptr addrspace(5) %array, align 4
              %place = getelementptr i32, ptr addrspace(5) %array, i32 %index
              store i32 -1, ptr addrspace(5) %place
              %new = load <16 x i32>, ptr addrspace(5) %array, align 4
              store <16 x i32> %new, ptr addrspace(1) %row
              ret void
            }
            """);
        Compiler compiler = Compiler.forTarget(target).verifying();
        assertThat(compiler.compileToAssembly(source)).contains(instruction);
        int[] rows = IntStream.range(0, ITEMS * STRIDE).toArray();
        Emulator.load(compiler.compile(source).codeObject())
                .run(Launch.of("k").global(ITEMS).local(ITEMS).arguments(Argument.buffer(rows), Argument.value(11)));
        assertThat(rows)
                .isEqualTo(IntStream.range(0, rows.length)
                        .map(i -> i % STRIDE == 11 ? -1 : i)
                        .toArray());
    }
}
