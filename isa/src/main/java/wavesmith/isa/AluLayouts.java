package wavesmith.isa;

import static wavesmith.isa.Layout.ACCUMULATOR_DATA;
import static wavesmith.isa.Layout.ACCUMULATOR_SOURCE0;
import static wavesmith.isa.Layout.ACCUMULATOR_SOURCE1;
import static wavesmith.isa.Layout.DEF;
import static wavesmith.isa.Layout.MASK;
import static wavesmith.isa.Layout.OFFSET;
import static wavesmith.isa.Layout.OPCODE;
import static wavesmith.isa.Layout.SOURCE0;
import static wavesmith.isa.Layout.SOURCE1;
import static wavesmith.isa.Layout.SOURCE2;
import static wavesmith.isa.Modifiers.abs;
import static wavesmith.isa.Modifiers.neg;
import static wavesmith.isa.Modifiers.opSel;
import static wavesmith.isa.Modifiers.opSelHi;
import static wavesmith.isa.Modifiers.sext;

import java.util.List;

/** The bit layouts of scalar and vector ALU instructions. Between generations, only the two-word ones differ. */
final class AluLayouts {
    // Values of the first source field that announce a further word.
    static final int DPP8_CODE = 0xe9;
    static final int DPP8_FETCH_INACTIVE_CODE = 0xea;
    static final int SDWA_CODE = 0xf9;
    static final int DPP16_CODE = 0xfa;

    /** In the mask field of an SDWA compare: the result goes to the register named there rather than to VCC. */
    static final int SDWA_OWN_MASK = 0x80;
    /** In an SDWA source field: the source is not a VGPR. */
    static final int SDWA_SCALAR = 0x200;
    /** In the 8-bit register fields of a true 16-bit operand: the high half. */
    static final int HIGH_HALF = 0x80;

    static final Layout SOP1 =
            new Layout(1, 0b101111101, 9).field(DEF, 16, 7).field(OPCODE, 8, 8).field(SOURCE0, 0, 8);
    static final Layout SOPC = new Layout(1, 0b101111110, 9)
            .field(OPCODE, 16, 7)
            .field(SOURCE1, 8, 8)
            .field(SOURCE0, 0, 8);
    static final Layout SOPP =
            new Layout(1, 0b101111111, 9).field(OPCODE, 16, 7).field(OFFSET, 0, 16);
    static final Layout SOPK =
            new Layout(1, 0b1011, 4).field(OPCODE, 23, 5).field(DEF, 16, 7).field(OFFSET, 0, 16);
    static final Layout SOP2 = new Layout(1, 0b10, 2)
            .field(OPCODE, 23, 7)
            .field(DEF, 16, 7)
            .field(SOURCE1, 8, 8)
            .field(SOURCE0, 0, 8);

    static final Layout VOP1 =
            new Layout(1, 0b0111111, 7).field(DEF, 17, 8).field(OPCODE, 9, 8).field(SOURCE0, 0, 9);
    static final Layout VOPC = new Layout(1, 0b0111110, 7)
            .field(OPCODE, 17, 8)
            .field(SOURCE1, 9, 8)
            .field(SOURCE0, 0, 9);
    static final Layout VOP2 = new Layout(1, 0b0, 1)
            .field(OPCODE, 25, 6)
            .field(DEF, 17, 8)
            .field(SOURCE1, 9, 8)
            .field(SOURCE0, 0, 9);

    static final Layout DUAL_X = new Layout(2, 0b110010, 6)
            .field(OPCODE, 22, 4)
            .field(SOURCE1, 9, 8)
            .field(SOURCE0, 0, 9)
            .field(DEF, 56, 8);
    /** The low bit of the result's number is left out: it is the opposite of the X half's. */
    static final Layout DUAL_Y = new Layout(2, 0b110010, 6)
            .field(OPCODE, 17, 5)
            .field(SOURCE1, 41, 8)
            .field(SOURCE0, 32, 9)
            .part(DEF, 1, 49, 7);

