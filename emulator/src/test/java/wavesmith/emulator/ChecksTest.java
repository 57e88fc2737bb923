package wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import wavesmith.isa.object.KernelDescriptor.Field;

/** Each check fails on code that breaks its rule, and passes once the rule is kept. */
class ChecksTest {
    static Stream<Arguments> cures() {
        return CaseFile.read(ChecksTest.class, "cures.cases");
    }

    static Stream<Arguments> faults() {
        return CaseFile.read(ChecksTest.class, "faults.cases");
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("cures")
    void needsExactlyItsCure(String target, String code, String tooLittle, String enough, String message) {
        new Snippet(target, code.replace("?", enough)).run(128, new int[256]);
        assertThatThrownBy(() -> new Snippet(target, code.replace("?", tooLittle)).run(128, new int[256]))
                .isInstanceOf(EmulationException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("faults")
    void fails(String target, String code, String message) {
        assertThatThrownBy(() -> new Snippet(target, code).run(4, new int[4]))
                .isInstanceOf(EmulationException.class)
                .hasMessageContaining(message);
    }

    /** This is no row of the table, since a check without a run does not look into calls. */
    @Test
    void aScalarWriteOfALaneMaskNeedsItsCureAcrossACall() {
        needsExactlyItsCure(
                "gfx1100/64",
                "v_cndmask_b32 v1, v0, v0, vcc; s_call_b64 s[30:31], 0; s_mov_b64 vcc, 0; ?; s_mov_b32 s6, vcc_lo",
                "s_nop 7",
                "s_waitcnt_depctr 0xfffe",
                "in use as a lane mask");
    }

    @Test
    void aFailedLaunchNamesTheInstructionAndLeavesTheBufferAlone() {
        int[] buffer = {1, 2, 3, 4};
        Snippet snippet = new Snippet("gfx1100", "v_lshlrev_b32 v1, 2, v0; global_store_b32 v1, v0, s[2:3]");
        assertThatThrownBy(() -> snippet.run(5, buffer)).isInstanceOfSatisfying(EmulationException.class, failure -> {
            assertThat(failure.kernel()).contains("k");
            assertThat(failure.address().orElseThrow() % 256).isEqualTo(16);
            assertThat(failure.instruction()).contains("global_store_b32 v1, v0, s[2:3]");
            assertThat(failure.reason())
                    .isEqualTo(
                            "wave 0: out of bounds: writes 4 bytes at offset 16 of the buffer of argument 0, which has"
                                    + " 16 bytes (lane 4)");
        });
        assertThat(buffer).containsExactly(1, 2, 3, 4);
    }

    @Test
    void storageStartsAsGarbage() {
        String code =
                "v_mov_b32 v1, 0; ds_load_b32 v4, v1; scratch_load_b32 v5, off, off; v_mov_b32 v6, s9; s_waitcnt 0;"
                        + " global_store_b128 v1, v[4:7], s[2:3]";
        assertThat(new Snippet("gfx1100", code).run(1, new int[4])).doesNotContain(0, -1);
    }

    @Test
    void theInstructionLimitEndsAnEndlessLoop() {
        Emulator emulator = new Snippet("gfx942", "s_branch -1").load();
        assertThatThrownBy(() -> emulator.run(Snippet.launch(1).instructionLimit(1000)))
                .hasMessageContaining("limit of 1000 instructions");
    }

    @Test
    void scratchNeedsItsEnableBit() {
        Snippet snippet = new Snippet("gfx1100", "scratch_store_b32 off, v0, off");
        snippet.descriptor.set(Field.ENABLE_PRIVATE_SEGMENT, false);
        assertThatThrownBy(() -> snippet.run(1)).hasMessageContaining("scratch, which has 0 bytes");
    }

    @Test
    void theDescriptorMustCountItsUserSgprs() {
        Snippet snippet = new Snippet("gfx942", "s_nop 0");
        snippet.descriptor.set(Field.USER_SGPR_DISPATCH_ID, true);
        assertThatThrownBy(() -> snippet.run(1)).hasMessageContaining("enables 4 user SGPRs, but counts only 2");
    }
}
