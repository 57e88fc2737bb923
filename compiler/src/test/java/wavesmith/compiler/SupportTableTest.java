package wavesmith.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import wavesmith.testing.LlvmTool;

/** Keeps the manual's table of features true: each row has a probe, which must compile or be refused as the row says. */
class SupportTableTest {
    private static final Path PAGE = Path.of("../docs/reference/support.md");
    private static final List<String> TARGETS = List.of(
            "gfx600", "gfx700", "gfx803", "gfx900", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1010",
            "gfx1030", "gfx1100", "gfx1201", "gfx1250");
    private static final String KERNEL = """
        define amdgpu_kernel void @probe(ptr addrspace(1) %%p, ptr addrspace(3) %%lds, ptr addrspace(8) %%buffer,
            <8 x i32> %%image, <4 x i32> %%four) {
          %%i = call i32 @llvm.amdgcn.workitem.id.x()
          %%x = uitofp i32 %%i to float
          %s
          ret void
        }
        """;

    @Test
    void theManualSaysWhatCompiles() throws IOException {
        StringBuilder table = new StringBuilder("| Feature | " + String.join(" | ", TARGETS) + " |\n");
        table.repeat("| --- ", TARGETS.size() + 1).append("|\n");
        try (InputStream in = getClass().getResourceAsStream("support.probes")) {
            String probes = new String(in.readAllBytes(), UTF_8).substring(";;; ".length());
            for (String probe : probes.split("\n;;; ", -1)) {
                String[] titleAndBody = probe.split("\n", 2);
                table.append("| ").append(titleAndBody[0]).append(" |");
                TARGETS.forEach(target -> table.append(compiles(target, titleAndBody[1]) ? " yes |" : " - |"));
                table.append('\n');
            }
        }
        assertThat(Files.readString(PAGE)).contains(table + "\n");
    }

    @Test
    void theManualListsTheIntrinsicsThatAreRefused() throws IOException {
        String page = Files.readString(PAGE);
        String table = page.substring(page.indexOf("| For | Names |")).split("\n\n", 2)[0];
        List<Pattern> listed = matches("`(.*?)`", table)
                .map(name -> Pattern.compile(name.replace(".", "\\.").replace("*", ".*")))
                .toList();
        String headers = LlvmTool.header("llvm/IR/IntrinsicsAMDGPU.h") + LlvmTool.header("llvm/IR/IntrinsicEnums.inc");
        List<String> all = matches("// llvm\\.(\\S+)", headers).toList();
        assertThat(all).hasSizeGreaterThan(1900);
        assertThat(all.stream().filter(SupportTableTest::isUnknown))
                .containsExactlyElementsOf(all.stream()
                        .filter(name -> listed.stream()
                                .anyMatch(pattern -> pattern.matcher(name).matches()))
                        .toList());
    }

    private static Stream<String> matches(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
    }

    /** One that is known may still object to a call without operands, but with other words. */
    private static boolean isUnknown(String intrinsic) {
        try {
            Compiler.forTarget("gfx1201")
                    .compile(Source.of("probe.ll", KERNEL.formatted("call void @llvm." + intrinsic + "()")));
            return false;
        } catch (CompileException refusal) {
            return refusal.reason().endsWith("is not a supported intrinsic");
        }
    }

    private static boolean compiles(String target, String body) {
        try {
            Compiler.forTarget(target).verifying().compile(Source.of("probe.ll", KERNEL.formatted(body)));
            return true;
        } catch (CompileException refusal) {
            return false;
        }
    }
}
