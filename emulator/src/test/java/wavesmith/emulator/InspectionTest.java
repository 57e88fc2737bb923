package wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import wavesmith.isa.object.KernelDescriptor.Field;
import wavesmith.isa.text.Assembler;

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
        gfx1201 | s_mov_b32 s4, 0; s_cbranch_scc1 1; s_wait_alu 0xfffe; v_mov_b32 v1, s4; s_cbranch_scc1 -5 | that needs s_wait_alu
        gfx1100 | s_cbranch_execnz 2; s_load_b32 s4, s[0:1], 8 | past the 8 bytes of arguments
        gfx1100 | s_cbranch_execnz 4; s_lshl_b32 s4, s9, 2; v_add_nc_u32 v1, s4, v0; ds_store_b32 v1, v0 | neither the kernel descriptor nor the code sets
        gfx900  | s_cbranch_execnz 2; global_store_dword v1, v0, s[2:3] | the address in v1
        gfx900  | v_cmp_eq_u32 vcc, 0, v0; s_mov_b32 s30, 0 | grants only 30 SGPRs
        """)
    void followsEveryPath(String target, String code, String message) {
        assertThat(check(target, code))
                .singleElement()
                .asString()
                .startsWith("k at 0x")
                .contains(message);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        buffer_store_dword v0, off, s[0:3], 0 offset:16 | 16 bytes of scratch
        .long 0xffffffff | no valid instruction
        .long 0xd1010000, 0x00000401 | constant bus
        """)
    void examinesAFileWrittenByHand(String line, String message) {
        String file = """
            .text
            .p2align 8
            k:  s_cbranch_execnz done
                buffer_store_dword v0, off, s[0:3], 0 offset:12
                %s
            done: s_endpgm
            .rodata
            .amdhsa_kernel k
              .amdhsa_next_free_vgpr 4
              .amdhsa_next_free_sgpr 8
              .amdhsa_user_sgpr_private_segment_buffer 1
              .amdhsa_system_sgpr_private_segment_wavefront_offset 1
              .amdhsa_private_segment_fixed_size 16
            .end_amdhsa_kernel
            .amdgpu_metadata
            amdhsa.kernels:
              - { .name: k, .symbol: k.kd, .wavefront_size: 64, .max_flat_workgroup_size: 64, .sgpr_count: 8, .vgpr_count: 4, .kernarg_segment_size: 0, .kernarg_segment_align: 4, .group_segment_fixed_size: 0, .private_segment_fixed_size: 16 }
            .end_amdgpu_metadata
            """.formatted(line);
        assertThat(Emulator.load(new Assembler(Snippet.target("gfx900")).assemble(file))
                        .check())
                .singleElement()
                .asString()
                .contains(message);
    }

    @Test
    void acceptsWhatOnlyOtherCompilersWrite() {
        byte[] scopedWriteBack = new Assembler(Snippet.target("gfx90a"))
                .assemble(".text\n.type f, @function\nf: .long 0xe0a0c000, 0\ns_endpgm");
        assertThat(Emulator.load(scopedWriteBack).check()).isEmpty();
        assertThat(check("gfx942", "v_mfma_f32_32x32x8_bf16 v[2:17], v[4:5], v[2:3], 0"))
                .isEmpty();
    }

    @Test
    void scratchNeedsItsEnableBit() {
        Snippet snippet = new Snippet("gfx1100", "s_nop 0");
        snippet.descriptor.set(Field.ENABLE_PRIVATE_SEGMENT, false);
        assertThat(snippet.load().check()).singleElement().asString().contains("does not enable the private segment");
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', textBlock = """
        gfx942  | ds_write_b32 v0, v0; ?; s_barrier | s_waitcnt lgkmcnt(0) | pass the barrier
        gfx1201 | ds_store_b32 v0, v0; ?; s_barrier_signal -1 | s_wait_dscnt 0 | pass the barrier
        gfx1100 | global_store_b8 v0, v0, s[2:3]; ?; s_barrier; buffer_gl0_inv | s_waitcnt_vscnt null, 0 | invalidates a cache
        gfx942  | global_load_dword v1, v0, s[2:3] sc1; ?; buffer_inv sc1 | s_waitcnt vmcnt(0) | invalidates a cache
        gfx942  | global_store_byte v0, v0, s[2:3]; buffer_wbl2 sc1; ?; global_store_byte v0, v0, s[2:3] sc1 | s_waitcnt vmcnt(0) | buffer_wbl2
        gfx1030 | ds_write_b32 v0, v0; ?; s_setpc_b64 s[30:31] | s_waitcnt lgkmcnt(0) | returns while
        """)
    void warnsWhereAFenceWouldWait(String target, String code, String wait, String message) {
        Emulator hasty = new Snippet(target, code.replace("?", "s_nop 0")).load();
        assertThat(hasty.check()).isEmpty();
        assertThat(hasty.checkOrdering()).singleElement().asString().contains(message);
        assertThat(new Snippet(target, code.replace("?", wait)).load().checkOrdering())
                .isEmpty();
    }

    private static List<Finding> check(String target, String code) {
        return new Snippet(target, code).load().check();
    }
}