    static final Layout WIDE_DUAL_X = new Layout(3, 0b11001111, 8)
            .field(OPCODE, 18, 6)
            .field(SOURCE0, 0, 9)
            .field(SOURCE1, 48, 8)
            .field(SOURCE2, 56, 8)
            .field(DEF, 64, 8)
            .modifier(Modifiers.NEG, 41);

    /** A truth table takes the place of the third source. */
    static final Layout WIDE_DUAL_Y = new Layout(3, 0b11001111, 8)
            .field(OPCODE, 12, 6)
            .field(SOURCE0, 32, 9)
            .field(SOURCE1, 72, 8)
            .field(SOURCE2, 80, 8)
            .field(DEF, 88, 8)
            .modifier(Modifiers.NEG, 44);

    static final Layout DPP8 = extension().modifier(Modifiers.DPP8_LANES, 8);
    static final Layout WIDE_DPP16 = dpp16();
    static final Layout DPP16 = dpp16().modifier(neg(0), 20)
            .modifier(abs(0), 21)
            .modifier(neg(1), 22)
            .modifier(abs(1), 23);
    static final Layout SDWA_COMPARE = sdwa().field(MASK, 8, 8);
    static final Layout SDWA =
            sdwa().modifier(Modifiers.DST_SEL | Modifiers.DST_UNUSED, 8).modifier(Modifiers.CLAMP | Modifiers.OMOD, 13);

    /** What comes before the words of an MFMA instruction to make it a scaled one. */
    static final Layout SCALES = new Layout(2, 0xd3ac, 16)
            .modifier(opSel(0) | opSel(1), 11)
            .field(Layout.SOURCE3, 32, 9)
            .field(Layout.SOURCE4, 41, 9)
            .modifier(opSelHi(0) | opSelHi(1), 59);
    /** What the table adds to the number of a scaled MFMA instruction. It lies beyond the opcode field. */
    static final int SCALED_NUMBER = 0x80;
    /** In the words that follow {@link #SCALES}: apply them. */
    static final long APPLIES_SCALES = Modifiers.of(Modifiers.ABID, 1);

    /** As {@link #SCALES} for WMMA, with blocks of 32 and of 16. The table adds 0x100 and 0x200 to their numbers. */
    static final List<Layout> WMMA_SCALES = List.of(wmmaScales(0xcc35), wmmaScales(0xcc3a));

    static final int WMMA_SCALED_NUMBER = 0x100;

    private static final Layout WMMA_WITH_FORMATS = wmma().modifier(Modifiers.CBSZ, 11)
            .modifier(Modifiers.of(Modifiers.BLGP, 3), 59)
            .modifier(Modifiers.of(Modifiers.BLGP, 4), 14);
    private static final Layout WMMA_AFTER_SCALES = wmma().constant(3, 59).constant(1, 14);

    private static final AluLayouts GFX6 = new AluLayouts(0b110100, 0b110100111, 9, 0x180, true);
    private static final AluLayouts GFX9 = new AluLayouts(0b110100, 0b110100111, 9, 0x140, false);
    private static final AluLayouts RDNA = new AluLayouts(0b110101, 0b11001100, 8, 0x180, false);
    private static final int FIRST_PROMOTED_VOP2 = 0x100;

    final Layout vop3;
    final Layout vop3p;
    final Layout mfma;
    private final Layout vop3WithMask;
    private final Layout vop3WithTruthTable;
    private final Layout mixed;
    private final int firstPromotedVop1;

