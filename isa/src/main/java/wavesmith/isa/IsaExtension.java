package wavesmith.isa;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A part of an instruction set that code can be told to do without. Its name is that of LLVM's subtarget feature, in
 * lower case and with hyphens. Where LLVM has two features for one opcode, each turns all of it off.
 */
public enum IsaExtension {
    DPP("", Feature.DPP, Feature.DPP8, Feature.VOP3_DPP),
    DPP8("", Feature.DPP8),
    SDWA("", Feature.SDWA),
    VOPD("", Feature.VOPD),
    KERNARG_PRELOAD("", Feature.KERNARG_PRELOAD),
    BACK_OFF_BARRIER("", Feature.BARRIER_LEAVES_COUNTERS),
    IMAGE_INSTS("image_.*", Feature.IMAGES),
    MAI_INSTS("v_(s?mfma|accvgpr).*", Feature.AGPRS),
    XF32_INSTS("v_mfma.*_xf32"),
    FP8_INSTS("v_s?mfma.*_[fb][pf]8"),
    PACKED_FP32_OPS("v_pk_((add|mul|fma)_f32|mov_b32)"),
    DOT1_INSTS("v_dot(4_i32_i8|8_i32_i4)"),
    DOT2_INSTS("v_dot2_(i32_i16|u32_u16)"),
    DOT3_INSTS("v_dot8c_i32_i4"),
    DOT4_INSTS("v_dot2c_i32_i16"),
    DOT5_INSTS("v_dot2acc_f32_f16"),
    DOT6_INSTS("v_dot4c_i32_i8"),
    DOT7_INSTS("v_dot(4_u32_u8|8_u32_u4)"),
    DOT8_INSTS("v_dot(4_i32_iu8|8_i32_iu4)"),
    DOT9_INSTS("v_dot2_(f16_f16|bf16_bf16)"),
    DOT10_INSTS("v_dot2_f32_f16"),
    DOT11_INSTS("v_dot4_f32_.*"),
    DOT12_INSTS("v_dot2_f32_bf16"),
    DOT13_INSTS("v_dot2c_f32_bf16"),
    DL_INSTS("v_(fmac_f32|xnor_b32)"),
    FMACF64_INST("v_fmac_f64"),
    PK_FMAC_F16_INST("v_pk_fmac_f16"),
    FMA_MIX_INSTS("v_fma_mix.*"),
    MAD_MIX_INSTS("v_mad_mix.*"),
    LSHL_ADD_U64_INST("v_lshl_add_u64"),
    V_MOV_B64_INST("v_mov_b64"),
    BITOP3_INSTS("v_bitop3_.*"),
    ASHR_PK_INSTS("v_ashr_pk_.*"),
    PRNG_INST("v_prng_b32"),
    PERMLANE16_SWAP("v_permlane16_swap_b32"),
    PERMLANE32_SWAP("v_permlane32_swap_b32"),
    FP8_CONVERSION_INSTS("v_cvt_((pk_)?f32_[fb][pf]8|(pk|sr)_[fb][pf]8_f32)"),
    BF16_CVT_INSTS("v_cvt_pk_bf16_f32"),
    CVT_PK_F16_F32_INST("v_cvt_pk_f16_f32"),
    SALU_FLOAT("s_.*_f(16|32)(_.*)?"),
    PSEUDO_SCALAR_TRANS("v_s_.*"),
    ATOMIC_FADD_RTN_INSTS("(buffer|global)_atomic_add_f32"),
    ATOMIC_FADD_NO_RTN_INSTS("(buffer|global)_atomic_add_f32"),
    FLAT_ATOMIC_FADD_F32_INST("flat_atomic_add_f32"),
    FLAT_BUFFER_GLOBAL_FADD_F64_INST("(flat|buffer|global)_atomic_add_f64"),
    ATOMIC_BUFFER_GLOBAL_PK_ADD_F16_INSTS("(buffer|global)_atomic_pk_add_f16"),
    ATOMIC_BUFFER_PK_ADD_BF16_INST("buffer_atomic_pk_add_bf16"),
    ATOMIC_GLOBAL_PK_ADD_BF16_INST("global_atomic_pk_add_bf16"),
    ATOMIC_FLAT_PK_ADD_16_INSTS("flat_atomic_pk_add_.*"),
    ATOMIC_DS_PK_ADD_16_INSTS("ds_pk_add_.*"),
    ATOMIC_FMIN_FMAX_GLOBAL_F32("(buffer|global)_atomic_m(in|ax)_f32"),
    ATOMIC_FMIN_FMAX_GLOBAL_F64("(buffer|global)_atomic_m(in|ax)_f64"),
    ATOMIC_FMIN_FMAX_FLAT_F32("flat_atomic_m(in|ax)_f32"),
    ATOMIC_FMIN_FMAX_FLAT_F64("flat_atomic_m(in|ax)_f64"),
    GWS("ds_gws_.*"),
    S_MEMTIME_INST("s_memtime");

    private final String spelling = name().toLowerCase(Locale.ROOT).replace('_', '-');
    private final String opcodeNames;

    @SuppressWarnings("ImmutableEnumChecker") // A record of numbers.
    final FeatureSet features;

    IsaExtension(String opcodeNames, Feature... features) {
        this.opcodeNames = opcodeNames;
        this.features = FeatureSet.of(features);
    }

    /** The extension with this name in LLVM, or null. */
    public static @Nullable IsaExtension named(String name) {
        for (IsaExtension extension : values()) {
            if (extension.spelling.equals(name)) {
                return extension;
            }
        }
        return null;
    }

    /** Its opcodes, on whatever target. */
    public List<Opcode> opcodes() {
        Pattern names = Pattern.compile(opcodeNames);
        return IntStream.range(0, Opcode.count())
                .mapToObj(Opcode::of)
                .filter(opcode -> names.matcher(opcode.name()).matches())
                .toList();
    }

    @Override
    public String toString() {
        return spelling;
    }
}
