package wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.testing.LlvmTool;

class LlcCommandTest {
    /** Squares a number and subtracts one, three times: plainly, with leave to fuse, and by llvm.fmuladd. */
    private static final String SQUARES = """
        target triple = "amdgcn-amd-amdhsa"
        define amdgpu_kernel void @k(ptr addrspace(1) %out, float %x, float %y, float %z) "target-cpu"="gfx1030" {
          %xx = fmul float %x, %x
          %a = fsub float %xx, 1.0
          %yy = fmul contract float %y, %y
          %b = fsub contract float %yy, 1.0
          %c = call float @llvm.fmuladd.f32(float %z, float %z, float -1.0)
          %one = insertelement <3 x float> poison, float %a, i32 0
          %two = insertelement <3 x float> %one, float %b, i32 1
          %all = insertelement <3 x float> %two, float %c, i32 2
          store <3 x float> %all, ptr addrspace(1) %out
          ret void
        }
        """;

    private static final Invocation QUIET_SUCCESS = new Invocation(0, "", "");
    private static final float X = 1 + 0x1p-13f;

    @TempDir
    Path folder;

    @BeforeEach
    void writeInput() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("src")).resolve("k.ll"), SQUARES);
    }

    private Invocation llc(String line) {
        return Invocation.withInput(SQUARES, folder, ("llc " + line).strip().split(" ", -1));
    }

    private byte[] read(String file) throws IOException {
        return Files.readAllBytes(folder.resolve(file));
    }

    /** Which of the three results were rounded only once. */
    private static String fused(byte[] code) {
        float[] out = new float[3];
        Argument x = Argument.value(X);
        Emulator.load(code).run(Launch.of("k").global(1).local(1).arguments(Argument.buffer(out), x, x, x));
        StringBuilder pattern = new StringBuilder();
        for (float result : out) {
            pattern.append(result == Math.fma(X, X, -1) ? 'y' : result == X * X - 1 ? 'n' : '?');
        }
        return pattern.toString();
    }

    @Test
    void takesTheCommandLineOfAmdgpuJl() throws IOException {
        Files.write(folder.resolve("in.bc"), LlvmTool.AS.bytes(SQUARES.getBytes(UTF_8)));
        assertThat(llc("in.bc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -mattr=+wavefrontsize32,-wavefrontsize64"
                        + " --relocation-model=pic -filetype=obj -o out.o"))
                .isEqualTo(QUIET_SUCCESS);
        assertThat(fused(LlvmTool.link(read("out.o")))).isEqualTo("nyy");
    }

    @ParameterizedTest
    @CsvSource({"off, nnn", "on, nyy", "fast, yyy"})
    void contractionDecidesTheRounding(String mode, String expected) throws IOException {
        assertThat(llc("-filetype=obj -fp-contract=" + mode + " src/k.ll")).isEqualTo(QUIET_SUCCESS);
        assertThat(fused(read("src/k.o"))).isEqualTo(expected);
        assertThat(Invocation.in(folder, "compile", "-mcpu=gfx1030", "-c", "--fp-contract", mode, "src/k.ll"))
                .isEqualTo(QUIET_SUCCESS);
        assertThat(read("k.o")).isEqualTo(read("src/k.o"));
    }

    @Test
    void theDefaultsAreAssemblyBesideTheInputForTheModulesProcessor() throws IOException {
        assertThat(llc("src/k.ll")).isEqualTo(QUIET_SUCCESS);
        String text = new String(read("src/k.s"), UTF_8);
        assertThat(text).contains("amdgcn-amd-amdhsa--gfx1030");
        assertThat(llc("")).isEqualTo(new Invocation(0, text, ""));
        assertThat(llc("src/k.ll -o -")).isEqualTo(new Invocation(0, text, ""));
        assertThat(llc("-filetype=null")).isEqualTo(QUIET_SUCCESS);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--mcpu gfx90a --mattr +xnack --amdhsa-code-object-version 5 --filetype asm --o=- -",
                "-march amdgcn -mcpu=gfx900 -mcpu=gfx90a:xnack+ -amdhsa-code-object-version=5 -O0 -O=2",
                "-mtriple=amdgpu9.0a-amd-amdhsa -mattr=+xnack -amdhsa-code-object-version=5 -relocation-model static",
                "-mcpu=gfx90a -mattr=+16-bit-insts,+dpp,-fma-mix-insts -mattr=+xnack, -amdhsa-code-object-version=5",
                "-mcpu=gfx90a:xnack+ -amdhsa-code-object-version=5 -verify-machineinstrs -global-isel=0"
                        + " --amdgpu-atomic-optimizer-strategy DPP -- -"
            })
    void spellingsAndTuningFlagsChangeNothing(String line) {
        Invocation plain = llc("-mcpu=gfx90a -mattr=+xnack --amdhsa-code-object-version=5");
        assertThat(plain.out()).contains("gfx90a:xnack+", ".amdhsa_code_object_version 5");
        assertThat(llc(line)).isEqualTo(plain);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        -frobnicate                          | unknown option: '-frobnicate'
        -denormal-fp-math-f32=preserve-sign  | unknown option: '-denormal-fp-math-f32'
        -O4                                  | unknown option: '-O4'
        -mcpu                                | -mcpu needs a value
        -mcpu=cypress                        | the oldest targets
        -filetype=exe                        | it takes asm, obj, null
        -global-isel=maybe                   | -global-isel cannot be 'maybe'
        -march=r600                          | -march cannot be 'r600'
        -mtriple=amdgcn--amdpal              | the triple amdgcn--amdpal is not supported
        -mtriple=x86_64-linux-gnu            | is not supported; amdgcn-amd-amdhsa is
        -mattr=+wavefrontsize46              | unknown attribute '+wavefrontsize46'
        -mattr=+tgsplit                      | +tgsplit is not supported
        --amdhsa-code-object-version=3       | it takes 4, 5, 6
        a.ll b.ll                            | takes one input
        src/k.ll -o src/k.ll                 | would overwrite the input
        """)
    void wrongUsageIsNamed(String line, String cause) {
        Invocation refused = llc(line);
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains(cause);
    }

    @Test
    void badInputLeavesNoOutput() throws IOException {
        Files.writeString(folder.resolve("bad.ll"), "define void @f() {\n  frobnicate\n}");
        Invocation refused = llc("-mcpu=gfx1100 bad.ll");
        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.err()).startsWith("bad.ll:2:3: error:");
        assertThat(folder.resolve("bad.s")).doesNotExist();
    }

    @Test
    void withoutMcpuTheModuleMustNameOneProcessor() {
        assertThat(Invocation.withInput("", folder, "llc").err()).contains("names no processor");
        String rival = "define void @f() \"target-cpu\"=\"gfx900\" {\n  ret void\n}";
        assertThat(Invocation.withInput(SQUARES + rival, folder, "llc").err())
                .contains("@f was built for gfx900, but others for gfx1030");
    }

    @Test
    void answersQuestionsWithoutAnInput() {
        assertThat(llc("-help").out()).contains("-filetype=KIND");
        assertThat(llc("-mcpu=help").out()).contains("gfx1201");
        assertThat(llc("--version").out()).startsWith("wavesmith ");
    }
}
