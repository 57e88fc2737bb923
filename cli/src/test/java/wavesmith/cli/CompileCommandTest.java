package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.emulator.Emulator;

class CompileCommandTest {
    private static final String GOOD = "define amdgpu_kernel void @good() {\n  ret void\n}\n";
    private static final String BAD = "define amdgpu_kernel void @bad() {\n  %x = frobnicate i32 1\n  ret void\n}\n";
    private static final Invocation QUIET_SUCCESS = new Invocation(0, "", "");

    @TempDir
    Path folder;

    @BeforeEach
    void writeInputs() throws IOException {
        Files.writeString(folder.resolve("good.ll"), GOOD);
        Files.writeString(folder.resolve("bad.ll"), BAD);
    }

    private Invocation wavesmith(String line) {
        return Invocation.in(folder, line.split(" ", -1));
    }

    private List<String> files(String name) throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve(name))) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    @Test
    void writesALoadableObjectInSilence() throws IOException {
        assertThat(wavesmith("compile -mcpu=gfx942 good.ll -o k.bin")).isEqualTo(QUIET_SUCCESS);
        Emulator emulator = Emulator.load(Files.readAllBytes(folder.resolve("k.bin")));
        assertThat(emulator.target()).isEqualTo("gfx942");
        assertThat(emulator.kernels()).containsExactly("good");
    }

    @Test
    void savesTheTextBesideTheObject() {
        assertThat(wavesmith("compile -mcpu=gfx942 good.ll -o both --save-assembly text"))
                .isEqualTo(QUIET_SUCCESS);
        wavesmith("compile -mcpu=gfx942 good.ll");
        wavesmith("compile -mcpu=gfx942 good.ll -S");
        assertThat(folder.resolve("both")).hasSameBinaryContentAs(folder.resolve("good.hsaco"));
        assertThat(folder.resolve("text")).hasSameBinaryContentAs(folder.resolve("good.s"));
        for (String wrong : List.of("good.ll", "./new -o new", "new -S", "new bad.ll")) {
            assertThat(wavesmith("compile -mcpu=gfx942 good.ll --save-assembly " + wrong)
                            .status())
                    .as(wrong)
                    .isEqualTo(2);
        }
    }

    @Test
    void takesModesAndAVersion() {
        assertThat(wavesmith("compile -mcpu=gfx90a:sramecc- -mattr=+xnack --code-object-version 5 -S good.ll -o -")
                        .out())
                .contains("amdgcn-amd-amdhsa--gfx90a:sramecc-:xnack+", ".amdhsa_code_object_version 5");
        assertThat(wavesmith("targets").out()).containsPattern("\ngfx942 +64 +64 KiB +no +sramecc, xnack\n");
    }

    @Test
    void namesOutputsAfterInputs() throws IOException {
        assertThat(wavesmith("compile -mcpu=gfx1100 good.ll")).isEqualTo(QUIET_SUCCESS);
        assertThat(wavesmith("compile -mcpu gfx1100 -S --verify good.ll")).isEqualTo(QUIET_SUCCESS);
        assertThat(files("")).containsExactly("bad.ll", "good.hsaco", "good.ll", "good.s");
    }

    @Test
    void aFailedCompileLocatesItsErrorAndKeepsTheOlderOutput() throws IOException {
        Files.writeString(folder.resolve("bad.hsaco"), "older");
        Invocation result = wavesmith("compile -mcpu=gfx1100 bad.ll");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err().lines().toList())
                .satisfiesExactly(
                        line -> assertThat(line)
                                .startsWith("bad.ll:2:8: error: ")
                                .contains("frobnicate"),
                        line -> assertThat(line).isEqualTo("  %x = frobnicate i32 1"),
                        line -> assertThat(line).isEqualTo("       ^"),
                        line -> assertThat(line).contains("note:", "newer than 23"));
        assertThat(folder.resolve("bad.hsaco")).hasContent("older");
        assertThat(files("")).containsExactly("bad.hsaco", "bad.ll", "good.ll");
    }

    @Test
    void goesOnPastFailuresAndReportsThemInOrder() throws IOException {
        Invocation result = wavesmith("compile -mcpu=gfx1100 --threads 3 --out-dir a/b bad.ll absent.ll good.ll");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err())
                .startsWith("bad.ll:2:8")
                .endsWith("absent.ll: error: cannot read it: no such file or folder\n");
        assertThat(files("a/b")).containsExactly("good.hsaco");
    }

    @Test
    void compilesStandardInputToStandardOutput() {
        assertThat(Invocation.withInput(GOOD, folder, "compile", "-mcpu=gfx1100", "-S", "-")
                        .out())
                .contains("good:", "s_endpgm", ".amdhsa_kernel good");
        assertThat(Invocation.withInput(BAD, folder, "compile", "-mcpu=gfx1100", "-S", "-")
                        .err())
                .startsWith("<stdin>:2:8: error: ");
    }

    @Test
    void writesThroughASymbolicLink() throws IOException {
        Path real = Files.writeString(folder.resolve("real.s"), "older");
        Path link = Files.createSymbolicLink(folder.resolve("link.s"), real);
        assertThat(wavesmith("compile -mcpu=gfx1100 -S good.ll -o link.s")).isEqualTo(QUIET_SUCCESS);
        assertThat(link).isSymbolicLink();
        assertThat(real).content().contains("s_endpgm");
    }

    @Test
    void reportsAnOutputThatCannotBeWritten() {
        assertThat(wavesmith("compile -mcpu=gfx1100 good.ll -o absent/k"))
                .isEqualTo(new Invocation(1, "", "absent/k: error: cannot write it: no such file or folder\n"));
    }

    @Test
    void showsResourcesAndPassesOnStandardError() {
        assertThat(wavesmith("compile -mcpu=gfx1100 --resources good.ll").err())
                .startsWith("good.ll: good: 1 VGPRs, ")
                .endsWith("0 bytes of LDS, 0 bytes of scratch, occupancy 16\n");
        assertThat(wavesmith("compile -mcpu=gfx1100 --print-after read good.ll").err())
                .contains("@good");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "compile good.ll                                     | missing required option: '-mcpu=TARGET'",
                "compile -mcpu=gfx1 good.ll                          | unknown target 'gfx1'; the targets are ",
                "compile -mcpu=gfx1100 good.ll bad.ll -o k           | -o names the output of one input",
                "compile -mcpu=gfx1100 good.ll a/good.ll             | would both be compiled to good.hsaco",
                "compile -mcpu=gfx1100 good.ll -o ./good.ll          | would overwrite the input good.ll",
                "compile -mcpu=gfx1100 --threads 0 good.ll           | --threads needs a number of at least 1",
                "compile -mcpu=gfx1100 --print-after nothing good.ll | unknown pass 'nothing'; the passes are ",
                "compile -mcpu=gfx1100 -                             | use -o",
                "compyle                                             | compile"
            })
    void wrongUsageWritesNothing(String line, String cause) throws IOException {
        Invocation result = wavesmith(line);
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).startsWith("wavesmith: error: ").contains(cause);
        assertThat(files("")).containsExactly("bad.ll", "good.ll");
    }

    @Test
    void anInternalFaultHasItsOwnStatusAndNoStackTraceUnlessAsked() {
        RuntimeException fault = new IllegalStateException("broken");
        assertThat(Failure.of("a.ll", fault, false).status()).isEqualTo(70);
        assertThat(Failure.of("a.ll", fault, false).report())
                .startsWith("a.ll: internal error: ")
                .doesNotContain("\n  at ");
        assertThat(Failure.of("a.ll", fault, true).report()).contains("\n  at ");
    }
}
