package wavesmith.compiler.machine.finish;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import wavesmith.isa.Feature;
import wavesmith.isa.Opcode;
import wavesmith.isa.Target;

/**
 * Writes a random kernel in assembly without waits or hazard cures, on so few registers that dependencies are dense.
 * The kernel takes one buffer, reads its first kilobytes, and in the end stores all its registers behind them.
 *
 * <p>In a template, %v is a VGPR, %2 and %4 are tuples of them, %s is an SGPR, %m a lane mask, %k a small number and %o
 * an offset. A capital letter repeats the last choice of its kind.
 */
final class RandomCode {
    static final int BUFFER_BYTES = 32 * 1024;

    private static final Pattern PLACEHOLDER = Pattern.compile("%.");
    private static final int FIRST_VGPR = 4;
    private static final int VGPRS = 12;
    private static final int FIRST_SGPR = 8;
    private static final int SGPRS = 4;
    private static final int FIRST_MASK = 12;
    private static final int FIRST_SAVE = 20;
    private static final int DEEPEST = 3;

    private static final List<String> COMMON = List.of(
            "v_mov_b32_e64 %v, %v",
            "v_mov_b32_e64 %v, %s",
            "v_and_b32_e64 %v, %v, %s",
            "v_xor_b32_e64 %v, %v, %v",
            "v_lshlrev_b32_e64 %v, %k, %v",
            "v_add_nc_u32_e64 %v, %v, %v",
            "v_sub_nc_u32_e64 %v, %v, %s",
            "v_cvt_f32_ubyte0_e64 v2, %v; v_cvt_f32_ubyte1_e64 v3, %v; v_sub_f32_e64 %v, v2, v3; v_mul_f32_e64 %v, v3,"
                    + " v2",
            "v_cvt_f32_ubyte0_e64 %v, %v; v_fma_f32 %V, v2, v3, %V",
            "v_rcp_f32_e64 %v, v2",
            "v_cmp_lt_u32_e64 %m, %v, %v",
            "v_cmp_gt_i32_e64 %m, %v, %s; v_cndmask_b32_e64 %v, %v, %v, %M",
            "v_cndmask_b32_e64 %v, %v, %v, %m",
            "v_add_co_u32 %v, %m, %v, %v",
            "v_readlane_b32 %s, %v, %k",
            "v_mov_b32_dpp %v, %v quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf",
            "s_add_i32 %s, %S, 0x123",
            "s_xor_b32 %s, %s, %s; s_cmp_lg_u32 %S, 0; s_cselect_b32 %s, %s, %k",
            "s_cmp_lt_u32 %s, 0x8000; s_cselect_b32 %s, 1, 0; s_cmp_lg_u32 %S, 0; s_cselect_b32 %s, %s, %s",
            "s_or_b%w %m, %M, %m",
            "s_load_b32 %s, s[4:5], %o",
            "global_load_b32 %v, v1, s[4:5] offset:%o",
            "global_load_b128 %4, v1, s[4:5] offset:%o",
            "global_store_b128 v1, %4, s[6:7]",
            "ds_load_b64 %2, v1",
            "ds_store_b32 v1, %v");

    private static final List<String> MATRIX = List.of(
            "v_mfma_i32_16x16x32_i8 %4, %2, %2, 0",
            "v_mfma_i32_16x16x32_i8 v[4:7], %2, %2, v[4:7]",
            "v_dot4_i32_i8 %v, %v, %v, %v",
            "v_mov_b32_sdwa %v, %v dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:BYTE_1");

    private static final List<String> OLDER_MATRIX = List.of(
            "v_mfma_i32_16x16x16_i8 %4, %v, %v, 0",
            "v_mfma_i32_4x4x4_16b_i8 v[4:7], %v, %v, v[4:7]", "v_dot4_i32_i8 %v, %v, %v, %v");

    private static final List<String> ACCUMULATORS = List.of(
            "v_mfma_i32_16x16x16_i8 a[0:3], %v, %v, a[0:3]",
            "v_mfma_i32_4x4x4_16b_i8 a[0:3], %v, a1, a[0:3]",
            "v_accvgpr_write_b32 a1, %v",
            "v_accvgpr_read_b32 %v, a1");

    private static final String REJOIN = "LABEL:; s_or_b%w %e, %e, SAVED; s_mov_b%w %m, -1; s_mov_b%w %c, -1";

    /** What goes before and after the statements of a region. */
    private static final List<List<String>> REGIONS = List.of(
            List.of("s_bitcmp1_b32 %s, %k; s_cbranch_scc1 LABEL", "LABEL:"),
            List.of(
                    "s_mov_b32 COUNTER, 3; LABEL:",
                    "s_add_i32 COUNTER, COUNTER, -1; s_cmp_lg_u32 COUNTER, 0; s_cbranch_scc1 LABEL"),
            List.of(
                    "v_cmp_eq_u32_e64 %m, %v, %v; s_mov_b%w SAVED, %e; s_and_b%w %e, %e, %M; s_cbranch_execz LABEL",
                    REJOIN),
            List.of(
                    "v_cmp_lt_f32_e64 %m, %v, %v; v_not_b32 %v, %v; s_mov_b%w SAVED, %e; s_and_not1_b%w %e, %e, %M",
                    REJOIN),
            List.of(
                    "v_cmp_lt_u32_e64 %m, %v, %v; v_cmp_le_i32_e64 %m, %v, %s; s_and_b%w %m, %m, %m; s_not_b32 %s, %s; "
                            + "s_and_saveexec_b%w SAVED, %c; s_cbranch_execz LABEL",
                    REJOIN),
            List.of("v_cmp_gt_u32_e64 %c, %v, %v; s_and_not1_b%w %c, %m, %c; s_and_saveexec_b%w SAVED, %c", REJOIN));

