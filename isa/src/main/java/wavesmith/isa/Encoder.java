package wavesmith.isa;

import static wavesmith.isa.Layout.ADDRESS;
import static wavesmith.isa.Layout.BASE;
import static wavesmith.isa.Layout.DATA;
import static wavesmith.isa.Layout.DEF;
import static wavesmith.isa.Layout.MASK;
import static wavesmith.isa.Layout.MODE;
import static wavesmith.isa.Layout.MODIFIERS;
import static wavesmith.isa.Layout.OFFSET;
import static wavesmith.isa.Layout.OPCODE;
import static wavesmith.isa.Layout.SCALAR_OFFSET;
import static wavesmith.isa.Layout.SOURCE0;
import static wavesmith.isa.Layout.SOURCE1;
import static wavesmith.isa.Layout.SOURCE2;
import static wavesmith.isa.Layout.SOURCE3;
import static wavesmith.isa.Layout.SOURCE4;

import java.util.Arrays;

/** Turns instructions into words, and refuses any that {@link OperandRules} does not allow. For one thread at a time. */
public final class Encoder {
    /** The most words that one instruction has. */
    public static final int MAX_WORDS = 5;

    private final Target target;
    private final OperandRules rules;
    private final AluLayouts alu;
    private final long[] fields = new long[Layout.FIELDS];
    private final int[] words = new int[MAX_WORDS];

    public Encoder(Target target) {
        this.target = target;
        rules = new OperandRules(target);
        alu = AluLayouts.of(target);
    }

    /** The size in bytes of a legal instruction, with its partner if it has one. */
    public int size(Instruction instruction) {
        Instruction partner = instruction.partner;
        int literal = instruction.hasLiteral() || (partner != null && partner.hasLiteral())
                ? (instruction.isLiteralWide ? 2 : 1)
                : 0;
        return Integer.BYTES * (wordsBeforeLiteral(instruction) + literal);
    }

    private int wordsBeforeLiteral(Instruction instruction) {
        return switch (instruction.encoding) {
            case E32 -> 1;
            case E64 -> instruction.opcode.has(Trait.SCALED) ? 4 : alu.isInOneWord(instruction.opcode) ? 1 : 2;
            case DPP16, DPP8, SDWA, DUAL -> 2;
            case E64_DPP16, E64_DPP8, WIDE_DUAL -> 3;
            case FIXED ->
                instruction.opcode.isScalarAlu()
                        ? 1
                        : rules.memoryLayouts.of(instruction.opcode).words
                                + addressWords(instruction)
                                + (hasOffsetWord(instruction) ? 1 : 0);
        };
    }

    /**
     * Writes an instruction's words, of which a literal is the last.
     *
     * @return the index after them
     * @throws IsaException if the instruction is illegal
     */
    public int encode(Instruction instruction, int[] out, int at) {
        String problem = rules.problem(instruction);
        if (problem != null) {
            throw new IsaException(instruction.opcode.name() + ": " + problem);
        }
        Instruction partner = instruction.partner;
        words[0] = words[1] = words[2] = words[3] = words[4] = 0;
        start(instruction);
        if (partner != null) {
            boolean isWide = instruction.encoding == Encoding.WIDE_DUAL;
            halfOfPair(instruction, isWide ? AluLayouts.WIDE_DUAL_X : AluLayouts.DUAL_X);
            start(partner);
            halfOfPair(partner, isWide ? AluLayouts.WIDE_DUAL_Y : AluLayouts.DUAL_Y);
        } else if (instruction.encoding != Encoding.FIXED) {
            vector(instruction);
        } else if (instruction.opcode.isScalarAlu()) {
            scalar(instruction);
        } else {
            memory(instruction);
        }
        int count = wordsBeforeLiteral(instruction);
        if (instruction.hasLiteral()) {
            words[count++] = instruction.literal;
            if (instruction.isLiteralWide) {
                words[count++] = instruction.literalHigh;
            }
        } else if (partner != null && partner.hasLiteral()) {
            words[count++] = partner.literal;
        }
        for (int i = 0; i < count; i++) {
            out[at + i] = words[i];
        }
        return at + count;
    }

