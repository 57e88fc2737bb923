package wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.isa.object.CodeObject;
import wavesmith.testing.LlvmTool;

/** Whatever the input calls things, the names stay text in all that the commands print. */
class NamesTest {
    private static final String ODD = "\nforged\t\033[2J\u009b1m\u202e\177\"\\ ; // #";
    private static final String KERNEL = "k" + ODD;

    /** Names that mean something to an assembler. */
    private static final List<String> GLOBALS = List.of(
            ("v0,vcc,1,a@rel32@lo,é,a\\n,.,.LBB0_1,.LBB1_1,.LBB_1_1,.Lcode_end,.text,.data,.rodata,.bss,.debug_line,.if,.ENDIF"
                            + ",.set,.macro,.endm,.rept,.end,.amdgpu_metadata,s_endpgm,UC_VERSION_GFX7,g"
                            + ODD)
                    .split(",", -1));

    @TempDir
    Path folder;

    private static String quoted(String name) {
        return '"' + HexFormat.of().withPrefix("\\").formatHex(name.getBytes(UTF_8)) + '"';
    }

    /** The kernel sums the globals in a loop, so that it has labels. */
    private static String module(String kernel, List<String> globals) {
        StringBuilder definitions = new StringBuilder();
        StringBuilder loads = new StringBuilder();
        for (int i = 0; i < globals.size(); i++) {
            String name = "@" + quoted(globals.get(i));
            definitions.append(name + " = addrspace(1) global i32 " + (i + 1) + "\n");
            loads.append("%%l%d = load volatile i32, ptr addrspace(1) %s\n%%s%d = add i32 %%s%d, %%l%d\n"
                    .formatted(i, name, i + 1, i, i));
        }
        return definitions
                + """
            define i32 @%2$s(i32 %%x) noinline {
              ret i32 %%x
            }
            define amdgpu_kernel void @%1$s(ptr addrspace(1) %%%2$s) !dbg !1 {
              br label %%loop
            loop:
              %%s0 = phi i32 [0, %%0], [%%s%4$d, %%loop]
              %3$s
              %%sum = call i32 @%2$s(i32 %%s%4$d), !dbg !2
              %%more = icmp eq i32 %%sum, 0
              br i1 %%more, label %%loop, label %%done
            done:
              store i32 %%sum, ptr addrspace(1) %%%2$s, !dbg !2
              ret void
            }
            """.formatted(quoted(kernel), quoted("f" + kernel), loads, globals.size())
                + HungryKernel.metadata("FILE").replace("\"FILE\"", quoted(ODD));
    }

    private static String launch(String kernel, String argument) {
        return "{\"kernel\": %s, \"global\": [1], \"args\": [%s]}".formatted(new JsonPrimitive(kernel), argument);
    }

    private Invocation run(String line) {
        return Invocation.in(folder, line.replace("ODD", "\033[2J\nforged").split("  ?", -1));
    }

    private byte[] bytes(String file) throws IOException {
        return Files.readAllBytes(folder.resolve(file));
    }

