package wavesmith.isa;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One row of the instruction table: an operation with the same meaning and operands on every target that has it. */
public final class Opcode {
    // The layout of a generated record: three fields, then three more for each instruction set.
    private static final int SIGNATURE = 0;
    private static final int PROPERTIES_ANYWHERE = 1;
    private static final int SWAPPED = 2;
    private static final int NUMBER = 3;
    private static final int PROPERTIES = 4;
    private static final int MNEMONIC = 5;
    private static final int FIELDS_PER_SET = 3;
    private static final int RECORD_SIZE = NUMBER + FIELDS_PER_SET * InstructionSet.COUNT;

    /** In the rows of VOP1, VOP2 and VOPC, numbers from here up are those of VOP3. */
    private static final int FIRST_WIDE_NUMBER = 0x100;
    /** The X half of a VOPD pair has a four-bit opcode. */
    private static final int DUAL_X_NUMBERS = 16;

    private static final int DUAL_Y_NUMBERS = 32;

    /** The numbers that the X half of VOPD3 lacks: the truth table, and the integer maximum and minimum. */
    private static final long WIDE_Y_ONLY = 1L << 18 | 1L << 23 | 1L << 24;

    private static final long HIDDEN_EFFECTS =
            Trait.SIDE_EFFECT.bit() | Trait.READS_M0.bit() | Trait.READS_VCC.bit() | Trait.WRITES_EXEC.bit();

    private static final char[] RECORDS = OpcodeData.RECORDS;
    private static final Properties[] PROPERTY_POOL = OpcodeData.properties();
    private static final Opcode[] ALL = load();

    final OperandSignature signature;
    final Properties properties;
    private final int id;
    private final long traits;
    // Copied out of the signature, because every pass asks for them of every instruction.
    private final Format format;
    private final int defCount;
    private final int sourceCount;
    private final boolean isVectorAlu;
    private final boolean isScalarAlu;

    private Opcode(int id, OperandSignature signature) {
        this.id = id;
        this.signature = signature;
        this.properties = PROPERTY_POOL[RECORDS[id * RECORD_SIZE + PROPERTIES_ANYWHERE]];
        this.traits = properties.traits();
        this.format = signature.format;
        this.defCount = signature.defs.length;
        this.sourceCount = signature.sources.length;
        this.isVectorAlu = signature.isVectorAlu;
        this.isScalarAlu = signature.isScalarAlu;
    }

    private static Opcode[] load() {
        OperandSignature[] signatures = OpcodeData.signatures(OpcodeData.slots());
        Opcode[] all = new Opcode[OpcodeData.COUNT];
        for (int id = 0; id < all.length; id++) {
            all[id] = new Opcode(id, signatures[RECORDS[id * RECORD_SIZE + SIGNATURE]]);
        }
        return all;
    }

    /** The opcode with an id from {@link Opcodes}. */
    public static Opcode of(int id) {
        return ALL[id];
    }

    /** Ids run from 0 to one less than this. */
    public static int count() {
        return ALL.length;
    }

    /** The opcode whose {@link #name()} this is, or null. */
    public static @Nullable Opcode named(String name) {
        return Names.OPCODES.get(name);
    }

    public int id() {
        return id;
    }

    /** The name in the table: gfx11's mnemonic where it has the instruction. */
    public String name() {
        return Names.POOL.get(id);
    }

    /** The mnemonic on a target that has this opcode, without an encoding suffix. */
    public String mnemonic(Target target) {
        return Names.POOL.get(field(target, MNEMONIC));
    }

    /** The mnemonics of all targets, each once. */
    public List<String> mnemonics() {
        List<String> mnemonics = new ArrayList<>(2);
        for (int at = id * RECORD_SIZE; at < (id + 1) * RECORD_SIZE - NUMBER; at += FIELDS_PER_SET) {
            String mnemonic = Names.POOL.get(RECORDS[at + MNEMONIC]);
            if (RECORDS[at + NUMBER] != 0 && !mnemonics.contains(mnemonic)) {
                mnemonics.add(mnemonic);
            }
        }
        return mnemonics;
    }

    /** The format. A few VALU opcodes are VOP2 here although some targets have them only in VOP3. */
    public Format format() {
        return format;
    }

    /** As {@link Format#isVectorAlu}. */
    public boolean isVectorAlu() {
        return isVectorAlu;
    }

    /** Whether this is a VALU opcode that writes just one vector result, and reads nothing but its sources and EXEC. */
    public boolean isPlainVectorAlu() {
        return signature.hasOneVectorResult && (traits & HIDDEN_EFFECTS) == 0;
    }

