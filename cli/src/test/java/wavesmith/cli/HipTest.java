package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static wavesmith.cli.Invocation.EXAMPLES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.testing.LlvmTool;

/** Runs the examples in HIP C++, as clang compiles them with HIP's own headers. */
class HipTest {
    @TempDir
    Path folder;

    /** Leaves the example's IR in the folder, and returns its launch file. */
    private String compile(String name, String target, String level) throws IOException {
        Path source = EXAMPLES.resolve("hip/" + name + ".hip");
        Files.writeString(folder.resolve(name + ".ll"), LlvmTool.compileHip(target, source, level));
        return Files.readString(EXAMPLES.resolve("hip/" + name + ".json")).replace("gfx1100", target);
    }

    private Invocation run(String launches) {
        return Invocation.withInput(launches, folder, "run", "--strict", "-");
    }

    @ParameterizedTest
    @CsvSource({"gfx1100, -O3", "gfx1100, -O0", "gfx942, -O3", "gfx900, -O1", "gfx1201, -O3"})
    void templatesVirtualCallsSharedMemoryAndShuffles(String target, String level) throws IOException {
        Invocation result = run(compile("shapes", target, level));
        assertThat(result.err()).isEmpty();
        assertThat(result.out()).contains("[2788032] as expected");
    }

    @Test
    void printfAndAFailedAssertAreShown() throws IOException {
        String launches = compile("greet", "gfx1100", "-O3");
        assertThat(run(launches).out()).startsWith("""
            hello from item 0, at 0.00
            hello from item 1, at 0.25
            hello from item 2, at 0.50
            """);
        Invocation failed = run(launches.replace("\"value\": [3]", "\"value\": [2]"));
        assertThat(failed.status()).isEqualTo(1);
        assertThat(failed.out()).contains("greet.hip:9", "item < limit");
    }
}