    @BeforeEach
    void write() throws IOException {
        Files.writeString(folder.resolve("k.ll"), module(KERNEL, GLOBALS));
        Files.writeString(
                folder.resolve("undefined.ll"), module(KERNEL, GLOBALS).replaceFirst("define i32 @\"", "$0x"));
        Files.writeString(folder.resolve("undefined.s"), "s_branch \"\\033[2J\\nforged\"");
        Files.writeString(
                folder.resolve("k.json"),
                "{\"code\": \"k.ll\", \"target\": \"gfx1100\", \"launches\": [%s, %s, %s, %s]}"
                        .formatted(
                                launch(KERNEL, "{\"type\": \"i32\", \"buffer\": [0]}"),
                                launch(KERNEL, "{\"type\": \"i32\", \"buffer\": [0], \"expect\": [0]}"),
                                launch(KERNEL, "{\"buffer\": \"00\"}"),
                                launch(ODD, "")));
        Files.writeString(folder.resolve("key.json"), "{" + new JsonPrimitive(ODD) + ": 0}");
        assertThat(run("compile -mcpu=gfx1100 k.ll --save-assembly k.s").err()).isEmpty();
        Files.writeString(
                folder.resolve("hasty.s"),
                Files.readString(folder.resolve("k.s")).replaceAll("s_waitcnt .*", "s_nop 0"));
        assertThat(run("asm hasty.s").err()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "compile -mcpu=gfx1100 k.ll --resources",
                "compile -mcpu=gfx1100 k.ll -S -o -",
                "compile -mcpu=gfx1100 k.ll --print-after read",
                "compile -mcpu=gfx1100 k.ll --print-after waits",
                "compile -mcpu=gfx1100 undefined.ll",
                "compile -mcpu=gfx1100 ODD",
                "compile -mcpu=ODD k.ll",
                "compile -mcpu=gfx1100 k.ll --ODD",
                "llc -mcpu=gfx1100 k.ll -o -",
                "llc -ODD",
                "explain -mcpu=gfx1100 k.ll",
                "explain -mcpu=gfx1100 k.ll --json",
                "asm -mcpu=gfx1100 undefined.s",
                "disasm k.hsaco",
                "check hasty.hsaco",
                "run k.json",
                "run k.json --profile --trace 0",
                "run k.json --profile --json",
                "run key.json"
            })
    void nothingSteersTheTerminal(String line) {
        Invocation result = run(line);
        assertThat(result.status()).as(result.err()).isNotEqualTo(Main.INTERNAL_FAULT);
        assertThat(result.out() + result.err())
                .contains("forged")
                .doesNotContain("\nforged")
                .doesNotContainPattern("[\\p{Cc}\u202e&&[^\n\t]]");
    }

    @Test
    void jsonKeepsTheNames() {
        assertThat(JsonParser.parseString(run("run k.json --json")
                                .out()
                                .lines()
                                .findFirst()
                                .orElseThrow())
                        .getAsJsonObject()
                        .get("name")
                        .getAsString())
                .isEqualTo(KERNEL);
    }

    @Test
    void ourAssemblerGivesTheSameObject() throws IOException {
        assertThat(run("asm k.s -o again.hsaco").err()).isEmpty();
        assertThat(run("disasm again.hsaco").out())
                .isEqualTo(run("disasm k.hsaco").out());
        assertThat(exports(bytes("again.hsaco"))).containsAll(GLOBALS).hasSameElementsAs(exports(bytes("k.hsaco")));
        assertThat(sum(bytes("again.hsaco"), KERNEL)).isEqualTo(sum(bytes("k.hsaco"), KERNEL));
    }

    @Test
    void aListingAssemblesAgain() throws IOException {
        Files.writeString(folder.resolve("listed.s"), run("disasm k.hsaco").out());
        assertThat(run("asm listed.s").err()).isEmpty();
        assertThat(Emulator.load(bytes("listed.hsaco")).kernels()).containsExactly(KERNEL);
        assertThat(llvmAssembles("listed.s")).isNotEmpty();
    }

    private byte[] llvmAssembles(String file) throws IOException {
        return LlvmTool.MC.bytes(bytes(file), "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-filetype=obj");
    }

    /** It decodes no escape in the name of a kernel, so the one that runs needs none. */
    @Test
    void llvmsAssemblerGivesAnObjectThatRuns() throws IOException {
        assertThat(llvmAssembles("k.s")).isNotEmpty();
        String kernel = "k ; // # é";
        String assembly = Invocation.withInput(module(kernel, GLOBALS), folder, "compile", "-mcpu=gfx1100", "-S", "-")
                .out();
        assertThat(sum(LlvmTool.assemble("gfx1100", assembly), kernel))
                .isEqualTo(GLOBALS.size() * (GLOBALS.size() + 1) / 2);
    }

    private static List<String> exports(byte[] object) {
        return CodeObject.read(object).symbols().stream()
                .filter(CodeObject.Symbol::global)
                .map(CodeObject.Symbol::name)
                .toList();
    }

    private static int sum(byte[] object, String kernel) {
        int[] sum = {0};
        Emulator.load(object).run(Launch.of(kernel).global(1).arguments(Argument.buffer(sum)));
        return sum[0];
    }
}
