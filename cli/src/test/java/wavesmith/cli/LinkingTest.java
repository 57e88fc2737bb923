package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.testing.LlvmTool;

class LinkingTest {
    private static final String LAUNCH = """
        {"target": "gfx1100", %s, "launches": [{"kernel": "k", "global": [1], "local": [1],
          "args": [{"type": "i32", "buffer": [0], "expect": [%d]}]}]}
        """;

    @TempDir
    Path folder;

    @BeforeEach
    void writeModules() throws IOException {
        Files.writeString(folder.resolve("k.ll"), """
            declare i32 @answer()
            define amdgpu_kernel void @k(ptr addrspace(1) %out) {
              %value = call i32 @answer()
              store i32 %value, ptr addrspace(1) %out
              ret void
            }
            """);
        Files.writeString(folder.resolve("answer.ll"), "define i32 @answer() {\n  ret i32 42\n}\n");
        Files.writeString(folder.resolve("empty.ll"), "declare void @nothing()\n");
    }

    private void assertLaunchGives(String code, int expected) {
        Invocation run = Invocation.withInput(LAUNCH.formatted(code, expected), folder, "run", "-");
        assertThat(run.err()).isEmpty();
        assertThat(run.out()).contains("[" + expected + "] as expected");
    }

    @ParameterizedTest
    @ValueSource(strings = {"compile", "llc -filetype=obj"})
    void commandsLink(String command) {
        String line = command + " -mcpu=gfx1100 --link empty.ll --link answer.ll k.ll -o k.out";
        assertThat(Invocation.in(folder, line.split(" ", -1)).err()).isEmpty();
        assertLaunchGives("\"code\": \"k.out\"", 42);
    }

    @Test
    void aLaunchFileLinks() {
        assertLaunchGives("\"code\": \"k.ll\", \"link\": [\"answer.ll\"]", 42);
    }

    private String errorOf(String options) {
        Invocation result = Invocation.in(folder, ("compile -mcpu=gfx1100 k.ll " + options).split(" ", -1));
        assertThat(result.status()).isNotZero();
        return result.err();
    }

    @Test
    void whatIsMissingIsNamed() {
        assertThat(errorOf("--link absent.bc")).startsWith("absent.bc: error: cannot read it");
        assertThat(errorOf("--device-libs absent")).contains("absent: error:", "there is no such folder");
        assertThat(errorOf("--device-libs .")).contains("it holds none of ocml.bc");
        assertThat(errorOf("--link empty.ll")).startsWith("k.ll:1:").contains("@answer is used but not defined");
    }

    @Test
    void theOutputNeverOverwritesALibrary() {
        assertThat(errorOf("--link answer.ll -o answer.ll")).contains("would overwrite the library");
    }

    @Test
    void openClRunsWithAmdsLibrariesAndNoOptimizer() throws IOException {
        String libraries = LlvmTool.variable("HIP_DEVICE_LIB_PATH");
        String source = """
            kernel void k(global int *out) {
                float sum = 0;
                for (int i = 1; i < 4; i++) sum += pow(2.0f, (float) (i + get_global_id(0)));
                *out = convert_int_rte(sum + hypot(3.0f, 4.0f) * get_local_size(0));
            }
            """;
        String flags = "-xcl --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 -Xclang -disable-llvm-passes -nogpulib"
                + " -S -emit-llvm - -o -";
        Files.writeString(folder.resolve("k.ll"), LlvmTool.CLANG.text(source, flags.split(" ", -1)));
        assertLaunchGives("\"code\": \"k.ll\", \"device_libs\": \"" + libraries + "\"", 19);
    }
}
