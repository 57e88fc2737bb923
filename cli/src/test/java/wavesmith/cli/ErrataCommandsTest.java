package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static wavesmith.cli.Invocation.EXAMPLES;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands say of an object that meets one erratum in three places. */
class ErrataCommandsTest {
    private static final String LAUNCH = """
        {"kernel": "saxpy", "global": [1], "args": [
          {"type": "f32", "value": [2]}, {"type": "f32", "buffer": [3]}, {"type": "f32", "buffer": [1], "expect": [7]}]}""";
    private static final String LAUNCHES = "{\"code\": \"k.hsaco\", \"launches\": [" + LAUNCH + ", " + LAUNCH + "]}";

    @TempDir
    Path folder;

    @BeforeEach
    void assemble() {
        String text = Invocation.in(EXAMPLES, "compile", "-mcpu=gfx1100", "-S", "saxpy.ll", "-o", "-")
                .out();
        String pairs = "v_dual_mov_b32 v4, v0 :: v_dual_mov_b32 v5, v2\n".repeat(3);
        Invocation.withInput(text.replace("saxpy:\n", "saxpy:\n" + pairs), folder, "asm", "-", "-o", "k.hsaco");
    }

    @Test
    void aRunSucceedsAndShowsTheFirstPlace() {
        Invocation result = Invocation.withInput(LAUNCHES, folder, "run", "-");
        assertThat(result.status()).isZero();
        assertThat(result.out()).contains("saxpy: ok");
        assertThat(result.err().lines())
                .satisfiesExactly(
                        first -> assertThat(first)
                                .startsWith("<stdin>: warning: saxpy at 0x")
                                .contains("erratum pair-parity"),
                        second -> assertThat(second).contains("2 more places"));
    }

    @Test
    void jsonListsEachPlaceAndNoError() {
        Invocation result = Invocation.withInput(LAUNCHES, folder, "run", "--json", "-");
        assertThat(result.status()).isZero();
        assertThat(result.err()).isEmpty();
        assertThat(result.out().lines())
                .hasSize(2)
                .allMatch(line -> line.contains("\"error\": null") && line.contains("\"warnings\": [\"saxpy at 0x"))
                .allMatch(line -> line.split("pair-parity", -1).length == 4);
    }

    @Test
    void aStrictRunFails() {
        Invocation result = Invocation.withInput(LAUNCHES, folder, "run", "--strict", "-");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("error: launch 'saxpy'", "erratum pair-parity");
    }

    @Test
    void aCheckFailsAndListsEachPlace() {
        Invocation result = Invocation.in(folder, "check", "k.hsaco");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err().lines()).hasSize(3).allMatch(line -> line.matches("k.hsaco: error: .*pair-parity.*"));
    }
}
