package wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The public interface: what a launch reports, and what it refuses. */
class EmulatorTest {
    private final Emulator emulator = new Snippet(
                    "gfx1100",
                    "s_delay_alu 0; v_lshlrev_b32 v1, 2, v0; global_store_b32 v1, v0, s[2:3]; s_nop 0;"
                            + " s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)")
            .load();

    @Test
    void countsEachInstructionOnceAWaveWithoutHints() {
        int[] buffer = new int[40];
        assertThat(emulator.run(Snippet.launch(40, buffer)).instructions()).isEqualTo(2 * 6);
        assertThat(buffer).isEqualTo(IntStream.range(0, 40).toArray());
        assertThat(emulator.target()).isEqualTo("gfx1100");
        assertThat(emulator.kernels()).containsExactly("k");
    }

    @Test
    void tracesOneWave() {
        List<String> lines = new ArrayList<>();
        emulator.run(Snippet.launch(34, new int[34]).trace(1, lines::add));
        assertThat(lines).hasSize(8);
        assertThat(lines.get(3)).contains("v_lshlrev_b32").endsWith("; v1=[80 84]");
    }

    @Test
    void aTraceShowsValuesByTheirTypes() {
        String code = "v_mul_u32_u24 v1, 3, v0; v_cmpx_ne_u32 2, v0; v_cvt_f32_u32 v2, v0; v_cvt_f64_u32 v[4:5], 7;"
                + " s_mov_b64 s[4:5], -2; v_pk_add_f16 v3, 0x3c004000, 0; s_mov_b32 exec_lo, 0";
        List<String> lines = new ArrayList<>();
        new Snippet("gfx1100", code).load().run(Snippet.launch(6, 0).trace(0, lines::add));
        assertThat(lines.stream().map(line -> line.replaceFirst(".*; ", "")))
                .containsSubsequence(
                        "v1=[0 3 ... f]",
                        "active: 0-1,3-5",
                        "v2=[0.0 1.0 . 3.0 4.0 5.0]",
                        "v[4:5]=[7.0*2 . 7.0*3]",
                        "s[4:5]=fffffffffffffffe",
                        "v3=[(2.0,1.0)*2 . (2.0,1.0)*3]",
                        "exec_lo=0 active: none");
    }

    @Test
    void aWaveMayWaitForAnotherOfItsWorkgroup() {
        String code =
                "v_mov_b32 v1, 0; v_readfirstlane_b32 s4, v0; s_cmp_eq_u32 s4, 0; s_cbranch_scc1 3; global_store_b32"
                        + " v1, v0, s[2:3]; s_endpgm;global_load_b32 v2, v1, s[2:3] glc; s_waitcnt vmcnt(0); v_cmp_eq_u32"
                        + " vcc_lo, 0, v2; s_cbranch_vccnz -5;global_store_b32 v1, v2, s[2:3] offset:4";
        assertThat(new Snippet("gfx1100", code).run(33, 0, 0)).containsExactly(32, 32);
    }

    @Test
    void refusesLaunchesThatDoNotFit() {
        assertThatThrownBy(() -> emulator.run(Launch.of("other")))
                .hasMessage("kernel other: the code object has no such kernel; it has k");
        assertThatThrownBy(() -> emulator.run(Launch.of("k")))
                .hasMessageContaining("takes 1 arguments, but the launch gives 0");
        assertThatThrownBy(() -> emulator.run(Launch.of("k").arguments(Argument.value(1))))
                .hasMessageContaining(
                        "argument 0 is global_buffer of 8 bytes, but the launch gives a value of 4 bytes");
        assertThatThrownBy(() -> emulator.run(Snippet.launch(257))).hasMessageContaining("allows 256 work items");
        assertThatThrownBy(() -> emulator.run(Snippet.launch(1).dynamicLds(Integer.MAX_VALUE)))
                .hasMessageContaining("bytes of LDS");
        assertThatThrownBy(() -> Emulator.load(new byte[100])).isInstanceOf(EmulationException.class);
    }
}