    private AluLayouts(
            int vop3Prefix, int vop3pPrefix, int vop3pPrefixBits, int firstPromotedVop1, boolean isFirstDesign) {
        this.firstPromotedVop1 = firstPromotedVop1;
        vop3 = (isFirstDesign
                        ? wide(vop3Prefix, 6, 17, 9).modifier(Modifiers.CLAMP, 11)
                        : wide(vop3Prefix, 6, 10).modifier(Modifiers.OP_SEL, 11).modifier(Modifiers.CLAMP, 15))
                .modifier(Modifiers.ABS, 8)
                .modifier(Modifiers.OMOD, 59)
                .modifier(Modifiers.NEG, 61);
        vop3WithMask = (isFirstDesign
                        ? wide(vop3Prefix, 6, 17, 9)
                        : wide(vop3Prefix, 6, 10).modifier(Modifiers.CLAMP, 15))
                .field(MASK, 8, 7)
                .modifier(Modifiers.OMOD, 59)
                .modifier(Modifiers.NEG, 61);
        vop3WithTruthTable = wide(vop3Prefix, 6, 10)
                .modifier(Modifiers.OP_SEL, 11)
                .modifier(Modifiers.of(Modifiers.TRUTH_TABLE, 0x07), 61)
                .modifier(Modifiers.of(Modifiers.TRUTH_TABLE, 0x38), 8)
                .modifier(Modifiers.of(Modifiers.TRUTH_TABLE, 0xc0), 59);
        vop3p = packed(vop3pPrefix, vop3pPrefixBits).modifier(Modifiers.NEG_HI, 8);
        mixed = packed(vop3pPrefix, vop3pPrefixBits).modifier(Modifiers.ABS, 8);
        mfma = wide(vop3pPrefix, vop3pPrefixBits, 7)
                .modifier(Modifiers.CBSZ | Modifiers.ABID, 8)
                .mode(ACCUMULATOR_DATA, 15)
                .mode(ACCUMULATOR_SOURCE0 | ACCUMULATOR_SOURCE1, 59)
                .modifier(Modifiers.BLGP, 61);
    }

    static AluLayouts of(Target target) {
        Generation generation = target.generation();
        return generation.atLeast(Generation.GFX10) ? RDNA : generation.atLeast(Generation.GFX8) ? GFX9 : GFX6;
    }

    /** Whether an opcode of VOP3 has the layout of VOP2 instead, with scalars in its vector fields. */
    boolean isInOneWord(Opcode opcode) {
        return this == GFX6 && (opcode.id() == Opcodes.V_READLANE_B32 || opcode.id() == Opcodes.V_WRITELANE_B32);
    }

    /** The one-word layout of a scalar format, VOP1, VOP2 or VOPC. */
    static Layout narrow(Format format) {
        return switch (format) {
            case SOP1 -> SOP1;
            case SOP2 -> SOP2;
            case SOPK -> SOPK;
            case SOPC -> SOPC;
            case SOPP -> SOPP;
            case VOP1 -> VOP1;
            case VOP2 -> VOP2;
            case VOPC -> VOPC;
            default -> throw new IllegalArgumentException(format + " has no one-word layout");
        };
    }

    /** The layout of the word that DPP or SDWA adds. */
    static Layout extensionOf(Opcode opcode, Encoding encoding) {
        return switch (encoding) {
            case DPP16 -> DPP16;
            case E64_DPP16 -> WIDE_DPP16;
            case DPP8, E64_DPP8 -> DPP8;
            case SDWA -> opcode.format() == Format.VOPC ? SDWA_COMPARE : SDWA;
            default -> throw new IllegalArgumentException(encoding + " adds no word");
        };
    }

    /** The two-word layout of a VALU opcode. */
    Layout wideOf(Opcode opcode) {
        if (isInOneWord(opcode)) {
            return VOP2;
        }
        if (opcode.format() == Format.VOP3P) {
            return opcode.has(Trait.MATRIX) ? matrix(opcode) : opcode.has(Trait.MIX) ? mixed : vop3p;
        }
        if (opcode.has(Trait.TRUTH_TABLE)) {
            return vop3WithTruthTable;
        }
        return opcode.defCount() == 2 && opcode.def(1).isLaneMask() ? vop3WithMask : vop3;
    }

