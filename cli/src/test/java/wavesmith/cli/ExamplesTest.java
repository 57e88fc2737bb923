package wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static wavesmith.cli.Invocation.EXAMPLES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.testing.LlvmTool;

class ExamplesTest {
    @TempDir
    Path folder;

    static List<Arguments> examplesOnEachTarget() throws IOException {
        try (Stream<Path> files = Files.list(EXAMPLES)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".ll"))
                    .sorted()
                    .flatMap(name -> Stream.of(
                                    "gfx600", "gfx803", "gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201", "gfx1250")
                            .map(target -> Arguments.of(name.replace(".ll", ""), target)))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("examplesOnEachTarget")
    void givesItsExpectedValues(String name, String target) {
        Invocation result = Invocation.in(EXAMPLES, "run", "--strict", "-mcpu=" + target, name + ".json");
        assertThat(result.err()).isEmpty();
        assertThat(result.status()).isZero();
        assertThat(result.out()).contains("as expected");
    }

    @ParameterizedTest
    @MethodSource("examplesOnEachTarget")
    void llvmsCodeGivesThemToo(String name, String target) throws IOException {
        String ir = Files.readString(EXAMPLES.resolve(name + ".ll"));
        Files.write(folder.resolve(name + ".ll"), LlvmTool.compile(target, ir));
        Files.copy(EXAMPLES.resolve(name + ".json"), folder.resolve("launch.json"));
        Invocation result = Invocation.in(folder, "run", "-mcpu=" + target, "launch.json");
        // It may warn of errata.
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out()).contains("as expected");
    }

    @ParameterizedTest
    @MethodSource("examplesOnEachTarget")
    void theCommandWritesWhatTheApiReturnsOnAnyThread(String name, String target) throws IOException {
        Path ir = EXAMPLES.resolve(name + ".ll");
        Files.copy(ir, folder.resolve("twin.ll"));
        Invocation.in(folder, "compile", "-mcpu=" + target, "--verify", "--threads", "2", ir.toString(), "twin.ll");
        byte[] expected = Compiler.forTarget(target).compile(Source.read(ir)).codeObject();
        assertThat(folder.resolve(name + ".hsaco")).hasBinaryContent(expected);
        assertThat(folder.resolve("twin.hsaco")).hasBinaryContent(expected);
    }

    @Test
    void theJavaProgramRuns() throws IOException, InterruptedException {
        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        "Saxpy.java",
                        "saxpy.ll")
                .directory(EXAMPLES.toFile())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(java.getInputStream().readAllBytes(), UTF_8))
                .startsWith("saxpy: ")
                .endsWith("[3.0, 5.0, 7.0, 9.0]\n");
        assertThat(java.waitFor()).isZero();
    }
}
