package wavesmith.compiler.legalize.intrinsics;

import static wavesmith.isa.Opcodes.*;

import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.operations.Floats;
import wavesmith.compiler.legalize.operations.ScalarOperations;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Trait;

/** The amdgcn intrinsics for arithmetic within a lane, most of which are one instruction. */
final class AluIntrinsics {
    private static final int NONE = -1;

    private final SizedBuilder code;
    private final ScalarOperations scalars;

    AluIntrinsics(SizedBuilder code, ScalarOperations scalars) {
        this.code = code;
        this.scalars = scalars;
    }

    boolean lower(IntrinsicCall call) {
        int opcode = overloadedOpcode(call);
        opcode = opcode != NONE ? opcode : fixedOpcode(call.fullName().substring("llvm.amdgcn.".length()));
        if (opcode != NONE) {
            call.give(instruction(call, Opcode.of(call.require(opcode))));
            return true;
        }
        return lowerSpecial(call);
    }

    /** The instruction whose sources are the operands, by the format of the first. */
    private static int overloadedOpcode(IntrinsicCall call) {
        if (call.count() == 1 && call.type(0).kind() == Type.Kind.BFLOAT) {
            return onBfloat(call.name());
        }
        return switch (call.name()) {
            case "amdgcn.rcp" -> byFormat(call, V_RCP_F16, V_RCP_F32, V_RCP_F64);
            case "amdgcn.rsq" -> byFormat(call, V_RSQ_F16, V_RSQ_F32, V_RSQ_F64);
            case "amdgcn.sqrt" -> byFormat(call, V_SQRT_F16, V_SQRT_F32, V_SQRT_F64);
            case "amdgcn.exp2" -> byFormat(call, V_EXP_F16, V_EXP_F32, NONE);
            case "amdgcn.log" -> byFormat(call, V_LOG_F16, V_LOG_F32, NONE);
            case "amdgcn.sin" -> byFormat(call, V_SIN_F16, V_SIN_F32, NONE);
            case "amdgcn.cos" -> byFormat(call, V_COS_F16, V_COS_F32, NONE);
            case "amdgcn.fract" -> byFormat(call, V_FRACT_F16, V_FRACT_F32, V_FRACT_F64);
            case "amdgcn.frexp.mant" -> byFormat(call, V_FREXP_MANT_F16, V_FREXP_MANT_F32, V_FREXP_MANT_F64);
            case "amdgcn.frexp.exp" -> byFormat(call, V_FREXP_EXP_I16_F16, V_FREXP_EXP_I32_F32, V_FREXP_EXP_I32_F64);
            case "amdgcn.fmed3" -> byFormat(call, V_MED3_F16, V_MED3_F32, NONE);
            case "amdgcn.div.fixup" -> byFormat(call, V_DIV_FIXUP_F16, V_DIV_FIXUP_F32, V_DIV_FIXUP_F64);
            case "amdgcn.trig.preop" -> byFormat(call, NONE, NONE, V_TRIG_PREOP_F64);
            case "amdgcn.fmad.ftz" -> byFormat(call, V_MAD_F16, V_MAD_F32, NONE);
            case "amdgcn.tanh" -> byFormat(call, V_TANH_F16, V_TANH_F32, NONE);
            case "amdgcn.rcp.legacy" -> V_RCP_LEGACY_F32;
            case "amdgcn.rsq.legacy" -> V_RSQ_LEGACY_F32;
            case "amdgcn.log.clamp" -> V_LOG_CLAMP_F32;
            case "amdgcn.sffbh" -> V_CLS_I32;
            case "amdgcn.s.quadmask" -> call.type().bits() == 64 ? S_QUADMASK_B64 : S_QUADMASK_B32;
            case "amdgcn.s.wqm" -> call.type().bits() == 64 ? S_WQM_B64 : S_WQM_B32;
            default -> NONE;
        };
    }

    private static int onBfloat(String name) {
        return switch (name) {
            case "amdgcn.rcp" -> V_RCP_BF16;
            case "amdgcn.rsq" -> V_RSQ_BF16;
            case "amdgcn.sqrt" -> V_SQRT_BF16;
            case "amdgcn.exp2" -> V_EXP_BF16;
            case "amdgcn.log" -> V_LOG_BF16;
            case "amdgcn.sin" -> V_SIN_BF16;
            case "amdgcn.cos" -> V_COS_BF16;
            case "amdgcn.tanh" -> V_TANH_BF16;
            default -> NONE;
        };
    }

    private static int byFormat(IntrinsicCall call, int half, int single, int wide) {
        int opcode = switch (call.count() == 0 ? Type.Kind.VOID : call.type(0).kind()) {
            case HALF -> half;
            case FLOAT -> single;
            case DOUBLE -> wide;
            case BFLOAT -> throw call.absent();
            default -> NONE;
        };
        if (opcode == NONE) {
            throw call.malformed();
        }
        return opcode;
    }

