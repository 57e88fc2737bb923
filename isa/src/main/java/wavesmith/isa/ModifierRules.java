package wavesmith.isa;

import static wavesmith.isa.Modifiers.abs;
import static wavesmith.isa.Modifiers.neg;
import static wavesmith.isa.Modifiers.negHi;
import static wavesmith.isa.Modifiers.opSel;
import static wavesmith.isa.Modifiers.opSelHi;
import static wavesmith.isa.Modifiers.sext;

/** Works out which modifiers an opcode takes in each encoding. */
final class ModifierRules {
    private static final long CACHE_POLICY = Modifiers.TEMPORAL_HINT | Modifiers.SCOPE | Modifiers.NON_VOLATILE;
    private static final long DPP16 =
            Modifiers.DPP_CONTROL | Modifiers.ROW_MASK | Modifiers.BANK_MASK | Modifiers.BOUND_CONTROL;
    private static final long DPP8 = Modifiers.DPP8_LANES | Modifiers.FETCH_INACTIVE;

    private final Target target;
    private final MemoryLayouts layouts;

    ModifierRules(Target target, MemoryLayouts layouts) {
        this.target = target;
        this.layouts = layouts;
    }

    long allowed(Opcode opcode, Encoding encoding) {
        return switch (encoding) {
            case FIXED -> opcode.isScalarAlu() ? 0 : memory(opcode);
            case DUAL -> 0;
            case WIDE_DUAL -> opcode.signature.signed | ifTrait(opcode, Trait.TRUTH_TABLE, Modifiers.TRUTH_TABLE);
            case E32 -> halves(opcode);
            case E64 -> wide(opcode);
            case DPP16 -> halves(opcode) | negAndAbs(opcode.signature.signed) | dpp16();
            case DPP8 -> halves(opcode) | DPP8;
            case E64_DPP16 -> wide(opcode) | dpp16();
            case E64_DPP8 -> wide(opcode) | DPP8;
            case SDWA -> sdwa(opcode);
        };
    }

    private long halves(Opcode opcode) {
        return target.has(Feature.TRUE16) ? opcode.halves() : 0;
    }

    private long dpp16() {
        return DPP16 | (target.has(Feature.DPP8) ? Modifiers.FETCH_INACTIVE : 0);
    }

    private long wide(Opcode opcode) {
        long allowed = takesClamp(opcode) ? Modifiers.CLAMP : 0;
        long signed = opcode.signature.signed;
        if (opcode.format() == Format.VOP3P) {
            return allowed | (opcode.isMfma() ? mfma(opcode) : packed(opcode));
        }
        // A second result takes the place of the abs bits.
        allowed |= opcode.defCount() == 2 ? signed : negAndAbs(signed);
        allowed |=
                ifTrait(opcode, Trait.OMOD, Modifiers.OMOD) | ifTrait(opcode, Trait.TRUTH_TABLE, Modifiers.TRUTH_TABLE);
        if (opcode.has(Trait.BYTE_SELECT, target)) {
            return allowed | opcode.byteSelects() | halves(opcode);
        }
        if (opcode.has(Trait.SCALE_SELECT)) {
            return Modifiers.OP_SEL;
        }
        if (halves(opcode) != 0) {
            return allowed | halves(opcode);
        }
        return allowed
                | (target.generation().atLeast(Generation.GFX9) ? ifTrait(opcode, Trait.OP_SEL, opcode.selects()) : 0);
    }

    /** Where integers cannot saturate, a second result also takes the place of the bit. */
    private boolean takesClamp(Opcode opcode) {
        if (!opcode.has(Trait.CLAMP, target) || !target.has(Feature.NO_INTEGER_CLAMP)) {
            return opcode.has(Trait.CLAMP, target);
        }
        return opcode.defCount() == 1
                && (opcode.def(0).type().isFloat() || opcode.id() == Opcodes.V_CVT_PK_RTZ_F16_F32);
    }

    private long mfma(Opcode opcode) {
        return Modifiers.CBSZ
                | ifTrait(opcode, Trait.SCALED, Modifiers.scaleByte(0) | Modifiers.scaleByte(1))
                | (opcode.has(Trait.CHOSEN_FORMATS) ? 0 : Modifiers.ABID)
                | (opcode.tiedSource() < 0 ? Modifiers.BLGP : 0);
    }

