package wavesmith.isa.text;

import java.util.ArrayList;
import java.util.List;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Immediate;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.OperandRules;
import wavesmith.isa.SlotType;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;
import wavesmith.isa.text.Suffix.Amount;
import wavesmith.isa.text.Suffix.Choice;
import wavesmith.isa.text.Suffix.Elements;
import wavesmith.isa.text.Suffix.Flag;
import wavesmith.isa.text.Suffix.Offset;

/** Lists the suffixes that an opcode takes in an encoding, in the order in which they are printed. */
final class Suffixes {
    private static final List<String> SELECTS =
            List.of("BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD");
    private static final List<String> UNUSED = List.of("PAD", "SEXT", "PRESERVE");
    private static final List<String> SCOPES = List.of("CU", "SE", "DEV", "SYS");
    private static final List<String> DIMENSIONS =
            List.of("1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY");
    private static final List<String> FORMATS = List.of("FP8", "BF8", "FP6", "BF6", "FP4");
    private static final List<String> SCALE_ROWS = List.of("ROW0", "ROW1");
    private static final List<String> SCALE_FORMATS = List.of("E8", "E5M3", "E4M3");
    private static final int FIRST_TRUTH_TABLE_IN_HEX = 11;

    private final Target target;
    private final Opcode opcode;
    private final long allowed;
    private final List<Suffix> list = new ArrayList<>();

    private Suffixes(Target target, Opcode opcode, long allowed) {
        this.target = target;
        this.opcode = opcode;
        this.allowed = allowed;
    }

    static List<Suffix> of(Target target, OperandRules rules, Opcode opcode, Encoding encoding) {
        Suffixes suffixes = new Suffixes(target, opcode, rules.encodableModifiers(opcode, encoding));
        if (opcode.isMfma()) {
            suffixes.matrix();
        } else if (opcode.format().isVectorAlu()) {
            suffixes.vector(encoding);
        } else if (!opcode.format().isScalarAlu()) {
            suffixes.memory();
        }
        return suffixes.list;
    }

    private void matrix() {
        if (opcode.has(Trait.SCALED)) {
            elements("op_sel", Modifiers.OP_SEL, Modifiers.OP_SEL & ~Modifiers.OP_SEL_DEF);
            list.add(new Elements("op_sel_hi", Modifiers.OP_SEL_HI, 1, true));
        }
        amount("cbsz", Modifiers.CBSZ);
        amount("abid", Modifiers.ABID);
        if (opcode.def(0).type() == SlotType.F64 && target.has(Feature.SCOPE_CACHE_BITS)) {
            elements("neg", Modifiers.BLGP, Modifiers.BLGP);
        } else {
            amount("blgp", Modifiers.BLGP);
        }
    }

    private void vector(Encoding encoding) {
        if (opcode.has(Trait.TRUTH_TABLE)) {
            list.add(new Amount("bitop3", Modifiers.TRUTH_TABLE, FIRST_TRUTH_TABLE_IN_HEX, false));
        }
        if (opcode.format() == Format.VOP3P) {
            packed();
        } else if (encoding.isWide()) {
            selects(encoding);
        }
        flag("clamp", Modifiers.CLAMP);
        add(Modifiers.OMOD, new Suffix.OutputMultiplier());
        if (encoding.isDpp16()) {
            list.add(new DppSuffix(target));
            list.add(new Amount("row_mask", Modifiers.ROW_MASK, 0, true));
            list.add(new Amount("bank_mask", Modifiers.BANK_MASK, 0, true));
            // Before gfx11, for historical reasons, both spellings set the bit.
            flag("bound_ctrl:1", Modifiers.BOUND_CONTROL);
            list.add(new Suffix.Synonym(new Flag(
                    "bound_ctrl:0", target.generation().atLeast(Generation.GFX11) ? 0 : Modifiers.BOUND_CONTROL)));
        } else if (encoding.isDpp8()) {
            list.add(new Elements("dpp8", Modifiers.DPP8_LANES, 3, true));
        } else if (encoding == Encoding.SDWA) {
            if (!opcode.has(Trait.WHOLE_RESULT)) {
                choice("dst_sel", Modifiers.DST_SEL, "", SELECTS);
            }
            choice("dst_unused", Modifiers.DST_UNUSED, "UNUSED_", UNUSED);
            choice("src0_sel", Modifiers.SRC0_SEL, "", SELECTS);
            choice("src1_sel", Modifiers.SRC1_SEL, "", SELECTS);
        }
        amount("fi", Modifiers.FETCH_INACTIVE);
    }

    private void selects(Encoding encoding) {
        if (opcode.has(Trait.SCALE_SELECT)) {
            amount("scale_sel", Modifiers.OP_SEL);
        } else if (opcode.has(Trait.BYTE_SELECT) && target.generation().atLeast(Generation.GFX11)) {
            add(opcode.halves(), new Suffix.HalfBesideByte());
            list.add(opcode.tiedSource() < 0 ? new Suffix.SourceByte() : new Amount("byte_sel", opcode.byteSelects()));
        } else if (opcode.has(Trait.CROSS_LANE) && opcode.has(Trait.EXCHANGES)) {
            amount("bound_ctrl", Modifiers.opSel(1));
            amount("fi", Modifiers.opSel(0));
        } else if (opcode.id() == Opcodes.V_FMAC_F16) {
            add(Modifiers.OP_SEL, new Suffix.TiedSelects());
        } else if (opcode.id() != Opcodes.V_CNDMASK_B16) {
            // A compare has no half of a result to select, but LLVM lists one in its plain form.
            boolean listsMask = opcode.format() == Format.VOPC && !encoding.isDpp() && !opcode.has(Trait.WRITES_EXEC);
            elements("op_sel", Modifiers.OP_SEL, opcode.selects() | (listsMask ? Modifiers.OP_SEL_DEF : 0));
        }
    }

