package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.isa.Target;
import wavesmith.testing.LlvmTool;

/** The ordered counters, in the code of both compilers. */
class OrderedCountTest {
    private static final int WAVES = 4;

    /** The first wave of each workgroup sleeps, so the second reaches the counters before it. */
    private static final String COUNT = """
        target triple = "amdgcn-amd-amdhsa"
        define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %size) {
          %item = call i32 @llvm.amdgcn.workitem.id.x()
          %group = call i32 @llvm.amdgcn.workgroup.id.x()
          %start = mul i32 %group, %size
          %id = add i32 %start, %item
          %value = add i32 %id, 1
          %first = icmp eq i32 %item, 0
          br i1 %first, label %sleep, label %count
        sleep:
          call void @llvm.amdgcn.s.sleep(i32 1)
          br label %count
        count:
          %sum = call i32 @llvm.amdgcn.ds.ordered.add(ptr addrspace(2) null, i32 %value, i32 0, i32 0, i1 false, i32 INDEX0, i1 false, i1 false)
          PAUSE
          %last = call i32 @llvm.amdgcn.ds.ordered.swap(ptr addrspace(2) null, i32 %value, i32 0, i32 0, i1 false, i32 INDEX4, i1 true, i1 true)
          %sums = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %id, i32 0
          %lasts = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %id, i32 1
          store i32 %sum, ptr addrspace(1) %sums
          store i32 %last, ptr addrspace(1) %lasts
          ret void
        }
        """;

    @ParameterizedTest
    @ValueSource(strings = {"gfx900", "gfx1030", "gfx1100"})
    void wavesCountInTheOrderOfTheirCreation(String target) {
        int lanes = Target.named(target).waveSize();
        int[] expected = new int[2 * WAVES * lanes];
        for (int item = lanes; item < WAVES * lanes; item++) {
            int previous = (item / lanes - 1) * lanes + 1;
            expected[2 * item] = expected[2 * (item - lanes)] + previous;
            expected[2 * item + 1] = previous;
        }
        String ir = program(target, "call void @llvm.amdgcn.s.sleep(i32 1)");
        byte[] ours =
                Compiler.forTarget(target).compile(Source.of("count.ll", ir)).codeObject();
        for (byte[] code : new byte[][] {ours, LlvmTool.compile(target, ir)}) {
            Emulator emulator = Emulator.load(code);
            assertThat(emulator.check()).isEmpty();
            assertThat(run(emulator, lanes)).isEqualTo(expected);
            assertThat(run(emulator, lanes)).as("a second launch").isEqualTo(expected);
        }
    }

    @Test
    void aBarrierBeforeTheReleaseIsADeadlock() {
        String ir = program("gfx1100", "call void @llvm.amdgcn.s.barrier()");
        Emulator emulator = Emulator.load(LlvmTool.compile("gfx1100", ir));
        assertThatThrownBy(() -> run(emulator, 32)).hasMessageContaining("deadlock: wave 0 is at a barrier");
    }

    /** From gfx10 on, the index also holds the number of dwords. */
    private static String program(String target, String pause) {
        int size = target.equals("gfx900") ? 0 : 1 << 24;
        return COUNT.replace("INDEX0", Integer.toString(size))
                .replace("INDEX4", Integer.toString(size + 4))
                .replace("PAUSE", pause);
    }

    private static int[] run(Emulator emulator, int lanes) {
        int[] counts = new int[2 * WAVES * lanes];
        emulator.run(Launch.of("k")
                .global((long) WAVES * lanes)
                .local(2L * lanes)
                .arguments(Argument.buffer(counts), Argument.value(2 * lanes)));
        return counts;
    }
}