    /** An instruction's bytes, as {@link #encode(Instruction, int[], int)} gives them. */
    public byte[] encode(Instruction instruction) {
        int[] out = new int[MAX_WORDS];
        byte[] bytes = new byte[Integer.BYTES * encode(instruction, out, 0)];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (out[i / Integer.BYTES] >>> (i * Byte.SIZE));
        }
        return bytes;
    }

    /** A loop or a copy would take longer to clear the fields than it takes to pack them. Memory accesses clear their own. */
    private void start(Instruction instruction) {
        fields[SOURCE0] = fields[SOURCE1] = fields[SOURCE2] = fields[SOURCE3] = fields[SOURCE4] = 0;
        fields[MASK] = fields[MODE] = 0;
        fields[OPCODE] = instruction.opcode.number(target);
        fields[MODIFIERS] = instruction.modifiers;
        fields[OFFSET] = instruction.offset;
        fields[DEF] = instruction.defs.length > 0 ? code(instruction.defs[0]) : 0;
    }

    private void halfOfPair(Instruction half, Layout layout) {
        fields[OPCODE] = half.opcode.dualNumber(target, half.encoding);
        int next = sourceFields(half, half.encoding == Encoding.DUAL);
        if (half.opcode.has(Trait.TRUTH_TABLE)) {
            fields[next] = Modifiers.get(half.modifiers, Modifiers.TRUTH_TABLE);
        }
        layout.pack(fields, words, 0);
    }

    private void scalar(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        int next = sourceFields(instruction, false);
        if (opcode.format() == Format.SOPK && opcode.defCount() == 0) {
            fields[DEF] = fields[SOURCE0];
        } else if (opcode.immediate() != Immediate.NONE) {
            fields[next] = instruction.offset;
        }
        AluLayouts.narrow(opcode.format()).pack(fields, words, 0);
    }

    /** Fills the source fields in order, and returns the first that stays free. */
    private int sourceFields(Instruction instruction, boolean narrow) {
        OperandSignature signature = instruction.opcode.signature;
        long halves = narrow && target.has(Feature.TRUE16) ? instruction.modifiers & signature.halves : 0;
        int field = SOURCE0;
        for (int i = 0; i < signature.untiedSources(); i++) {
            if (signature.sources[i].hasField(narrow)) {
                int half = Modifiers.has(halves, Modifiers.opSel(i)) ? AluLayouts.HIGH_HALF : 0;
                int source = instruction.sources[i];
                boolean isWideLiteral = instruction.isLiteralWide && Operand.isLiteral(source);
                fields[field++] = isWideLiteral ? OperandCodes.WIDE_LITERAL : code(source) | half;
            }
        }
        if (Modifiers.has(halves, Modifiers.OP_SEL_DEF)) {
            fields[DEF] |= AluLayouts.HIGH_HALF;
        }
        return field;
    }

    private void vector(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        Encoding encoding = instruction.encoding;
        sourceFields(instruction, !encoding.isWide());
        Layout layout = encoding.isWide() ? wide(instruction) : AluLayouts.narrow(opcode.format());
        if (encoding == Encoding.SDWA) {
            sdwa(instruction);
        }
        if (encoding != Encoding.E32 && encoding != Encoding.E64) {
            AluLayouts.extensionOf(opcode, encoding).pack(fields, words, layout.words);
            fields[SOURCE0] = extensionCode(instruction);
        }
        int at = 0;
        if (opcode.has(Trait.SCALED)) {
            AluLayouts.scalesOf(opcode, target).pack(fields, words, 0);
            fields[MODIFIERS] |= opcode.isMfma() ? AluLayouts.APPLIES_SCALES : 0;
            at = AluLayouts.SCALES.words;
        }
        layout.pack(fields, words, at);
    }

    private Layout wide(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        fields[OPCODE] = alu.wideNumber(opcode, target);
        if (opcode.defCount() == 2) {
            fields[MASK] = code(instruction.defs[1]);
        } else if (opcode.defCount() == 1 && instruction.defs[0] == Operand.NONE) {
            fields[DEF] = Operand.EXEC_LO;
        }
        if (opcode.isMfma()) {
            fields[MODE] = (Operand.isAgpr(instruction.defs[0]) && target.has(Feature.UNIFIED_REGISTER_FILE)
                            ? Layout.ACCUMULATOR_DATA
                            : 0)
                    | (Operand.isAgpr(instruction.sources[0]) ? Layout.ACCUMULATOR_SOURCE0 : 0)
                    | (Operand.isAgpr(instruction.sources[1]) ? Layout.ACCUMULATOR_SOURCE1 : 0);
        } else if (opcode.format() == Format.VOP3P) {
            fields[MODIFIERS] |= Modifiers.OP_SEL_HI & ~rules.encodableModifiers(opcode, instruction.encoding);
        }
        return alu.wideOf(opcode);
    }

    private void sdwa(Instruction instruction) {
        for (int i = 0; i < Math.min(instruction.sources.length, 2); i++) {
            fields[SOURCE0 + i] |= Operand.isVgpr(instruction.sources[i]) ? 0 : AluLayouts.SDWA_SCALAR;
        }
        int def = instruction.defs[0];
        if (def != Operand.NONE && def != target.vcc()) {
            fields[MASK] = code(def) | AluLayouts.SDWA_OWN_MASK;
        }
    }

    private static int extensionCode(Instruction instruction) {
        if (instruction.encoding.isDpp8()) {
            boolean inactive = Modifiers.has(instruction.modifiers, Modifiers.FETCH_INACTIVE);
            return inactive ? AluLayouts.DPP8_FETCH_INACTIVE_CODE : AluLayouts.DPP8_CODE;
        }
        return instruction.encoding == Encoding.SDWA ? AluLayouts.SDWA_CODE : AluLayouts.DPP16_CODE;
    }

    private void memory(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        Format format = opcode.format();
        int def = instruction.defs.length > 0 ? instruction.defs[0] : Operand.NONE;
        int data = source(instruction, MemoryShapes.dataSource(format));
        Arrays.fill(fields, Layout.SAMPLER, Layout.FIELDS, 0);
        boolean separateResult = format == Format.DS || format.isFlatFamily();
        fields[DATA] = code(separateResult || data != Operand.NONE ? data : def);
        fields[MODE] = Operand.isAgpr(def) || Operand.isAgpr(data) ? Layout.ACCUMULATOR_DATA : 0;
        switch (format) {
            case SMEM -> scalarAddress(instruction);
            case DS -> {
                fields[ADDRESS] = code(source(instruction, 0));
                fields[Layout.SECOND_DATA] = code(source(instruction, 2));
            }
            case MUBUF, MTBUF -> bufferAddress(instruction);
            case MIMG -> imageAddress(instruction);
            case TENSOR -> descriptorGroups(instruction);
            default -> flatAddress(instruction);
        }
        rules.memoryLayouts.of(opcode).pack(fields, words, 0);
    }

    private void scalarAddress(Instruction instruction) {
        if (instruction.sources.length == 0) {
            return;
        }
        int offset = instruction.sources[1];
        fields[BASE] = code(instruction.sources[0]);
        if (target.has(Feature.ONE_SCALAR_OFFSET)) {
            oneScalarOffset(instruction);
            return;
        }
        fields[MODE] = Layout.HAS_IMMEDIATE | (offset == Operand.NONE ? 0 : Layout.HAS_SCALAR_OFFSET);
        fields[SCALAR_OFFSET] = offset == Operand.NONE && target.has(Feature.NULL_REGISTER)
                ? OperandCodes.nullCode(target)
                : code(offset);
    }

    private void oneScalarOffset(Instruction load) {
        int units = load.offset / target.scalarOffsetUnit();
        if (load.sources[1] != Operand.NONE) {
            fields[OFFSET] = code(load.sources[1]);
        } else if (hasOffsetWord(load)) {
            fields[OFFSET] = code(Operand.LITERAL_MARKER);
            words[1] = units;
        } else {
            fields[OFFSET] = units;
            fields[MODE] = Layout.HAS_IMMEDIATE;
        }
    }

    private boolean hasOffsetWord(Instruction access) {
        return target.has(Feature.SHORT_SCALAR_LOADS)
                && access.opcode.format() == Format.SMEM
                && access.offset / Integer.BYTES > 0xff;
    }

    private void flatAddress(Instruction instruction) {
        Format format = instruction.opcode.format();
        int vector = source(instruction, 0);
        int scalar = source(instruction, 1);
        fields[MemoryLayouts.SEGMENT] = MemoryLayouts.segment(format);
        fields[ADDRESS] = code(vector);
        if (instruction.opcode.isCopyToLds()) {
            fields[DEF] = fields[DATA];
            fields[DATA] = 0;
        }
        if (format == Format.SCRATCH && vector != Operand.NONE) {
            fields[MODE] |= Layout.HAS_VECTOR_ADDRESS;
        }
        if (scalar != Operand.NONE) {
            fields[BASE] = code(scalar);
        } else if (!target.has(Feature.NULL_REGISTER)) {
            fields[BASE] = format == Format.FLAT ? 0 : MemoryLayouts.NO_ADDRESS;
        } else if (!target.has(Feature.SCRATCH_VECTOR_AND_SCALAR)
                && format == Format.SCRATCH
                && vector == Operand.NONE) {
            fields[BASE] = MemoryLayouts.NO_ADDRESS;
        } else {
            fields[BASE] = OperandCodes.nullCode(target);
        }
    }

    private void descriptorGroups(Instruction instruction) {
        for (int i = 0; i < instruction.sources.length; i++) {
            int group = instruction.sources[i];
            fields[ADDRESS + i] = group == Operand.NONE ? OperandCodes.nullCode(target) : code(group);
        }
    }

    private void bufferAddress(Instruction instruction) {
        fields[ADDRESS] = code(source(instruction, 0));
        fields[BASE] = code(source(instruction, 1));
        fields[SCALAR_OFFSET] = code(source(instruction, 2));
        if (target.has(Feature.LONG_MEMORY_ENCODINGS)) {
            if (instruction.opcode.format() == Format.MTBUF) {
                fields[OPCODE] += MemoryLayouts.FIRST_TYPED_NUMBER;
            } else {
                // The hardware ignores the format of an untyped access; LLVM writes 1.
                fields[MODIFIERS] |= Modifiers.of(Modifiers.BUFFER_FORMAT, 1);
            }
        }
    }

    private void imageAddress(Instruction instruction) {
        int[] sources = instruction.sources;
        fields[BASE] = code(sources[0]);
        fields[MODIFIERS] |= rules.memoryLayouts.impliedModifiers(instruction.opcode);
        fields[Layout.SAMPLER] = code(sources[1]);
        fields[MODE] |= (long) addressWords(instruction) << Layout.ADDRESS_WORDS_SHIFT;
        for (int i = Format.IMAGE_ADDRESS; i < sources.length; i++) {
            fields[ADDRESS + i - Format.IMAGE_ADDRESS] = code(sources[i]);
        }
    }

    /** The words that hold an image instruction's further addresses, where those make it longer. */
    private int addressWords(Instruction instruction) {
        if (instruction.opcode.format() != Format.MIMG || target.has(Feature.LONG_MEMORY_ENCODINGS)) {
            return 0;
        }
        return Math.ceilDiv(instruction.sources.length - Format.IMAGE_ADDRESS - 1, Integer.BYTES);
    }

    private static int source(Instruction instruction, int index) {
        return index < instruction.opcode.signature.untiedSources() ? instruction.sources[index] : Operand.NONE;
    }

    private int code(int operand) {
        return OperandCodes.encode(target, operand);
    }
}