    private final Target target;
    private final Random random;
    private final List<String> lines = new ArrayList<>();
    private final String[] lastChoices = new String[128];
    private int labels;

    private RandomCode(Target target, Random random) {
        this.target = target;
        this.random = random;
    }

    static List<String> kernel(Target target, Random random) {
        RandomCode code = new RandomCode(target, random);
        code.begin();
        code.statements(0, 60);
        code.end();
        return code.lines;
    }

    private void begin() {
        emit("s_load_b64 s[4:5], s[0:1], 0; s_add_u32 s6, s4, 0x1000; s_addc_u32 s7, s5, 0; v_lshlrev_b32 v1, 4, v0");
        emit("v_mov_b32 v2, 2.0; v_mov_b32 v3, 4.0; s_load_b256 s[8:15], s[4:5], 0; s_mov_b%w %c, -1");
        for (int first = FIRST_VGPR; first < FIRST_VGPR + VGPRS; first += 4) {
            emit("global_load_b128 " + tuple("v", first, 4) + ", v1, s[4:5] offset:%o");
        }
        emit("ds_store_b128 v1, %4");
        for (int i = 0; i < 4 && target.has(Feature.AGPRS); i++) {
            emit("v_accvgpr_write_b32 a" + i + ", %v");
        }
    }

    private void end() {
        for (int i = 0; i < VGPRS + SGPRS; i++) {
            emit("v_mov_b32 v2, " + (i < VGPRS ? "v" + (FIRST_VGPR + i) : "s" + (FIRST_SGPR + i - VGPRS)));
            emit("s_add_u32 s6, s6, 0x400; s_addc_u32 s7, s7, 0; global_store_b32 v1, v2, s[6:7]");
        }
        emit("s_endpgm");
    }

    private void statements(int depth, int count) {
        for (int i = 0; i < count; i++) {
            if (depth < DEEPEST && random.nextInt(10) == 0) {
                region(depth);
            } else {
                boolean matrix = depth == 0 && target.has(Feature.AGPRS) && random.nextInt(6) == 0;
                List<String> templates = matrix ? matrixTemplates() : COMMON;
                emit(templates.get(random.nextInt(templates.size())));
            }
        }
    }

    private List<String> matrixTemplates() {
        return target.has(Feature.FORWARDING_HAZARDS)
                ? MATRIX
                : target.has(Feature.UNIFIED_REGISTER_FILE) ? OLDER_MATRIX : ACCUMULATORS;
    }

    private void region(int depth) {
        String label = "label" + labels++;
        int save = FIRST_SAVE + 2 * depth;
        String saved = tuple("s", save, target.laneMaskWidth());
        List<String> region = REGIONS.get(random.nextInt(REGIONS.size()));
        emit(named(region.get(0), label, save, saved));
        statements(depth + 1, 1 + random.nextInt(6));
        emit(named(region.get(1), label, save, saved));
    }

    private static String named(String template, String label, int counter, String saved) {
        return template.replace("LABEL", label)
                .replace("COUNTER", "s" + counter)
                .replace("SAVED", saved);
    }

    private void emit(String template) {
        for (String line : template.split("; ", -1)) {
            lines.add(spell(PLACEHOLDER
                    .matcher(line)
                    .replaceAll(match -> choose(match.group().charAt(1)))));
        }
    }

    private String choose(char kind) {
        if (Character.isUpperCase(kind)) {
            return lastChoices[Character.toLowerCase(kind)];
        }
        boolean wide = target.waveSize() == 64;
        String choice = switch (kind) {
            case 'v' -> "v" + (FIRST_VGPR + random.nextInt(VGPRS));
            case '2' -> tuple("v", FIRST_VGPR + 2 * random.nextInt(VGPRS / 2), 2);
            case '4' -> tuple("v", FIRST_VGPR + 4 * random.nextInt(VGPRS / 4), 4);
            case 's' -> "s" + (FIRST_SGPR + random.nextInt(SGPRS));
            case 'm' ->
                random.nextBoolean() ? choose('c') : tuple("s", FIRST_MASK + 2 * random.nextInt(2), wide ? 2 : 1);
            case 'c' -> wide ? "vcc" : "vcc_lo";
            case 'e' -> wide ? "exec" : "exec_lo";
            case 'w' -> wide ? "64" : "32";
            case 'k' -> Integer.toString(random.nextInt(32));
            default -> Integer.toString(16 * random.nextInt(64));
        };
        lastChoices[kind] = choice;
        return choice;
    }

    private static String tuple(String file, int first, int width) {
        return width == 1 ? file + first : file + "[" + first + ":" + (first + width - 1) + "]";
    }

    /** The templates use the table's names, and the assembler wants the target's. */
    private String spell(String line) {
        String name = line.split(" |_e64|_dpp|_sdwa", 2)[0];
        Opcode opcode = Opcode.named(name);
        return opcode == null ? line : opcode.mnemonic(target) + line.substring(name.length());
    }
}