    /** As {@link Format#isScalarAlu}. */
    public boolean isScalarAlu() {
        return isScalarAlu;
    }

    /** The format on a target that has this opcode. */
    public Format format(Target target) {
        return format.hasShortEncoding() && number(target) >= FIRST_WIDE_NUMBER ? Format.VOP3 : format;
    }

    /** Whether the opcode has a trait on some target. Ask {@link OperandRules} about modifiers on a given one. */
    public boolean has(Trait trait) {
        return (traits & trait.bit()) != 0;
    }

    public boolean has(Trait trait, Target target) {
        return (PROPERTY_POOL[field(target, PROPERTIES)].traits() & trait.bit()) != 0;
    }

    public int defCount() {
        return defCount;
    }

    public Slot def(int index) {
        return signature.defs[index];
    }

    /** The number of sources, the tied one included. For images this counts one address. */
    public int sourceCount() {
        return sourceCount;
    }

    /** The slot of a source. The further addresses of an image instruction have the slot of the first. */
    public Slot source(int index) {
        return signature.sources[format == Format.MIMG ? Math.min(index, Format.IMAGE_ADDRESS) : index];
    }

    /**
     * The source that must be the same register as def 0, or -1. Besides these, the result of a buffer, image or scalar
     * atomic must start at the register where its data starts.
     */
    public int tiedSource() {
        return signature.tiedSource;
    }

    /**
     * The source whose registers def 1 overwrites, or -1. Def 2 then overwrites the next source. These are the other half
     * of an exchange, the address of a stack of nodes, and the origin and direction of a ray.
     */
    public int updatedSource() {
        if (defCount < 2 || !(has(Trait.EXCHANGES) || has(Trait.BVH))) {
            return -1;
        }
        return format == Format.MIMG ? Format.IMAGE_ADDRESS + 2 : 0;
    }

    /**
     * The opcode that gives the same result with sources 0 and 1 exchanged: this one if it commutes, else its twin, or
     * null. A target may lack the twin.
     */
    public @Nullable Opcode swapped() {
        int twin = RECORDS[id * RECORD_SIZE + SWAPPED];
        return twin == 0 ? null : ALL[twin - 1];
    }

    /** The number of passes of a matrix instruction on a target, at most; 0 for other instructions. */
    public int passes(Target target) {
        return PROPERTY_POOL[field(target, PROPERTIES)].passes();
    }

    /** As {@link #passes(Target)}, for given formats: a product takes half as long if both factors have 4 bits, or for MFMA 4 or 6. */
    public int passes(Target target, long modifiers) {
        int limit = isMfma() ? 8 : 6;
        boolean isQuick =
                has(Trait.CHOSEN_FORMATS) && chosenBits(modifiers, 0) < limit && chosenBits(modifiers, 1) < limit;
        return isQuick ? passes(target) / 2 : passes(target);
    }

    /** The source that a matrix instruction adds its product to: C, or the tied result of a sparse one. Else -1. */
    public int accumulatorSource() {
        return has(Trait.MATRIX) ? Math.max(2, tiedSource()) : -1;
    }

    /** The bytes that one lane (or the wave, for SMEM) moves at each address; 0 if none or decided by a format. */
    public int accessBytes() {
        return properties.accessBytes();
    }

    /** What {@link Instruction#offset} means, where it is not a memory offset. */
    public Immediate immediate() {
        return properties.immediate();
    }

    /** The op_sel bits of the operands that are half a register. */
    public long halves() {
        return signature.halves;
    }

    /** The op_sel bits that VOP3 has for this opcode: one for each source, and one for the result. */
    public long selects() {
        if (has(Trait.CROSS_LANE)) {
            // Lane permutations use the first two as fetch-inactive and bound control.
            return Modifiers.opSel(0) | Modifiers.opSel(1);
        }
        int sources = Math.min(has(Trait.BYTE_SELECT) ? sourceCount() : signature.untiedSources(), 3);
        return (Modifiers.opSel(sources) - Modifiers.opSel(0)) | (format() == Format.VOPC ? 0 : Modifiers.OP_SEL_DEF);
    }

    /** The op_sel bits that choose a byte, for an opcode with {@link Trait#BYTE_SELECT}. */
    public long byteSelects() {
        return tiedSource() < 0 ? Modifiers.opSel(0) | Modifiers.opSel(1) : Modifiers.opSel(2) | Modifiers.OP_SEL_DEF;
    }

