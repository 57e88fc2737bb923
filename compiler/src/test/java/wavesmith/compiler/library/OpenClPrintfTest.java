package wavesmith.compiler.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import wavesmith.compiler.harness.Execution;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Launch;
import wavesmith.testing.LlvmTool;

class OpenClPrintfTest {
    /** Stands in for the device libraries, and has no room for a record of 8 bytes. */
    private static final String ALLOCATOR = """
        global char *__printf_alloc(uint bytes) {
          global uint *buffer = ((global uint *constant *) __builtin_amdgcn_implicitarg_ptr())[9];
          if (bytes == 8) return 0;
          buffer[0] += bytes;
          return (global char *) buffer + 8 + buffer[0] - bytes;
        }
        """;

    private static List<String> run(String body, int[] out) {
        String ir = LlvmTool.CLANG.text(
                ALLOCATOR + "kernel void k(global int *out, char c, float f) {\n" + body + "}",
                "-x cl -cl-std=CL2.0 --target=amdgcn-amd-amdhsa -nogpulib -w -O2 -Xclang -disable-llvm-passes -S -emit-llvm -o - -"
                        .split(" ", -1));
        List<String> printed = new ArrayList<>();
        Execution.launch(
                ir,
                "gfx1100",
                Launch.of("k")
                        .arguments(Argument.buffer(out), Argument.value((byte) -2), Argument.value(0.5f))
                        .output(printed::add));
        return printed;
    }

    @Test
    void unoptimizedCallsPrint() {
        int[] out = {7, 7};
        List<String> printed = run("""
            out[0] = printf("a:%d [%s|%s] %.2f %.10f 100%%\\n", c, "four", "", f, 0.1);
            out[1] = printf("%d", c);
            printf("%v2hhd %v2hhx %v3hd %ld", (char2) c, (uchar2) c, (short3) c, (long) c, "spare");
            """, out);
        assertThat(printed).containsExactly("a:-2 [four|] 0.50 0.1000000000 100%\n", "-2,-2 fe,fe -2,-2,-2 -2");
        assertThat(out).containsExactly(0, -1);
    }

    @Test
    void onlyLiteralsAreKnown() {
        assertThat(run("printf(\"%s\", c ? \"yes\" : \"no\");", new int[1])).containsExactly("(not a literal)");
        assertThatThrownBy(() -> run("printf(c ? \"yes\" : \"no\");", new int[1]))
                .hasMessageContaining("needs a string literal as its format");
    }
}