    private Layout matrix(Opcode opcode) {
        if (opcode.isMfma()) {
            return mfma;
        }
        return opcode.has(Trait.CHOSEN_FORMATS)
                ? WMMA_WITH_FORMATS
                : opcode.has(Trait.SCALED) ? WMMA_AFTER_SCALES : vop3p;
    }

    /** The two words that come first in a scaled matrix product. */
    static Layout scalesOf(Opcode opcode, Target target) {
        return opcode.isMfma() ? SCALES : WMMA_SCALES.get(opcode.number(target) / WMMA_SCALED_NUMBER - 1);
    }

    /** The value of the opcode field in the two-word layout. */
    int wideNumber(Opcode opcode, Target target) {
        Format format = opcode.format(target);
        return opcode.number(target)
                + (format == Format.VOP1 ? firstPromotedVop1 : format == Format.VOP2 ? FIRST_PROMOTED_VOP2 : 0);
    }

    private static Layout wide(int prefix, int prefixBits, int opcodeBits) {
        return wide(prefix, prefixBits, 16, opcodeBits);
    }

    private static Layout wide(int prefix, int prefixBits, int opcodePosition, int opcodeBits) {
        return new Layout(2, prefix, prefixBits)
                .field(OPCODE, opcodePosition, opcodeBits)
                .field(DEF, 0, 8)
                .field(SOURCE0, 32, 9)
                .field(SOURCE1, 41, 9)
                .field(SOURCE2, 50, 9);
    }

    private static Layout wmma() {
        return wide(0b11001100, 8, 8).modifier(Modifiers.NEG_HI, 8).modifier(Modifiers.NEG, 61);
    }

    private static Layout wmmaScales(int prefix) {
        return new Layout(2, prefix, 16)
                .modifier(Modifiers.SCALE_FORMAT_B, 8)
                .modifier(opSel(0), 11)
                .modifier(Modifiers.REUSE_A, 13)
                .modifier(Modifiers.REUSE_B, 14)
                .field(Layout.SOURCE3, 32, 9)
                .field(Layout.SOURCE4, 41, 9)
                .constant(OperandCodes.FIRST_VGPR, 50)
                .modifier(opSelHi(0), 59)
                .modifier(Modifiers.SCALE_FORMAT_A, 61);
    }

    private static Layout packed(int prefix, int prefixBits) {
        return wide(prefix, prefixBits, 16 - prefixBits)
                .modifier(Modifiers.OP_SEL & ~Modifiers.OP_SEL_DEF, 11)
                .modifier(opSelHi(2), 14)
                .modifier(Modifiers.CLAMP, 15)
                .modifier(opSelHi(0) | opSelHi(1), 59)
                .modifier(Modifiers.NEG, 61);
    }

    private static Layout extension() {
        return new Layout(1, 0, 0).field(SOURCE0, 0, 8);
    }

    private static Layout dpp16() {
        return extension()
                .modifier(Modifiers.DPP_CONTROL, 8)
                .modifier(Modifiers.FETCH_INACTIVE, 18)
                .modifier(Modifiers.BOUND_CONTROL, 19)
                .modifier(Modifiers.BANK_MASK, 24)
                .modifier(Modifiers.ROW_MASK, 28);
    }

    private static Layout sdwa() {
        Layout layout = extension().modifier(Modifiers.SRC0_SEL, 16).modifier(Modifiers.SRC1_SEL, 24);
        for (int source = 0; source < 2; source++) {
            int at = 19 + 8 * source;
            layout.modifier(sext(source), at)
                    .modifier(neg(source), at + 1)
                    .modifier(abs(source), at + 2)
                    .part(SOURCE0 + source, Integer.numberOfTrailingZeros(SDWA_SCALAR), at + 4, 1);
        }
        return layout;
    }
}
