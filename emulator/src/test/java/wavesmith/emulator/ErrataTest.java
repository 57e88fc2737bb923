package wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import wavesmith.emulator.check.Erratum;
import wavesmith.isa.Target;
import wavesmith.isa.object.KernelDescriptor.Field;

/** A check reports each hardware erratum, a run warns of it, and neither objects to its cure or to other targets. */
class ErrataTest {
    private static final String PAIR = "v_dual_mov_b32 v4, v0 :: v_dual_mov_b32 v5, v2";

    static Stream<Arguments> errata() {
        return CaseFile.read(ErrataTest.class, "errata.cases");
    }

    @ParameterizedTest(name = "{0}: {3}")
    @MethodSource("errata")
    void isFoundWhereItApplies(String name, String affected, String spared, String code, String wrong, String right) {
        for (String target : affected.split(" ", -1)) {
            Emulator emulator = new Snippet(target, code.replace("?", wrong)).load();
            assertThat(emulator.check()).as(target).singleElement().satisfies(finding -> {
                assertThat(finding.erratum()).contains(name);
                assertThat(warnings(emulator, launch())).containsExactly(finding.toString());
                assertThatThrownBy(() -> emulator.run(launch().strict(true))).hasMessageContaining(finding.reason());
            });
            assertClean(target, code.replace("?", right));
        }
        for (String target : spared.isEmpty() ? new String[0] : spared.split(" ", -1)) {
            assertClean(target, code.replace("?", wrong));
        }
    }

    /** The emulator does not execute these. */
    static Stream<Arguments> checkedOnly() {
        String sample = "image_sample_d v1, [v2, v0, v4, v3, v7, v6], s[4:11], s[12:15] dmask:1 dim:2D";
        return Stream.of(
                Arguments.of("image-after-exec", "gfx1030", "s_mov_b32 exec_lo, 0; ?; " + sample, "", "s_nop 0"),
                Arguments.of("priority-read", "gfx1201", "s_setprio 1; ?; s_getreg_b32 s4, hwreg(4)", "", "s_nop 0"),
                Arguments.of("nibble-overlap", "gfx950", "v_cvt_scalef32_sr_pk_fp4_f32 ?, v[2:3], v4, v5", "v3", "v6"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("checkedOnly")
    void isFoundWithoutARun(String name, String target, String code, String wrong, String right) {
        assertThat(new Snippet(target, code.replace("?", wrong)).load().check())
                .singleElement()
                .satisfies(finding -> assertThat(finding.erratum()).contains(name));
        assertThat(new Snippet(target, code.replace("?", right)).load().check()).isEmpty();
    }

    @Test
    void eachHasACase() {
        assertThat(Stream.concat(errata(), checkedOnly())
                        .map(row -> row.get()[0])
                        .distinct())
                .containsExactlyInAnyOrder(
                        Arrays.stream(Erratum.values()).map(Erratum::label).toArray());
    }

    @Test
    void eachTargetIsKnown() {
        for (Target target : Target.all()) {
            assertClean(target.name(), "v_nop");
        }
    }

    @Test
    void aRunWarnsOnceOfEachPlaceThatAnyWorkgroupReaches() {
        String code = "s_mov_b32 s6, 500; loop: PAIR; s_sub_u32 s6, s6, 1; s_cbranch_scc0 loop;"
                + " s_cmp_eq_u32 s15, 99; s_cbranch_scc0 2; PAIR; s_cmp_eq_u32 s15, 100; s_cbranch_scc0 2; PAIR";
        Snippet snippet = new Snippet("gfx1100", code.replace("PAIR", PAIR));
        snippet.descriptor.set(Field.USER_SGPR_COUNT, 15);
        snippet.descriptor.set(Field.SYSTEM_SGPR_WORKGROUP_ID_X, true);
        Emulator emulator = snippet.load();
        List<String> all = emulator.check().stream().map(Finding::toString).toList();
        assertThat(all).hasSize(3);
        for (int threads : new int[] {1, 3}) {
            assertThat(warnings(emulator, launch().global(100).threads(threads)))
                    .isEqualTo(all.subList(0, 2));
        }
    }

    @Test
    void onlyAStrictLaunchLeavesTheBufferAlone() {
        Emulator emulator = new Snippet("gfx1100", PAIR + "; v_mov_b32 v1, 7; global_store_b32 v0, v1, s[2:3]").load();
        int[] buffer = {1};
        assertThatThrownBy(() -> emulator.run(Snippet.launch(1, buffer).strict(true)))
                .isInstanceOf(EmulationException.class);
        assertThat(buffer).containsExactly(1);
        emulator.run(Snippet.launch(1, buffer).strict(false));
        assertThat(buffer).containsExactly(7);
    }

    @Test
    @DisabledIfSystemProperty(named = "wavesmith.strict", matches = "true")
    void aLaunchIsNotStrictByDefault() {
        assertThat(warnings(new Snippet("gfx1100", PAIR).load(), Snippet.launch(1, 0)))
                .hasSize(1);
    }

    @Test
    void aSampleMayOvertakeALoadOnlyFromGfx10On() {
        String code = "s_load_dwordx8 s[4:11], s[2:3], 0; s_waitcnt 0; "
                + "buffer_load_dword v1, off, s[4:7], 0; image_sample v1, v[2:3], s[4:11], s[8:11] dmask:1";
        assertThat(new Snippet("gfx803", code).load().check()).isEmpty();
        assertThat(new Snippet("gfx1030", code + " dim:2D").load().check())
                .singleElement()
                .matches(finding -> finding.reason().startsWith("missing wait for vmcnt: overwrites v1"));
    }

    @Test
    void anErratumHidesNoOtherFault() {
        assertThat(new Snippet("gfx1100", "ds_load_b32 v2, v0; " + PAIR).load().check())
                .map(finding -> finding.erratum().orElse(finding.reason().substring(0, 12)))
                .containsExactly("missing wait", "pair-parity");
    }

    private static void assertClean(String target, String code) {
        Emulator emulator = new Snippet(target, code).load();
        assertThat(emulator.check()).as(target).isEmpty();
        assertThat(warnings(emulator, launch())).as(target).isEmpty();
    }

    private static Launch launch() {
        return Snippet.launch(1, new int[8]).strict(false);
    }

    private static List<String> warnings(Emulator emulator, Launch launch) {
        return emulator.run(launch).warnings().stream().map(Finding::toString).toList();
    }
}