    private int fixedOpcode(String name) {
        return switch (name) {
            case "perm" -> V_PERM_B32;
            case "alignbyte" -> V_ALIGNBYTE_B32;
            case "lerp" -> V_LERP_U8;
            case "sad.u8" -> V_SAD_U8;
            case "sad.hi.u8" -> V_SAD_HI_U8;
            case "sad.u16" -> V_SAD_U16;
            case "msad.u8" -> V_MSAD_U8;
            case "qsad.pk.u16.u8" -> V_QSAD_PK_U16_U8;
            case "mqsad.pk.u16.u8" -> V_MQSAD_PK_U16_U8;
            case "mqsad.u32.u8" -> V_MQSAD_U32_U8;
            case "mulhi.i24" -> V_MUL_HI_I32_I24;
            case "mulhi.u24" -> V_MUL_HI_U32_U24;
            case "fmul.legacy" -> V_MUL_DX9_ZERO_F32;
            case "fma.legacy" -> V_FMA_DX9_ZERO_F32;
            case "cubeid" -> V_CUBEID_F32;
            case "cubema" -> V_CUBEMA_F32;
            case "cubesc" -> V_CUBESC_F32;
            case "cubetc" -> V_CUBETC_F32;
            case "cvt.pkrtz" -> V_CVT_PK_RTZ_F16_F32;
            case "cvt.pknorm.i16" -> V_CVT_PK_NORM_I16_F32;
            case "cvt.pknorm.u16" -> V_CVT_PK_NORM_U16_F32;
            case "cvt.pk.i16" -> V_CVT_PK_I16_I32;
            case "cvt.pk.u16" -> V_CVT_PK_U16_U32;
            case "cvt.pk.u8.f32" -> V_CVT_PK_U8_F32;
            case "cvt.off.f32.i4" -> V_CVT_OFF_F32_I4;
            case "ashr.pk.i8.i32" -> V_ASHR_PK_I8_I32;
            case "ashr.pk.u8.i32" -> V_ASHR_PK_U8_I32;
            case "sat.pk4.i4.i8" -> V_SAT_PK4_I4_I8;
            case "sat.pk4.u4.u8" -> V_SAT_PK4_U4_U8;
            case "perm.pk16.b4.u4" -> V_PERM_PK16_B4_U4;
            case "perm.pk16.b6.u4" -> V_PERM_PK16_B6_U4;
            case "perm.pk16.b8.u4" -> V_PERM_PK16_B8_U4;
            case "add.max.i32" -> V_ADD_MAX_I32;
            case "add.max.u32" -> V_ADD_MAX_U32;
            case "add.min.i32" -> V_ADD_MIN_I32;
            case "add.min.u32" -> V_ADD_MIN_U32;
            case "pk.add.max.i16" -> V_PK_ADD_MAX_I16;
            case "pk.add.max.u16" -> V_PK_ADD_MAX_U16;
            case "pk.add.min.i16" -> V_PK_ADD_MIN_I16;
            case "pk.add.min.u16" -> V_PK_ADD_MIN_U16;
            case "prng.b32" -> V_PRNG_B32;
            case "s.bitreplicate" -> S_BITREPLICATE_B64_B32;
            case "fdot2" -> V_DOT2_F32_F16;
            case "fdot2.f16.f16" -> V_DOT2_F16_F16;
            case "fdot2.bf16.bf16" -> V_DOT2_BF16_BF16;
            case "fdot2.f32.bf16" -> V_DOT2_F32_BF16;
            case "sdot2" -> V_DOT2_I32_I16;
            case "udot2" -> V_DOT2_U32_U16;
            case "sdot4" -> code.has(V_DOT4_I32_IU8) ? V_DOT4_I32_IU8 : V_DOT4_I32_I8;
            case "udot4" -> V_DOT4_U32_U8;
            case "sdot8" -> code.has(V_DOT8_I32_IU4) ? V_DOT8_I32_IU4 : V_DOT8_I32_I4;
            case "udot8" -> V_DOT8_U32_U4;
            case "dot4.f32.fp8.fp8" -> V_DOT4_F32_FP8_FP8;
            case "dot4.f32.fp8.bf8" -> V_DOT4_F32_FP8_BF8;
            case "dot4.f32.bf8.fp8" -> V_DOT4_F32_BF8_FP8;
            case "dot4.f32.bf8.bf8" -> V_DOT4_F32_BF8_BF8;
            default -> NONE;
        };
    }

    /** The slots say what the operands must be. A dot product or a bounded sum that can clamp has one more, which says whether to. */
    private Node instruction(IntrinsicCall call, Opcode opcode) {
        boolean takesClamp = (opcode.has(Trait.DOT) || call.name().contains("add.m")) && opcode.has(Trait.CLAMP);
        Node[] sources = new Node[opcode.sourceCount()];
        if (call.count() != sources.length + (takesClamp ? 1 : 0) || !IntrinsicCall.fits(call.type(), opcode.def(0))) {
            throw call.malformed();
        }
        for (int i = 0; i < sources.length; i++) {
            sources[i] = call.source(i, opcode.source(i));
        }
        if (opcode.id() == V_PERM_B32) {
            return code.op(Op.PERM32, sources);
        }
        boolean hasSignBits = opcode.id() == V_DOT4_I32_IU8 || opcode.id() == V_DOT8_I32_IU4;
        long modifiers = (takesClamp ? call.field(sources.length, Modifiers.CLAMP) : 0)
                | (hasSignBits ? Modifiers.neg(0) | Modifiers.neg(1) : 0);
        Node node = code.modified(opcode.id(), modifiers, sources);
        node.addFlags(call.node().flags() & Flags.FAST_MATH);
        return node;
    }

