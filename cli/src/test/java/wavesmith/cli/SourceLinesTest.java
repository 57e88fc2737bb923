package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.testing.LlvmTool;

/** Errors, findings and traces lead back to the source. */
class SourceLinesTest {
    private static final String PLAIN = """
        define amdgpu_kernel void @k(ptr addrspace(1) %p) {
          %far = getelementptr i32, ptr addrspace(1) %p, i32 100
          store i32 7, ptr addrspace(1) %far
          ret void
        }
        """;

    private static final String DESCRIBED = PLAIN.replace("{", "!dbg !3 {").replace("%far\n", "%far, !dbg !4\n") + """
        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!1, !5}
        !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: LineTablesOnly)
        !1 = !{i32 2, !"Debug Info Version", i32 3}
        !2 = !DIFile(filename: "blur.cl", directory: ".")
        !3 = distinct !DISubprogram(name: "k", file: !2, line: 40, type: !6, spFlags: DISPFlagDefinition, unit: !0)
        !4 = !DILocation(line: 41, column: 8, scope: !3)
        !5 = !{i32 7, !"Dwarf Version", i32 4}
        !6 = !DISubroutineType(types: !{})
        """;

    @TempDir
    Path folder;

    private String run(String code) throws IOException {
        Files.writeString(folder.resolve("a.json"), """
            {"code": "%s", "target": "gfx1100", "launches": [
              {"kernel": "k", "global": [1], "local": [1], "args": [{"type": "i32", "buffer": [0]}]}]}
            """.formatted(code));
        Invocation result = Invocation.in(folder, "run", "--trace", "0", "a.json");
        assertThat(result.status()).isEqualTo(Main.BAD_INPUT);
        return result.err() + result.out();
    }

    @Test
    void anErrorAndATraceNameTheSourceLine() throws IOException {
        Files.writeString(folder.resolve("k.ll"), DESCRIBED);
        assertThat(run("k.ll"))
                .contains(" (blur.cl:41:8), 'global_store_b32")
                .containsPattern("blur.cl:40 +s_load_b64");
    }

    @Test
    void withoutDebugLocationsThatIsTheLineOfTheIr() throws IOException {
        Files.writeString(folder.resolve("k.ll"), PLAIN);
        assertThat(run("k.ll")).contains("k.ll:3), 'global_store_b32");
    }

    @ParameterizedTest
    @ValueSource(strings = {"i32 4}", "i32 5}"})
    void alsoInAnObjectFromLlvm(String version) throws IOException {
        Files.write(folder.resolve("k.hsaco"), LlvmTool.compile("gfx1100", DESCRIBED.replace("i32 4}", version)));
        assertThat(run("k.hsaco")).contains("blur.cl:41:8), 'global_store_b32");
    }

    @Test
    void soDoesAFinding() throws IOException {
        String assembly = Invocation.withInput(DESCRIBED, folder, "compile", "-mcpu=gfx1100", "-S", "-")
                .out();
        Invocation.withInput(assembly.replaceAll("s_waitcnt .*", ""), folder, "asm", "-", "-o", "k.hsaco");
        assertThat(Invocation.in(folder, "check", "k.hsaco").err())
                .contains(" (blur.cl:41:8), 'global_store_b32", "(blur.cl:40)");
    }
}
