package wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import wavesmith.cli.io.Console;

class AssemblyCommandsTest {
    @TempDir
    Path folder;

    /** The exit status, then all that was printed. */
    private String run(String... arguments) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream stream = new PrintStream(printed, true, UTF_8);
        return Main.run(new Console(InputStream.nullInputStream(), stream, stream, folder), arguments) + " "
                + printed.toString(UTF_8).strip();
    }

    @Test
    void whatAsmWritesDisasmLists() throws IOException {
        Files.writeString(
                folder.resolve("f.s"),
                ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942:xnack-\"\nf: v_add_nc_u32 v0, 7, v1");
        assertThat(run("asm", "f.s")).isEqualTo("0 ");
        assertThat(run("disasm", "f.hsaco"))
                .startsWith("0 ")
                .contains("gfx942:xnack-", "f:", "v_add_u32_e32 v0, 7, v1");
    }

    @Test
    void badInputGetsOneErrorAndNoOutput() throws IOException {
        Files.writeString(folder.resolve("f.s"), "s_nop 0\nv_cmp_eq_u32 vcc, v0, v1");
        assertThat(run("asm", "-mcpu=gfx1100", "f.s")).isEqualTo("1 f.s:2:14: error: expected one register");
        assertThat(run("asm", "f.s")).startsWith("2 ").contains("name the processor with -mcpu");
        assertThat(run("disasm", "f.s")).startsWith("1 f.s: error: ").hasLineCount(1);
        assertThat(folder.resolve("f.hsaco")).doesNotExist();
        assertThat(run("asm", "-mcpu=gfx1100", "--wave64", "f.s")).isEqualTo("0 ");
    }
}