    private void packed() {
        long sources = Modifiers.neg(Math.min(opcode.sourceCount(), 3)) - 1;
        if (opcode.has(Trait.MATRIX) && (opcode.tiedSource() >= 0 || target.has(Feature.MATRIX_REUSE))) {
            wmma();
        } else {
            elements("op_sel", Modifiers.OP_SEL, sources * Modifiers.opSel(0));
            elements("op_sel_hi", Modifiers.OP_SEL_HI, sources * Modifiers.opSelHi(0));
        }
        if (!opcode.has(Trait.MIX)) {
            elements("neg_lo", Modifiers.NEG, sources);
            elements("neg_hi", Modifiers.NEG_HI, sources * Modifiers.negHi(0));
        }
    }

    private void wmma() {
        optional("matrix_a_fmt", Modifiers.CBSZ, "MATRIX_FMT_", FORMATS);
        optional("matrix_b_fmt", Modifiers.BLGP, "MATRIX_FMT_", FORMATS);
        if (opcode.has(Trait.SCALED)) {
            optional("matrix_a_scale", Modifiers.opSel(0), "MATRIX_SCALE_", SCALE_ROWS);
            optional("matrix_b_scale", Modifiers.opSelHi(0), "MATRIX_SCALE_", SCALE_ROWS);
            optional("matrix_a_scale_fmt", Modifiers.SCALE_FORMAT_A, "MATRIX_SCALE_FMT_", SCALE_FORMATS);
            optional("matrix_b_scale_fmt", Modifiers.SCALE_FORMAT_B, "MATRIX_SCALE_FMT_", SCALE_FORMATS);
        } else {
            amount("index_key", allowed & (Modifiers.opSel(0) | Modifiers.opSel(1)));
        }
        flag("matrix_a_reuse", Modifiers.REUSE_A);
        flag("matrix_b_reuse", Modifiers.REUSE_B);
    }

    private void memory() {
        Format format = opcode.format();
        add(Modifiers.BUFFER_FORMAT, new BufferFormatSuffix(target));
        flag("idxen", Modifiers.IDXEN);
        flag("offen", Modifiers.OFFEN);
        flag("addr64", Modifiers.ADDR64);
        if (format == Format.MIMG) {
            list.add(new Amount("dmask", Modifiers.DMASK, 0, false));
            choice("dim", Modifiers.DIM, "SQ_RSRC_IMG_", DIMENSIONS);
            flag("unorm", Modifiers.UNORM);
        } else if (opcode.has(Trait.TWO_OFFSETS)) {
            list.add(new Offset("offset0", 0xff));
            list.add(new Offset("offset1", 0xff00));
        } else if (opcode.immediate() == Immediate.SWIZZLE) {
            list.add(new SwizzleSuffix());
        } else {
            // A scalar access prints its offset among the operands.
            list.add(format == Format.SMEM ? new Suffix.Synonym(new Offset("offset", -1)) : new Offset("offset", -1));
        }
        flag("scale_offset", Modifiers.SCALE_OFFSET);
        cachePolicy();
        flag("nv", Modifiers.NON_VOLATILE);
        flag("gds", Modifiers.GDS);
        flag("lds", Modifiers.LDS);
        flag("r128", Modifiers.R128);
        flag("a16", Modifiers.A16);
        flag("tfe", Modifiers.TFE);
        flag("lwe", Modifiers.LWE);
        flag("da", Modifiers.DA);
        flag("d16", Modifiers.D16);
    }

    private void cachePolicy() {
        if (target.has(Feature.TEMPORAL_HINTS)) {
            add(Modifiers.TEMPORAL_HINT, new TemporalHintSuffix());
            optional("scope", Modifiers.SCOPE, "SCOPE_", SCOPES);
            return;
        }
        boolean scopes = target.has(Feature.SCOPE_CACHE_BITS) && opcode.format() != Format.SMEM;
        flag(scopes ? "sc0" : "glc", Modifiers.GLC);
        flag(scopes ? "nt" : "slc", Modifiers.SLC);
        flag(scopes ? "sc1" : "dlc", Modifiers.DLC);
    }

    private void flag(String name, long mask) {
        add(mask, new Flag(name, mask));
    }

    private void amount(String name, long mask) {
        add(mask, new Amount(name, mask));
    }

    private void choice(String name, long mask, String prefix, List<String> values) {
        add(mask, new Choice(name, mask, prefix, values, true));
    }

    private void optional(String name, long mask, String prefix, List<String> values) {
        add(mask, new Choice(name, mask, prefix, values, false));
    }

    private void elements(String name, long field, long listed) {
        add(field, new Elements(name, listed));
    }

    private void add(long field, Suffix suffix) {
        if (Modifiers.has(allowed, field)) {
            list.add(suffix);
        }
    }
}
