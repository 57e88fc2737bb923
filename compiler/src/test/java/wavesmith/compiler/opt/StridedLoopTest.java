package wavesmith.compiler.opt;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;

/** A loop with a step that is known only at run time is unrolled, and keeps its iterations even where the counter wraps. */
class StridedLoopTest {
    private static final int ITEMS = 32;
    private static final int MOST_ITERATIONS = 200;
    private static final int[] TABLE =
            IntStream.range(0, 64).map(i -> (i + 1) * 0x9e3779b9).toArray();
    private static final int[] PLACES = {0, 100, -100, Integer.MAX_VALUE - 9, Integer.MIN_VALUE + 9, -1};
    private static final int[] STEPS = {1, 7, 32, -3, 0x1000_0001, 0x2aaa_aaa9, 0x2aaa_aaab, 0x5555_5556, -0x3000_0001};

    private static final String KERNEL = """
        target triple = "amdgcn-amd-amdhsa"
        declare i32 @llvm.amdgcn.workitem.id.x()
        define amdgpu_kernel void @k(ptr addrspace(1) %table, ptr addrspace(1) %out, i32 %start, i32 %step, i32 %limit) {
        entry:
          %item = call i32 @llvm.amdgcn.workitem.id.x()
          %first = add i32 %start, %item
          br label %loop
        loop:
          %i = phi i32 [ %first, %entry ], [ %next, %loop ]
          %hash = phi i32 [ 0, %entry ], [ %mixed, %loop ]
          %index = and i32 %i, 63
          %from = getelementptr i32, ptr addrspace(1) %table, i32 %index
          %word = load i32, ptr addrspace(1) %from
          %scaled = mul i32 %hash, 31
          %mixed = add i32 %scaled, %word
          %next = add i32 %i, %step
          %more = icmp PREDICATE i32 %next, %limit
          br i1 %more, label %loop, label %done
        done:
          %place = getelementptr i32, ptr addrspace(1) %out, i32 %item
          %result = xor i32 %mixed, %next
          store i32 %result, ptr addrspace(1) %place
          ret void
        }
        """;

    /** Empty if some item runs too long. */
    private static int[] wanted(String predicate, int start, int step, int limit) {
        int[] results = new int[ITEMS];
        for (int item = 0; item < ITEMS; item++) {
            int i = start + item;
            int hash = 0;
            int order;
            int iterations = 0;
            do {
                if (++iterations > MOST_ITERATIONS) {
                    return new int[0];
                }
                hash = 31 * hash + TABLE[i & 63];
                i += step;
                order = predicate.startsWith("s") ? Integer.compare(i, limit) : Integer.compareUnsigned(i, limit);
            } while (order < 0 || (order == 0 && predicate.endsWith("e")));
            results[item] = hash ^ i;
        }
        return results;
    }

    @ParameterizedTest
    @ValueSource(strings = {"slt", "sle", "ult", "ule"})
    void keepsItsIterations(String predicate) {
        Source source = Source.of("case.ll", KERNEL.replace("PREDICATE", predicate));
        Compiler compiler = Compiler.forTarget("gfx1100").verifying();
        assertThat(compiler.compileToAssembly(source).lines().filter(line -> line.contains("global_load")))
                .hasSize(5);
        Emulator emulator = Emulator.load(compiler.compile(source).codeObject());
        int launches = 0;
        for (int start : PLACES) {
            for (int limit : PLACES) {
                for (int step : STEPS) {
                    int[] wanted = wanted(predicate, start, step, limit);
                    if (wanted.length > 0) {
                        assertThat(run(emulator, start, step, limit))
                                .as("from %d by %d to %d", start, step, limit)
                                .isEqualTo(wanted);
                        launches++;
                    }
                }
            }
        }
        assertThat(launches).isGreaterThan(100);
    }

    private static int[] run(Emulator emulator, int start, int step, int limit) {
        int[] out = new int[ITEMS];
        emulator.run(Launch.of("k")
                .global(ITEMS)
                .local(ITEMS)
                .arguments(
                        Argument.buffer(TABLE.clone()),
                        Argument.buffer(out),
                        Argument.value(start),
                        Argument.value(step),
                        Argument.value(limit)));
        return out;
    }
}
