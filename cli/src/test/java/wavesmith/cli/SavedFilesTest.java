package wavesmith.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Files as people save them give the same result, and files of the wrong kind are named for what they are. */
class SavedFilesTest {
    private static final String MODULE = """
        ; Größe: the comment has accents, as the names do.
        target triple = "amdgcn-amd-amdhsa"
        define amdgpu_kernel void @"mise à jour"(ptr addrspace(1) %"où ça") {
          store i32 7, ptr addrspace(1) %"où ça"
          ret void
        }
        """;
    private static final String LAUNCHES = """
        {
          "code": "my kernel.ll", "target": "gfx1100",
          "launches": [{"kernel": "mise à jour", "global": [1], "args": [{"type": "i32", "buffer": [0], "expect": [7]}]}]
        }
        """;

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    private enum Form {
        CRLF(text -> text.replace("\n", "\r\n").getBytes(UTF_8)),
        BYTE_ORDER_MARK(text -> ("\uFEFF" + text).getBytes(UTF_8)),
        POWERSHELL(text -> ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(UTF_16LE)),
        UTF_16_BIG_ENDIAN(text -> ("\uFEFF" + text).getBytes(UTF_16BE)),
        TABS(text ->
                text.replaceAll("(?m)^  (?=[sr\"])", "\t").replace(", ", ",\t").getBytes(UTF_8)),
        TRAILING_SPACE(text -> text.replace("\n", " \t\n\n").getBytes(UTF_8)),
        NO_FINAL_NEWLINE(text -> text.stripTrailing().getBytes(UTF_8));

        private final Function<String, byte[]> save;

        Form(Function<String, byte[]> save) {
            this.save = save;
        }
    }

    @TempDir
    Path folder;

    private byte[] output(String input, String... command) throws IOException {
        Invocation result = Invocation.withInput(input, folder, command);
        assertThat(result.err()).isEmpty();
        return Files.readAllBytes(folder.resolve("out"));
    }

    @ParameterizedTest
    @EnumSource
    void everyTextInputGivesTheSameResult(Form form) throws IOException {
        String assembly = Invocation.withInput(MODULE, folder, "compile", "-mcpu=gfx1100", "-S", "-")
                .out();
        Files.write(folder.resolve("my kernel.ll"), form.save.apply(MODULE));
        Files.write(folder.resolve("my kernel.s"), form.save.apply(assembly));
        Files.write(folder.resolve("my launch.json"), form.save.apply(LAUNCHES));
        assertThat(output("", "compile", "-mcpu=gfx1100", "my kernel.ll", "-o", "out"))
                .isEqualTo(output(MODULE, "compile", "-mcpu=gfx1100", "-", "-o", "out"));
        assertThat(output("", "asm", "my kernel.s", "-o", "out")).isEqualTo(output(assembly, "asm", "-", "-o", "out"));
        assertThat(Invocation.in(folder, "run", "my launch.json").out())
                .contains("mise à jour: ok")
                .isEqualTo(
                        Invocation.withInput(LAUNCHES, folder, "run", "-").out().replace("<stdin>", "my launch.json"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        __kernel void f(__global int *p) { *p = 1; }        | C, OpenCL or HIP source         | -emit-llvm
        // A copy.~#include <hip/hip_runtime.h>             | C, OpenCL or HIP source         | -emit-llvm
        import triton~@triton.jit~def f(p): pass            | Python source                   | llir
        module {~  tt.func public @f() {~  %0 = tt.get      | MLIR                            | lower it
        .version 8.0~.target sm_80                          | PTX                             | for an AMD GPU
        ; __CLANG_OFFLOAD_BUNDLE____START__ hip~nonsense    | an offload bundle               | --no-gpu-bundle-output
        \\3\\2#\\7                                          | SPIR-V                          | clang
        \\37\\213                                           | a compressed file               | unpack
        MZ\\220\\0                                          | code for another processor      | for the GPU
        \\223NUMPY                                          | a NumPy array                   | "npy"
        <!DOCTYPE html>                                     | a web page                      | raw file
        """)
    void everyCommandSaysWhatAWrongFileIs(String start, String kind, String advice) throws IOException {
        Files.writeString(folder.resolve("f"), start.replace('~', '\n').translateEscapes(), ISO_8859_1);
        for (String command : new String[] {"compile -mcpu=gfx942 f", "asm f", "disasm f", "check f", "run f"}) {
            Invocation result = Invocation.in(folder, command.split(" ", -1));
            assertThat(result.status()).as(command).isEqualTo(1);
            assertThat(result.err()).containsSubsequence("error: this ", kind + ", not ", "note: ", advice);
        }
        assertThat(folder.toFile().list()).containsExactly("f");
    }

    @Test
    void eachCommandPointsToTheOneThatTakesAFile() throws IOException {
        Files.writeString(folder.resolve("k.ll"), MODULE);
        Files.writeString(folder.resolve("k.json"), LAUNCHES);
        Invocation.in(folder, "compile", "-mcpu=gfx942", "k.ll");
        Invocation.in(folder, "compile", "-mcpu=gfx942", "-S", "k.ll");
        assertThat(Invocation.in(folder, "asm", "k.ll").err()).contains("'wavesmith compile'");
        assertThat(Invocation.in(folder, "run", "k.hsaco").err()).contains("this is a code object", "\"code\"");
        assertThat(Invocation.in(folder, "compile", "-mcpu=gfx942", "k.s").err())
                .contains("'wavesmith asm'");
        assertThat(Invocation.in(folder, "compile", "-mcpu=gfx942", "k.json").err())
                .contains("'wavesmith run'");
    }

    @Test
    void utf16WithoutAMarkIsNamedUnlessItIsJson() throws IOException {
        Files.writeString(folder.resolve("my kernel.ll"), MODULE);
        for (Charset charset : List.of(UTF_16LE, UTF_16BE)) {
            Files.writeString(folder.resolve("k.json"), LAUNCHES, charset);
            Files.writeString(folder.resolve("k.ll"), MODULE, charset);
            Files.writeString(folder.resolve("k.s"), "s_endpgm\n", charset);
            assertThat(Invocation.in(folder, "run", "k.json").out()).contains("mise à jour: ok");
            assertThat(List.of(
                            Invocation.in(folder, "compile", "-mcpu=gfx942", "k.ll"),
                            Invocation.in(folder, "asm", "-mcpu=gfx942", "k.s")))
                    .allSatisfy(result ->
                            assertThat(result.err()).contains("UTF-16 without a byte order mark", "as UTF-8"));
        }
    }

    @Test
    void irForTheHostIsNamedAsSuch() {
        String host = MODULE.replace("amdgcn-amd-amdhsa", "x86_64-pc-linux-gnu");
        assertThat(Invocation.withInput(host, folder, "compile", "-mcpu=gfx942", "-S", "-")
                        .err())
                .startsWith("<stdin>:2:17: error: this IR was made for x86_64-pc-linux-gnu")
                .contains("--target=amdgcn-amd-amdhsa");
    }
}
