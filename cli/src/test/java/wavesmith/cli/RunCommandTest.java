package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunCommandTest {
    private static final String KERNELS = """
        define amdgpu_kernel void @keep(ptr addrspace(1) %p) {
          ret void
        }
        define amdgpu_kernel void @put(i32 %value, ptr addrspace(1) %p) {
          store i32 %value, ptr addrspace(1) %p
          ret void
        }
        """;
    private static final String PUT_7 = """
        {"name": "seven", "kernel": "put", "global": [1], "local": [1],
         "args": [{"value": "07000000"}, {"type": "i32", "buffer": [0, -1], "expect": [7, -1]}]}\
        """;

    @TempDir
    Path folder;

    @BeforeEach
    void writeKernels() throws IOException {
        Files.writeString(folder.resolve("k.ll"), KERNELS);
    }

    private static String file(String... launches) {
        return "{\"code\": \"k.ll\", \"target\": \"gfx1100\", \"launches\": [\n" + String.join(",\n", launches) + "]}";
    }

    private Invocation run(String text, String... options) throws IOException {
        Files.writeString(folder.resolve("a.json"), text);
        return Invocation.in(folder, ("run " + String.join(" ", options) + " a.json").split(" +", -1));
    }

    /** Runs a kernel that changes nothing on one argument, which starts at line 3, column 1. */
    private Invocation keep(String argument, String... options) throws IOException {
        return run(file("{\"kernel\": \"keep\", \"global\": [1], \"args\": [\n" + argument + "]}"), options);
    }

    @Test
    void aProfileAccountsForAllCycles() throws IOException {
        assertThat(run(file(PUT_7), "--profile").out())
                .contains("by cause", "%  memory         waiting for global memory", "by source line:", "%  k.ll:");
        var result = JsonParser.parseString(
                        run(file(PUT_7), "--profile", "--json").out())
                .getAsJsonObject();
        double cycles = 0;
        for (var instruction : result.getAsJsonObject("profile").getAsJsonArray("instructions")) {
            assertThat(instruction.getAsJsonObject().get("executed").getAsInt()).isOne();
            cycles += instruction.getAsJsonObject().get("cycles").getAsDouble();
        }
        assertThat(Math.round(cycles)).isEqualTo(result.get("cycles").getAsLong());
    }

    @Test
    void writesAPageOfTheProfile() throws IOException {
        Invocation result = run(file(PUT_7), "--html");
        assertThat(result.out()).contains("seven: ok", "by cause");
        assertThat(result.err()).isEqualTo("wrote a.html, with the text of k.ll\n");
        assertThat(run(file(PUT_7), "--html", "b.html", "--no-source", "--json").err())
                .isEqualTo("wrote b.html\n");
        assertThat(folder.resolve("b.html")).content().contains("\"name\":\"seven\"");
    }

    @Test
    void writesNoPageOverAnInputOrWithoutAProfile() throws IOException {
        assertThat(run(file(PUT_7), "--html", "k.ll").status()).isEqualTo(Main.WRONG_USAGE);
        assertThat(run(file(PUT_7), "--html", "-").err()).contains("--html needs a file");
        assertThat(run(file(PUT_7.replace("put", "absent")), "--html").err())
                .contains("a.html", "no launch ran to its end");
        assertThat(folder.resolve("a.html")).doesNotExist();
        Files.writeString(folder.resolve("a.html"), KERNELS);
        assertThat(run(file(PUT_7).replace("k.ll", "a.html"), "--html").status())
                .isEqualTo(Main.BAD_INPUT);
        assertThat(Invocation.in(folder, "run", "a.html", "--html").status()).isEqualTo(Main.WRONG_USAGE);
        assertThat(folder.resolve("a.html")).hasContent(KERNELS);
    }

    @Test
    void printsTheCheckedResult() throws IOException {
        Invocation result = run("\uFEFF" + file(PUT_7).replace("\n", "\r\n"));
        assertThat(result.status()).isZero();
        assertThat(result.out())
                .matches("a.json: seven: ok, \\d+ instructions\n  argument 1: i32 \\[7, -1] as expected\n");
    }

    @Test
    void jsonHasALineForEachLaunchWhateverFails() throws IOException {
        Invocation result =
                run(file(PUT_7.replace("[7, -1]", "[8, -1]"), PUT_7.replace("\"put\"", "\"pat\""), PUT_7), "--json");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()
                        .replaceAll("\"instructions\": [1-9]\\d*, \"cycles\": [1-9]\\d*", "N")
                        .lines())
                .satisfiesExactly(
                        line -> assertThat(line).endsWith("""
                            "a.json:3:80: error: launch 'seven', argument 1: element 0 is 7, expected 8 \
                            (1 of 2 wrong)", N, "buffers": [null, "07000000ffffffff"]}\
                            """),
                        line -> assertThat(line).contains("a.json:4:1: error: launch 'seven': ", "pat"),
                        line -> assertThat(line).isEqualTo("""
                            {"file": "a.json", "name": "seven", "error": null, N, \
                            "buffers": [null, "07000000ffffffff"]}\
                            """));
    }

    @Test
    void buffersCanBeSavedInPlaceOfBeingPrinted() throws IOException {
        Invocation result = run(file(PUT_7), "--json", "--no-buffers", "--out-dir", "saved");
        assertThat(result.out()).contains("\"error\": null").endsWith("\"buffers\": []}\n");
        assertThat(Files.readAllBytes(folder.resolve("saved/a.0.1.npy"))).endsWith(7, 0, 0, 0, -1, -1, -1, -1);
    }

    @Test
    void runsACodeObjectNamedRelativeToTheLaunchFile() throws IOException {
        Invocation.in(folder, "compile", "-mcpu=gfx942", "--out-dir", "sub", "k.ll");
        String launches = file(PUT_7).replace("k.ll", "k.hsaco");
        Files.writeString(folder.resolve("sub/right.json"), launches.replace("gfx1100", "gfx942"));
        Files.writeString(folder.resolve("sub/wrong.json"), launches);
        Invocation result = Invocation.in(folder, "run", "sub/wrong.json", "sub/right.json");
        assertThat(result.out()).startsWith("sub/right.json: seven: ok");
        assertThat(result.err())
                .isEqualTo("sub/wrong.json:1:10: error: this code object is for gfx942, not for gfx1100\n");
    }

    @Test
    void codeThatDoesNotCompileIsReportedOnce() throws IOException {
        Files.writeString(folder.resolve("k.ll"), "nonsense");
        Invocation result = run(file(PUT_7, PUT_7));
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).startsWith("k.ll:1:1: error: ").containsOnlyOnce("error:");
    }

    @Test
    void passesAnImageAndASampler() throws IOException {
        Files.writeString(folder.resolve("k.ll"), """
            define amdgpu_kernel void @pick(ptr addrspace(4) %image, ptr addrspace(4) %sampler, ptr addrspace(1) %out)
                !kernel_arg_base_type !0 {
              %texels = load <8 x i32>, ptr addrspace(4) %image
              %mode = load <4 x i32>, ptr addrspace(4) %sampler
              %texel = call <2 x float> @llvm.amdgcn.image.sample.lz.2d.v2f32.f32(
                  i32 3, float 9.0, float 0.5, <8 x i32> %texels, <4 x i32> %mode, i1 false, i32 0, i32 0)
              store <2 x float> %texel, ptr addrspace(1) %out
              ret void
            }
            !0 = !{!"image2d_t", !"sampler_t", !"float2*"}
            """);
        Invocation result = run(file("""
            {"kernel": "pick", "global": [1], "args": [
              {"type": "u8", "buffer": [1, 2, 255, 51, 5, 6, 7, 8], "image": [2, 2], "channels": 2, "normalized": true},
              {"sampler": 18},
              {"type": "f32", "buffer": [0, 0], "expect": [1, 0.2]}]}\
            """));
        assertThat(result.err()).isEmpty();
        assertThat(result.out()).contains("[1, 0.2] as expected");
    }

    @Test
    void codeIsNotTakenForALaunchFile() {
        assertThat(Invocation.in(folder, "run", "k.ll").err())
                .startsWith("k.ll: error: this looks like LLVM IR, not a launch file");
    }

    @Test
    void tracesAndLimitsInstructions() throws IOException {
        assertThat(run(file(PUT_7), "--trace", "0").err())
                .startsWith("a.json: seven: trace of wave 0\n")
                .contains("global_store_b32", "s_endpgm");
        assertThat(run(file(PUT_7), "--trace", "1").err()).startsWith("wavesmith: note: wave 1 never ran");
        assertThat(run(file(PUT_7), "--instruction-limit", "1").status()).isEqualTo(1);
        assertThat(run(file(PUT_7), "--instruction-limit", "0").status()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        i8  | -128, 127, 1e1         | 807f0a
        u16 | 65535, 2.0             | ffff0200
        u64 | 18446744073709551615   | ffffffffffffffff
        i64 | -9007199254740993      | ffffffffffffdfff
        f16 | 1.00048828126, "-inf"  | 013c00fc
        f32 | -0.0, 0.1, "nan"       | 00000080cdcccc3d0000c07f
        f64 | 5e-324                 | 0100000000000000
        """)
    void packsNumbersExactly(String type, String numbers, String bytes) throws IOException {
        assertThat(keep("{\"type\": \"%s\", \"buffer\": [%s]}".formatted(type, numbers), "--json")
                        .out())
                .contains("\"buffers\": [\"" + bytes + "\"]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        f32 | 1.0000002            | 1      | "ulp": 2         | 0
        f32 | 1.0000002            | 1      | "ulp": 1         | 1
        f16 | 1.2e-7               | 0      | "ulp": 2         | 0
        f16 | 1.2e-7               | 0      | "ulp": 1         | 1
        f64 | 1.5                  | 1      | "tolerance": 0.5 | 0
        f64 | 1.6                  | 1      | "tolerance": 0.5 | 1
        f32 | 0.1                  | 0.1    | "ulp": 0         | 0
        f32 | "nan"                | "nan"  | "ulp": 0         | 0
        f32 | "nan"                | 1      | "tolerance": 1e9 | 1
        f32 | 3.4e38               | "inf"  | "ulp": 1e9       | 1
        f32 | "inf"                | "-inf" | "ulp": 0         | 1
        i32 | 5                    | null   | "tolerance": 0   | 0
        i32 | -1                   | 1      | "tolerance": 2   | 0
        u64 | 18446744073709551615 | 0      | "tolerance": 2   | 1
        """)
    void comparesWithinTheErrorAllowed(String type, String actual, String expected, String allowed, int status)
            throws IOException {
        Invocation result = keep("{\"type\": \"%s\", \"buffer\": [%s], \"expect\": [%s], %s}"
                .formatted(type, actual, expected, allowed));
        assertThat(result.status()).isEqualTo(status);
        assertThat(result.err().contains("element 0 is")).isEqualTo(status == 1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {"type": "u8", "buffer": [1, 256]}             | 30 | 256 does not fit in u8
        {"type": "i32", "buffer": [1.5]}               | 28 | expected a whole number, not 1.5
        {"type": "i32", "buffer": [1e999999999]}       | 28 | 1e999999999 is out of range
        {"type": "f16", "buffer": [1e5]}               | 28 | 1e5 does not fit in f16
        {"type": "float", "buffer": [1]}               | 10 | unknown type 'float'
        {"buffer": [1]}                                | 12 | 'buffer' needs 'type' beside it
        {"buffer": "abc"}                              | 12 | expected two hexadecimal digits
        {"buffer": "00", "expcet": [1]}                | 28 | unknown key 'expcet'
        {"buffer": "00", "buffer": "01"}               | 28 | the key 'buffer' is given twice
        {"buffer": "00", "local": 4}                   | 1  | an argument needs exactly one of
        {"type": "u8", "value": [1], "expect": [1]}    | 40 | 'expect' needs 'buffer' beside it
        {"type": "u8", "buffer": [], "expect": [1]}    | 40 | 1 values are expected of a buffer that holds 0
        {"type": "u8", "buffer": [1], "image": [2]}    | 40 | the image needs 2 bytes
        {"local": -4}                                  | 11 | expected a number from 0 to
        {"local": 4,}                                  | 13 | this is not valid JSON: unexpected '}'
        {"type": "f32", "buffer": [1, NaN]}            | 31 | this is not valid JSON: unexpected 'NaN'; write "nan"
        // a comment                                   | 1  | this is not valid JSON: unexpected '/'
        {"local": +4}                                  | 12 | this is not valid JSON: unexpected '+4'
        {"local": 0x10}                                | 12 | this is not valid JSON: unexpected '0x10'
        {"é": 4 "type": 1}                             | 9  | this is not valid JSON: unexpected '"'; is a comma or a colon missing?
        {"type": "f32", "buffer": [1, inf]}            | 31 | this is not valid JSON: unexpected 'inf'; write "nan"
        {"type": "f32", "buffer": [1, ]}               | 31 | this is not valid JSON: unexpected ']'; is there a comma too many?
        {"file": "C:\\Users"}                           | 14 | this is not valid JSON: unknown escape
        7                                              | 1  | expected an object
        """)
    void locatesFaultsInTheFile(String argument, int column, String cause) throws IOException {
        Invocation result = keep(argument);
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err())
                .startsWith("a.json:3:" + column + ": error: " + cause)
                .hasLineCount(1);
    }
}