    private boolean lowerSpecial(IntrinsicCall call) {
        switch (call.name()) {
            case "amdgcn.ubfe", "amdgcn.sbfe" -> bitField(call, call.name().equals("amdgcn.sbfe"));
            case "amdgcn.mul", "amdgcn.mul.i24", "amdgcn.mul.u24" ->
                multiply24(call, call.fullName().startsWith("llvm.amdgcn.mul.i24"));
            case "amdgcn.sudot4" -> mixedSignDot(call, V_DOT4_I32_IU8);
            case "amdgcn.sudot8" -> mixedSignDot(call, V_DOT8_I32_IU4);
            case "amdgcn.class" -> {
                call.expect("b:fw");
                call.give(code.machine(
                        byFormat(call, V_CMP_CLASS_F16, V_CMP_CLASS_F32, V_CMP_CLASS_F64), call.arguments()));
            }
            case "amdgcn.div.scale" -> {
                call.expect("fb:ff#");
                Node chosen = call.argument(call.immediate(2) != 0 ? 0 : 1);
                Node scaled = code.machine(
                        byFormat(call, NONE, V_DIV_SCALE_F32, V_DIV_SCALE_F64),
                        chosen,
                        call.argument(1),
                        call.argument(0));
                call.givePair(scaled, code.result(scaled, 1, Type.I1));
            }
            case "amdgcn.div.fmas" -> {
                call.expect("f:fffb");
                call.give(code.machine(byFormat(call, NONE, V_DIV_FMAS_F32, V_DIV_FMAS_F64), call.arguments()));
            }
            case "amdgcn.fdot2c" -> {
                call.expect("w:www#");
                call.give(code.machine(
                        call.require(V_DOT2C_F32_BF16), call.argument(0), call.argument(1), call.argument(2)));
            }
            case "amdgcn.fdiv.fast" -> {
                call.expect("w:ww");
                call.give(scalars.floatDivision.withoutDenormals(call.argument(0), call.argument(1)));
            }
            case "amdgcn.rsq.clamp" -> {
                call.expect("f:f");
                Floats floats = scalars.formats.of(call.type());
                double limit = floats.bits() == 64 ? Double.MAX_VALUE : floats.bits() == 32 ? Float.MAX_VALUE : 65504;
                Node below = floats.extremum(floats.reciprocalRoot(call.argument(0)), floats.constant(limit), false, 0);
                call.give(floats.extremum(below, floats.constant(-limit), true, 0));
            }
            case "amdgcn.bitop3" -> {
                call.expect(call.type().bits() == 16 ? "h:hhh#" : "w:www#");
                call.give(code.modified(
                        call.require(V_BITOP3_B32),
                        call.field(3, Modifiers.TRUTH_TABLE),
                        call.argument(0),
                        call.argument(1),
                        call.argument(2)));
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private void bitField(IntrinsicCall call, boolean isSigned) {
        boolean isWide = call.type().bits() == 64;
        call.expect(isWide ? "d:dww" : "w:www");
        if (!isWide) {
            call.give(code.op(isSigned ? Op.SBFE32 : Op.UBFE32, call.arguments()));
            return;
        }
        Op right = isSigned ? Op.ASHR64 : Op.LSHR64;
        Node padding = code.negate(call.argument(2));
        Node field =
                code.op(right, code.op(Op.SHL64, code.op(right, call.argument(0), call.argument(1)), padding), padding);
        call.give(code.select(code.testBits(call.argument(2), 63), field, code.i64(0)));
    }

    private void multiply24(IntrinsicCall call, boolean isSigned) {
        boolean isWide = call.type().bits() == 64;
        call.expect(isWide ? "d:ww" : "w:ww");
        if (!isSigned && !call.name().endsWith("u24")) {
            throw call.unknown();
        }
        Node low = code.machine(isSigned ? V_MUL_I32_I24 : V_MUL_U32_U24, call.arguments());
        call.give(
                isWide
                        ? code.tuple(
                                low, code.machine(isSigned ? V_MUL_HI_I32_I24 : V_MUL_HI_U32_U24, call.arguments()))
                        : low);
    }

    private void mixedSignDot(IntrinsicCall call, int opcode) {
        call.expect("w:#w#ww#");
        long modifiers =
                call.field(0, Modifiers.neg(0)) | call.field(2, Modifiers.neg(1)) | call.field(5, Modifiers.CLAMP);
        call.give(code.modified(call.require(opcode), modifiers, call.argument(1), call.argument(3), call.argument(4)));
    }
}
