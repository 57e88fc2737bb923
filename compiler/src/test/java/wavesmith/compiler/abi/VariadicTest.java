package wavesmith.compiler.abi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.compiler.harness.Linking;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.testing.LlvmTool;

/** Variadic functions as clang writes them, called from our code and from LLVM's. */
class VariadicTest {
    private static final String TYPES = """
        typedef struct { char c; double d; short s[3]; } Mixed;
        typedef struct { int cells[40]; } Large;
        typedef struct { char a, b, c; } Small;
        typedef float Floats __attribute__((ext_vector_type(4)));
        """;

    private static final String CALLEE = TYPES + """
        #include <stdarg.h>
        __attribute__((noinline)) static int rest(va_list list) {
          Mixed mixed = va_arg(list, Mixed);
          Small small = va_arg(list, Small);
          Floats floats = va_arg(list, Floats);
          Large large = va_arg(list, Large);
          return mixed.c + mixed.d + mixed.s[2] + small.c + floats.w + large.cells[39] + *va_arg(list, int *);
        }
        int sum(int count, ...) {
          va_list list, copy;
          va_start(list, count);
          int total = 0;
          for (int i = 0; i < count; i++) total += va_arg(list, int) + (va_arg(list, long) >> 32);
          va_copy(copy, list);
          return total + rest(list) + rest(copy);
        }
        """;

    private static final String CALLER = TYPES + """
        int sum(int count, ...);
        int (*volatile pointer)(int, ...) = sum;
        __attribute__((amdgpu_kernel)) void k(__attribute__((address_space(1))) int *out) {
          // LLVM grants a kernel only the registers that its own module uses.
          __asm__ volatile("" ::: "v63", "s95");
          int id = __builtin_amdgcn_workitem_id_x();
          Mixed mixed = {1, 2.0, {0, 0, 4}};
          Small small = {0, 0, 8};
          Floats floats = {0, 0, 0, 16};
          Large large;
          large.cells[39] = 32;
          out[id] = id & 1
              ? sum(0, mixed, small, floats, large, &id)
              : pointer(2, id, 1L << 40, (char) 1, 1L << 41, mixed, small, floats, large, &id);
        }
        """;

    @ParameterizedTest
    @CsvSource({"gfx1100, -O0", "gfx942, -O1", "gfx900, -O2", "gfx1201, -O3"})
    void argumentsOfAllKindsArrive(String target, String level, @TempDir Path folder) {
        Linking linking = new Linking(target, "", folder);
        String caller = compile(CALLER, target, level);
        String callee = compile(CALLEE, target, level);
        byte[] ourCaller = linking.ours(caller);
        byte[] ourCallee = linking.ours(callee);
        check(linking.link(ourCaller, ourCallee));
        check(linking.link(ourCaller, linking.llvms(callee)));
        check(linking.link(linking.llvms(caller), ourCallee));
    }

    private static String compile(String source, String target, String level) {
        return LlvmTool.CLANG.text(
                source,
                "-xc",
                "--target=amdgcn-amd-amdhsa",
                "-mcpu=" + target,
                "-nogpulib",
                level,
                "-S",
                "-emit-llvm",
                "-o-",
                "-");
    }

    private static void check(byte[] code) {
        int[] out = new int[8];
        Emulator.load(code).run(Launch.of("k").global(8).local(8).arguments(Argument.buffer(out)));
        assertThat(out)
                .isEqualTo(IntStream.range(0, 8)
                        .map(id -> 2 * (63 + id) + (id % 2 == 1 ? 0 : id + 769))
                        .toArray());
    }
}