    private long packed(Opcode opcode) {
        long signed = opcode.signature.signed;
        long sources = neg(Math.min(opcode.signature.untiedSources(), 3)) - 1;
        long selects = sources * opSel(0) | sources * opSelHi(0);
        if (opcode.has(Trait.MIX)) {
            return negAndAbs(signed) | selects;
        }
        if (opcode.has(Trait.MATRIX)) {
            boolean negatesHigh = opcode.def(0).type().isFloat() || target.has(Feature.REPLICATED_WMMA);
            return signed
                    | (negatesHigh ? signed * negHi(0) : 0)
                    | (opcode.tiedSource() < 0 ? ifTrait(opcode, Trait.OP_SEL, opSel(2)) : indexKey(opcode))
                    | (target.has(Feature.MATRIX_REUSE) ? formatsAndReuse(opcode) : 0);
        }
        if (!opcode.has(Trait.PACKED)) {
            return 0;
        }
        return signed | signed * negHi(0) | (opcode.has(Trait.DOT) ? ifTrait(opcode, Trait.OP_SEL, selects) : selects);
    }

    /** Formats take the place of the bits for reuse, unless there are scales, whose words have those too. */
    private long formatsAndReuse(Opcode opcode) {
        long formats = ifTrait(opcode, Trait.CHOSEN_FORMATS, Modifiers.CBSZ | Modifiers.BLGP);
        long reuse = Modifiers.REUSE_A | Modifiers.REUSE_B;
        if (opcode.has(Trait.SCALED)) {
            return formats | reuse | Modifiers.scaleByte(0) | Modifiers.SCALE_FORMAT_A | Modifiers.SCALE_FORMAT_B;
        }
        return formats != 0 || opcode.id() == Opcodes.V_WMMA_F32_32X16X128_F4 ? formats : reuse;
    }

    /** The op_sel bits that choose which part of a register holds a sparse matrix's indices. */
    private long indexKey(Opcode opcode) {
        int parts = switch (opcode.id()) {
            case Opcodes.V_SWMMAC_I32_16X16X32_IU4 -> 2;
            case Opcodes.V_SWMMAC_I32_16X16X64_IU4 -> target.laneMaskWidth();
            default -> 2 * target.laneMaskWidth();
        };
        return (parts - 1) * opSel(0);
    }

    private long sdwa(Opcode opcode) {
        int sources = Math.min(opcode.signature.untiedSources(), 2);
        long signed = opcode.signature.signed;
        long allowed = negAndAbs(signed)
                | ((neg(sources) - 1) & ~signed) * sext(0)
                | Modifiers.SRC0_SEL
                | (sources == 2 ? Modifiers.SRC1_SEL : 0);
        if (opcode.has(Trait.WHOLE_RESULT)) {
            return Modifiers.SRC0_SEL | Modifiers.DST_SEL | Modifiers.CLAMP | Modifiers.OMOD;
        }
        if (opcode.format() == Format.VOPC) {
            return allowed;
        }
        return allowed
                | Modifiers.DST_SEL
                | Modifiers.DST_UNUSED
                | Modifiers.CLAMP
                | (opcode.def(0).type().isFloat() && !target.has(Feature.BASIC_SDWA) ? Modifiers.OMOD : 0);
    }

    private long memory(Opcode opcode) {
        long fields = layouts.of(opcode).modifierMask();
        Format format = opcode.format();
        boolean accesses = opcode.has(Trait.LOAD) || opcode.has(Trait.STORE);
        if (opcode.has(Trait.BVH)) {
            return opcode.defCount() == 1 ? Modifiers.A16 : 0;
        }
        if (format == Format.DS) {
            boolean hasGds = opcode.has(Trait.NEEDS_GDS) || (!target.has(Feature.UNIFIED_REGISTER_FILE) && accesses);
            return hasGds ? fields : 0;
        }
        if (!accesses) {
            return ifTrait(
                    opcode,
                    Trait.SCOPED,
                    format.isBuffer()
                            ? Modifiers.SC0 | Modifiers.SC1
                            : fields & (Modifiers.SCOPE | Modifiers.NON_VOLATILE));
        }
        if (format == Format.MIMG) {
            return opcode.has(Trait.D16) ? fields : fields & ~Modifiers.D16;
        }
        if (format == Format.MUBUF && opcode.has(Trait.ATOMIC) && target.has(Feature.DLC_SKIPS_SHARED_CACHE)) {
            fields &= ~Modifiers.DLC;
        }
        fields &= ~ifTrait(opcode, Trait.NO_RETURN, Modifiers.GLC);
        boolean reportsStatus = format == Format.MUBUF && !opcode.has(Trait.STORE) && opcode.tiedSource() < 0;
        return fields
                & (CACHE_POLICY
                        | Modifiers.OFFEN
                        | Modifiers.IDXEN
                        | Modifiers.SCALE_OFFSET
                        | Modifiers.ADDR64
                        | ifTrait(opcode, Trait.LDS_OPTION, Modifiers.LDS)
                        | (format == Format.MTBUF ? Modifiers.BUFFER_FORMAT : 0)
                        | (reportsStatus ? Modifiers.TFE : 0));
    }

    private long ifTrait(Opcode opcode, Trait trait, long modifiers) {
        return opcode.has(trait, target) ? modifiers : 0;
    }

    private static long negAndAbs(long signed) {
        return signed | signed * abs(0);
    }
}
