package wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The static check: it agrees with the running checks, and sees the paths that a run does not take. */
class InspectionTest {
    /** What depends on addresses is beyond a static check. */
    static Stream<Arguments> cures() {
        return CaseFile.read(InspectionTest.class, "cures.cases")
                .filter(row -> !row.get()[4].toString().matches(".*(barrier|filled|cache|invalidated).*"));
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("cures")
    void findsWhatARunFinds(String target, String code, String tooLittle, String enough, String message) {
        assertThat(check(target, code.replace("?", enough))).isEmpty();
        assertThat(check(target, code.replace("?", tooLittle)))
                .first()
                .asString()
                .contains(message);
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', textBlock = """
        gfx1100 | global_load_b32 v1, v0, s[2:3]; s_cbranch_scc1 1; s_waitcnt vmcnt(0); v_mov_b32 v2, v1 | reads v1
        gfx1100 | v_mov_b32 v2, v1; global_load_b32 v1, v0, s[2:3]; s_cbranch_scc1 -4 | reads v1
        gfx1100 | global_load_b32 v1, v0, s[2:3]; s_cbranch_scc1 2; global_load_b32 v2, v0, s[2:3]; s_waitcnt vmcnt(1); v_mov_b32 v3, v1 | reads v1
        gfx1100 | ds_load_b32 v1, v0; s_setpc_b64 s[30:31] | returns with v1
        gfx942  | v_cmp_eq_u32 vcc, 0, v0; s_cbranch_scc1 1; s_nop 7; s_cbranch_scc0 1; s_nop 7; v_div_fmas_f32 v1, v0, v0, v0 | but has 2
        gfx1100 | v_add_f32 v2, v1, v1; v_rcp_f32 v1, v0; s_cbranch_scc1 -3 | transcendental
        gfx1100 | s_cbranch_execnz 1; v_mov_b32 v64, 0 | grants only 64 VGPRs
        gfx1100 | s_cbranch_execnz 2; scratch_store_b64 off, v[0:1], off offset:12 | 16 bytes of scratch
        gfx1100 | s_cbranch_execz -100 | outside the code
        """)
    void followsEveryPath(String target, String code, String message) {
        assertThat(check(target, code))
                .singleElement()
                .asString()
                .startsWith("k at 0x")
                .contains(message);
    }

    private static List<Finding> check(String target, String code) {
        return new Snippet(target, code).load().check();
    }
}
