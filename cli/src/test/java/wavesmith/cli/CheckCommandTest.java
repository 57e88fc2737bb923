package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static wavesmith.cli.Invocation.EXAMPLES;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
    @TempDir
    Path folder;

    @Test
    void findsAWaitThatWasTakenOut() {
        String text = Invocation.in(EXAMPLES, "compile", "-mcpu=gfx1100", "-S", "saxpy.ll", "-o", "-")
                .out();
        Invocation.withInput(text, folder, "asm", "-", "-o", "whole.hsaco");
        Invocation.withInput(text.replace("s_waitcnt vmcnt(0)", ""), folder, "asm", "-", "-o", "hasty.hsaco");

        assertThat(Invocation.in(folder, "check", "whole.hsaco")).isEqualTo(new Invocation(0, "", ""));
        Invocation result = Invocation.in(folder, "check", "hasty.hsaco", "whole.hsaco");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).startsWith("hasty.hsaco: error: saxpy at 0x").doesNotContain("whole");
    }

    @Test
    void aWarningFailsOnlyAStrictCheck() {
        String text = ".text\n.type f, @function\nf: ds_write_b32 v0, v0\ns_barrier\ns_endpgm\n";
        Invocation.withInput(text, folder, "asm", "-mcpu=gfx942", "-", "-o", "bare.hsaco");

        Invocation result = Invocation.in(folder, "check", "bare.hsaco");
        assertThat(result.status()).isZero();
        assertThat(result.err()).startsWith("bare.hsaco: warning: f at 0x").contains("lgkmcnt");
        assertThat(Invocation.in(folder, "check", "--strict", "bare.hsaco").status())
                .isEqualTo(1);
    }

    @Test
    void saysWhenAFileIsNoCodeObject() {
        assertThat(Invocation.in(EXAMPLES, "check", "saxpy.ll").err())
                .startsWith("saxpy.ll: error: this looks like LLVM IR, not a code object");
    }
}