    /** The width of A or B, if this has {@link Trait#CHOSEN_FORMATS}; 0 for no format. */
    public int chosenWidth(long modifiers, int source) {
        return chosenBits(modifiers, source) * (isMfma() ? 1 : 2);
    }

    /** The bits of each element of A or B for an opcode with {@link Trait#CHOSEN_FORMATS}; 0 for no format. */
    public static int chosenBits(long modifiers, int source) {
        return switch (Modifiers.get(modifiers, source == 0 ? Modifiers.CBSZ : Modifiers.BLGP)) {
            case 0, 1 -> 8;
            case 2, 3 -> 6;
            case 4 -> 4;
            default -> 0;
        };
    }

    /** Whether this copies from global memory to the address in LDS that its last source holds. */
    public boolean isCopyToLds() {
        return format == Format.GLOBAL && has(Trait.ASYNC) && has(Trait.LOAD);
    }

    /** Whether this is a matrix instruction of CDNA, whose operands may be AGPRs. */
    public boolean isMfma() {
        return has(Trait.MATRIX) && def(0).allows(Operand.AGPR);
    }

    /** Whether a VALU opcode runs in the unit for 64-bit operands, whose only kind of DPP shares one lane of each row. */
    boolean runsInWideUnit() {
        return switch (id()) {
            case Opcodes.V_MUL_LO_U32, Opcodes.V_MUL_HI_U32, Opcodes.V_MUL_HI_I32, Opcodes.V_MAD_U32 -> true;
            default ->
                (sourceCount() > 0 && source(0).dwords() > 1)
                        || (defCount() > 0 && !def(0).isLaneMask() && def(0).dwords() > 1);
        };
    }

    /** Whether this can be the X half of a pair in one of the two encodings for pairs. */
    public boolean canBeDualX(Target target, Encoding encoding) {
        int number = dualNumber(target, encoding);
        return number >= 0 && (encoding == Encoding.DUAL ? number < DUAL_X_NUMBERS : (WIDE_Y_ONLY >> number & 1) == 0);
    }

    /** As {@link #canBeDualX}, for the Y half. */
    public boolean canBeDualY(Target target, Encoding encoding) {
        int number = dualNumber(target, encoding);
        return number >= 0 && number < DUAL_Y_NUMBERS;
    }

    /** The number in a pair's opcode field, or -1. The three words of VOPD3 have no room for an implied literal. */
    int dualNumber(Target target, Encoding encoding) {
        boolean fits =
                encoding == Encoding.DUAL ? !has(Trait.WIDE_DUAL) : target.has(Feature.VOPD3) && !impliesLiteral();
        return fits && properties.dualNumber() >= 0 ? PROPERTY_POOL[field(target, PROPERTIES)].dualNumber() : -1;
    }

    /** Whether one of the sources is always the literal. */
    public boolean impliesLiteral() {
        return format == Format.VOP2
                && sourceCount == 3
                && !(source(1).hasField(false) && source(2).hasField(false));
    }

    /** The encoding that takes the most operands: E64 for VALU opcodes (E32 if some target has no other), else FIXED. */
    public Encoding generalEncoding() {
        return !isVectorAlu ? Encoding.FIXED : has(Trait.NO_E64) ? Encoding.E32 : Encoding.E64;
    }

    /** The modifiers that change nothing. They are not zero for packed instructions, which set op_sel_hi. */
    public long defaultModifiers() {
        if (has(Trait.PACKED)) {
            return Modifiers.opSelHi(sourceCount()) - Modifiers.opSelHi(0);
        }
        return has(Trait.NEEDS_GDS) ? Modifiers.GDS : Modifiers.NONE;
    }

    /** The number in the opcode field of {@link #format(Target)}, or -1 if the target lacks this opcode. */
    int number(Target target) {
        return field(target, NUMBER) - 1;
    }

    private int field(Target target, int field) {
        return RECORDS[id * RECORD_SIZE + target.column * FIELDS_PER_SET + field];
    }

    @Override
    public String toString() {
        return name();
    }

    /** The spellings, which a compile that prints no text never loads. */
    private static final class Names {
        /** The name of each opcode by id, followed by the other mnemonics. */
        static final List<String> POOL = new ArrayList<>();

        static final Map<String, Opcode> OPCODES = HashMap.newHashMap(OpcodeData.COUNT);

        static {
            String names = OpcodeData.NAMES;
            int start = 0;
            while (start < names.length()) {
                int end = names.indexOf(' ', start);
                POOL.add(names.substring(start, end));
                start = end + 1;
            }
            for (Opcode opcode : ALL) {
                OPCODES.put(POOL.get(opcode.id), opcode);
            }
        }
    }
}
