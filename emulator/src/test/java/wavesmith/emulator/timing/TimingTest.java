package wavesmith.emulator.timing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.emulator.Launch;
import wavesmith.emulator.Snippet;
import wavesmith.isa.object.KernelDescriptor.Field;

class TimingTest {
    private static final int ALL_LDS = 65536;
    private static final String MFMA = "v_mfma_f32_32x32x8_f16 a[0:15], v[2:3], v[4:5], a[0:15];";

    /** Returns the cycles that one more repetition takes on a SIMD, when each has one wave of the launch. */
    private static double cost(String target, int lds, String setup, String body) {
        return (cycles(target, lds, setup + body.repeat(400)) - cycles(target, lds, setup + body.repeat(200))) / 200.0;
    }

    private static long cycles(String target, int lds, String code) {
        Snippet snippet = new Snippet(target, code);
        snippet.descriptor.set(Field.GROUP_SEGMENT_FIXED_SIZE, lds);
        return snippet.load()
                .run(Snippet.launch(4 * Snippet.target(target).waveSize(), new int[1 << 14]))
                .cycles();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        gfx942  | 4  | v_add_f32 v1, v2, v3
        gfx942  | 4  | v_add_f32 v1, v2, v3; s_add_u32 s4, s5, s6
        gfx942  | 16 | v_exp_f32 v1, v2
        gfx950  | 8  | v_exp_f32 v1, v2
        gfx942  | 4  | v_add_f64 v[2:3], v[4:5], v[6:7]
        gfx1100 | 32 | v_add_f64 v[2:3], v[4:5], v[6:7]
        gfx1100 | 1  | v_dual_mov_b32 v1, v2 :: v_dual_mov_b32 v4, v3
        gfx1201 | 4  | v_exp_f32 v1, v2; v_mov_b32 v3, v4
        gfx1100 | 5  | v_add_f32 v1, v1, v1
        gfx1100 | 1  | s_delay_alu instid0(VALU_DEP_1); v_add_f32 v1, v1, v1
        gfx1030 | 1  | v_add_f32 v1, v1, v1
        gfx1100 | 33 | v_wmma_f32_16x16x16_f16 v[8:15], v[16:23], v[24:31], v[8:15]; v_mov_b32 v1, v2
        """)
    void aFullUnitRunsAtTheRateOfItsBusiestPart(String target, double cycles, String body) {
        assertThat(cost(target, 0, "", body + ";")).isCloseTo(cycles, withinPercentage(6));
    }

    @Test
    void theValuRunsBesideTheMatrixUnit() {
        assertThat(cost("gfx942", ALL_LDS, "", MFMA + "v_mov_b32 v9, v8;".repeat(7)))
                .isCloseTo(32, withinPercentage(2));
        assertThat(cost("gfx942", ALL_LDS, "", MFMA + "v_pk_add_f32 v[8:9], v[6:7], v[6:7];"))
                .isCloseTo(36, withinPercentage(2));
    }

    @ParameterizedTest
    @CsvSource({"2, 8", "3, 16", "5, 64"})
    void ldsTakesACycleForEachAddressInABank(int shift, double cycles) {
        assertThat(cost("gfx942", 8192, "v_lshlrev_b32 v1, " + shift + ", v0;", "ds_read_b32 v2, v1;"))
                .isCloseTo(cycles, withinPercentage(5));
    }

    @ParameterizedTest
    @CsvSource({"2, 16", "7, 256"})
    void theCacheTakesACycleForEachLine(int shift, double cycles) {
        String setup = "v_and_b32 v1, 63, v0; v_lshlrev_b32 v1, " + shift + ", v1;";
        assertThat(cost("gfx942", 0, setup, "global_load_dword v2, v1, s[2:3];"))
                .isCloseTo(cycles, withinPercentage(5));
    }

    @Test
    void moreWorkgroupsOrMoreLoadsInFlightHideLatency() {
        String load = "global_load_dword v2, v1, s[2:3];";
        String wait = "s_waitcnt vmcnt(0);";
        String setup = "v_mov_b32 v1, 0;";
        assertThat(cost("gfx942", ALL_LDS, setup, load + wait)).isBetween(120.0, 140.0);
        assertThat(cost("gfx942", ALL_LDS / 2, setup, load + wait)).isBetween(60.0, 70.0);
        assertThat(cost("gfx942", ALL_LDS, setup, load + load + wait)).isBetween(120.0, 160.0);
    }

    @Test
    void aProfileBlamesConflictsAndShowsTheLoop() {
        Snippet snippet = new Snippet(
                "gfx942",
                "v_lshlrev_b32 v1, 7, v0; s_mov_b32 s4, 50; ds_read_b32 v2, v1; s_waitcnt lgkmcnt(0); s_sub_u32 s4, s4, 1; s_cmp_eq_u32 s4, 0; s_cbranch_scc0 -6");
        snippet.descriptor.set(Field.GROUP_SEGMENT_FIXED_SIZE, 8192);
        var result = snippet.load().run(Snippet.launch(64, 0).profile(true));
        var profile = result.profile().orElseThrow();
        assertThat(profile.limit()).isEqualTo("lds");
        assertThat(profile.instructions().stream()
                        .mapToDouble(cost -> cost.causes().getOrDefault("lds_conflicts", 0.0))
                        .sum())
                .isGreaterThan(0.7 * result.cycles());
        assertThat(profile.timeline().getLast().start()).isCloseTo(8 * 64L, withinPercentage(5));
    }

    @Test
    void aWaveOfHigherPriorityKeepsTheValu() {
        String loop = "s_mov_b32 s4, 9; s_setprio %d;" + "v_mov_b32 v1, v2;".repeat(20)
                + "s_setprio 0; v_mov_b32 v1, v2; s_sub_u32 s4, s4, 1; s_cmp_eq_u32 s4, 0; s_cbranch_scc0 -26";
        assertThat(longestWaitForValu(loop.formatted(1))).isGreaterThan(2 * longestWaitForValu(loop.formatted(0)));
    }

    private static long longestWaitForValu(String code) {
        Map<Integer, Long> previous = new HashMap<>();
        long longest = 0;
        var result =
                new Snippet("gfx942", code).load().run(Snippet.launch(64, 0).profile(true));
        for (var issued : result.profile().orElseThrow().timeline()) {
            Long before = previous.put(issued.wave(), issued.start());
            if (before != null && issued.waited().equals("valu")) {
                longest = Math.max(longest, issued.start() - before);
            }
        }
        return longest;
    }

    @Test
    void scratchComesFromL2() {
        assertThat(cost("gfx942", ALL_LDS, "", "scratch_load_dword v2, off, off; s_waitcnt vmcnt(0);"))
                .isBetween(300.0, 330.0);
    }

    @Test
    void aBarrierHoldsItsWaves() {
        assertThat(cost("gfx942", ALL_LDS, "", "s_barrier;")).isCloseTo(20, withinPercentage(2));
    }

    @Test
    void codeBeyondTheInstructionCacheWaitsToBeFetched() {
        String add = "v_add3_u32 v1, v2, v3, v4;";
        assertThat(cycles("gfx942", ALL_LDS, add.repeat(16000)))
                .isGreaterThan(3 * cycles("gfx942", ALL_LDS, add.repeat(8000)));
    }

    @Test
    void aThinnedRecordStandsForTheWholeLoop() {
        String loop = "s_mov_b32 s4, 60000; s_barrier; s_sub_u32 s4, s4, 1; s_cmp_eq_u32 s4, 0; s_cbranch_scc0 -4";
        assertThat(cycles("gfx942", ALL_LDS, loop)).isCloseTo(60_000L * 44, withinPercentage(1));
    }

    @Test
    void threadsDoNotChangeTheEstimate() {
        Snippet snippet = new Snippet("gfx1100", "global_load_b32 v2, v0, s[2:3];".repeat(40));
        Launch launch = Snippet.launch(64, new int[64]).global(64 * 600);
        assertThat(snippet.load().run(launch.threads(3)).cycles())
                .isEqualTo(snippet.load().run(launch.threads(1)).cycles());
    }
}
