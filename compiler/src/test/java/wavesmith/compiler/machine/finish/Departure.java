package wavesmith.compiler.machine.finish;

import static wavesmith.compiler.machine.finish.Departure.Side.CHECKER_ASKS_LESS;
import static wavesmith.compiler.machine.finish.Departure.Side.CHECKER_ASKS_MORE;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Where the checker follows AMD's manuals rather than LLVM. docs/contributing/hazard-evidence.md gives the reasons. */
enum Departure {
    PACKED_RESULT("gfx9[45].", "v_pk_add.*; s_nop 0; .*", CHECKER_ASKS_LESS),
    LOAD_INTO_LDS("gfx9..", "global_load.*; s_nop 0; buffer_load.* lds", CHECKER_ASKS_LESS),
    CARRY_IN("gfx9[45].", ".*; s_nop 1; v_addc.*", CHECKER_ASKS_LESS),
    PART_OVERWRITTEN(
            "gfx9[45].",
            "(?:v_cvt\\S+|v_mad_u16|\\S+_sdwa) v0,.*; s_nop 0; \\S+ v(0|\\[0:\\d+]),.*",
            CHECKER_ASKS_LESS),
    DPP_RESULT("gfx[89]..", ".*; v_mov_b32_dpp v0,.*", CHECKER_ASKS_LESS),
    EXEC_OF_MEMORY("gfx[89]..", "v_cmpx.*; s_nop 4; (global|buffer|flat)_.*", CHECKER_ASKS_LESS),
    ACCUMULATOR_OVERWRITTEN("gfx908", "v_accvgpr_write_b32 a0,.*; v_accvgpr_write_b32 a0,.*", CHECKER_ASKS_LESS),
    MASK_PUSHED_OUT(
            "gfx1100", "v_(cndmask|add_co_ci|div_fmas)[^;]*; v_[^;]*, s[^;]*; .*s_waitcnt_depctr.*", CHECKER_ASKS_LESS),
    DOT_INTO_MATRIX("gfx9..", "v_dot[^;]*; v_s?mfma.*", CHECKER_ASKS_MORE),
    TRANSCENDENTAL_BESIDE_PRODUCT("gfx1250", ".*v_s?wmma[^;]*; v_rcp.*", CHECKER_ASKS_MORE);

    enum Side {
        CHECKER_ASKS_LESS,
        CHECKER_ASKS_MORE
    }

    private final Pattern targets;
    private final Pattern code;

    @SuppressWarnings("ImmutableEnumChecker") // List.of makes it immutable.
    private final List<Side> sides;

    Departure(String targets, String code, Side... sides) {
        this.targets = Pattern.compile(targets);
        this.code = Pattern.compile(code);
        this.sides = List.of(sides);
    }

    /** Takes LLVM's code for a probe, with semicolons between the instructions. */
    static Set<Side> sidesFor(String target, String code) {
        return Arrays.stream(values())
                .filter(departure -> departure.targets.matcher(target).matches()
                        && departure.code.matcher(code).matches())
                .flatMap(departure -> departure.sides.stream())
                .collect(Collectors.toSet());
    }
}
