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
import static wavesmith.isa.OperandCodes.FIRST_VGPR;

import java.util.Arrays;

/**
 * Turns bytes into instructions. Whatever it returns is legal by {@link OperandRules}; fields that an instruction does
 * not use are ignored, as the hardware ignores them. For one thread at a time.
 */
public final class Decoder {
    /** The one-word formats, each before any whose prefix is a part of its own. */
    private static final Format[] NARROW_FORMATS = {
        Format.VOP1, Format.VOPC, Format.VOP2, Format.SOP1, Format.SOPC, Format.SOPP, Format.SOPK, Format.SOP2
    };

    private static final Format[] SEGMENTS = {Format.FLAT, Format.SCRATCH, Format.GLOBAL};

    private final Target target;
    private final OperandRules rules;
    private final OpcodeIndex index;
    private final AluLayouts alu;
    private final long[] fields = new long[Layout.FIELDS];
    private final int[] words = new int[Encoder.MAX_WORDS];
    private int wordCount;
    private boolean isLiteralWide;

    public Decoder(Target target) {
        this.target = target;
        rules = new OperandRules(target);
        index = new OpcodeIndex(target);
        alu = AluLayouts.of(target);
    }

    /**
     * The instruction that starts at a byte index.
     *
     * @throws IsaException if no legal instruction starts there
     */
    public Instruction decode(byte[] code, int at) {
        int available = Math.min(code.length - at, Encoder.MAX_WORDS * Integer.BYTES);
        Arrays.fill(words, 0);
        for (int i = 0; i < available; i++) {
            words[i / Integer.BYTES] |= (code[at + i] & 0xff) << (i * Byte.SIZE);
        }
        isLiteralWide = false;
        Instruction instruction = dispatch();
        instruction.implyUpdatedDefs();
        Instruction partner = instruction.partner;
        if (instruction.hasLiteral() || (partner != null && partner.hasLiteral())) {
            if (wordCount == words.length) {
                throw new IsaException("a literal is not allowed here");
            }
            int literal = words[wordCount++];
            instruction.literal = instruction.hasLiteral() ? literal : 0;
            if (partner != null && partner.hasLiteral()) {
                partner.literal = literal;
            }
            instruction.isLiteralWide = isLiteralWide || InstructionCheck.impliesWideLiteral(instruction.opcode);
            if (instruction.isLiteralWide && wordCount < words.length) {
                instruction.literalHigh = words[wordCount++];
            }
        }
        if (size() > available) {
            throw new IsaException("the code ends in the middle of an instruction");
        }
        if (instruction.opcode.id() == Opcodes.BUFFER_WBL2 && !target.has(Feature.SCOPE_CACHE_BITS)) {
            // LLVM 22 sets the scope bits of later processors here, and its own disassembler ignores them.
            instruction.modifiers &= ~(Modifiers.SC0 | Modifiers.SC1);
        }
        String problem = rules.problem(instruction);
        if (problem != null) {
            throw new IsaException(instruction.opcode.mnemonic(target) + ": " + problem);
        }
        return instruction;
    }

    /** The size in bytes of the instruction that was decoded last. */
    public int size() {
        return wordCount * Integer.BYTES;
    }

    private Instruction dispatch() {
        for (Format format : NARROW_FORMATS) {
            if (unpack(AluLayouts.narrow(format))) {
                Opcode opcode = find(format);
                return format.isScalarAlu() ? scalar(opcode) : vector(opcode, alu.isInOneWord(opcode));
            }
        }
        if (target.has(Opcode.of(Opcodes.V_MFMA_SCALE_F32_16X16X128_F8F6F4)) && unpack(AluLayouts.SCALES)) {
            return scaledProduct();
        }
        for (int i = 0; i < AluLayouts.WMMA_SCALES.size() && target.has(Feature.MATRIX_REUSE); i++) {
            if (unpack(AluLayouts.WMMA_SCALES.get(i))) {
                return scaledWmma((i + 1) * AluLayouts.WMMA_SCALED_NUMBER);
            }
        }
        if (target.has(Feature.VOPD3) && unpack(AluLayouts.WIDE_DUAL_X)) {
            return wideDual();
        }
        if (target.generation().atLeast(Generation.GFX9) && unpack(alu.vop3p)) {
            return wide(find(Format.VOP3P));
        }
        if (unpack(alu.vop3)) {
            return wide(find(Format.VOP3));
        }
        if (target.has(Feature.VOPD) && unpack(AluLayouts.DUAL_X)) {
            return dual();
        }
        return memory(memoryOpcode());
    }

    /** Reads the fields afresh, if the instruction has this layout. */
    private boolean unpack(Layout layout) {
        if (!layout.matches(words[0])) {
            return false;
        }
        Arrays.fill(fields, 0);
        layout.unpack(words, 0, fields);
        wordCount = layout.words;
        return true;
    }

    private Opcode find(Format format) {
        return index.find(format, field(OPCODE));
    }

    private Instruction scalar(Opcode opcode) {
        Instruction instruction = new Instruction(opcode);
        if (opcode.defCount() > 0) {
            instruction.defs[0] = operand(field(DEF), opcode.def(0));
        } else if (opcode.format() == Format.SOPK) {
            fields[SOURCE0] = fields[DEF];
        }
        int next = sources(instruction, false);
        if (opcode.immediate() != Immediate.NONE) {
            int bits = field(opcode.format() == Format.SOPK || opcode.format() == Format.SOPP ? OFFSET : next);
            instruction.offset = opcode.immediate().isSigned() ? (short) bits : bits;
        }
        return instruction;
    }

    /** Reads the sources of an ALU instruction, and returns the first source field that it does not use. */
    private int sources(Instruction instruction, boolean narrow) {
        Opcode opcode = instruction.opcode;
        int field = SOURCE0;
        for (int i = 0; i < opcode.sourceCount(); i++) {
            Slot slot = opcode.source(i);
            if (i == opcode.tiedSource()) {
                instruction.sources[i] = instruction.defs[0];
            } else if (!slot.hasField(narrow)) {
                instruction.sources[i] = slot.isLaneMask() ? target.vcc() : Operand.LITERAL_MARKER;
            } else {
                int code = field(field++);
                instruction.sources[i] =
                        operand(narrow ? withoutHalf(instruction, code, Modifiers.opSel(i)) : code, slot);
            }
        }
        return field;
    }

    /** Moves the bit that selects a high half from a narrow register field to the modifiers. */
    private int withoutHalf(Instruction instruction, int code, long select) {
        if (code >= FIRST_VGPR + AluLayouts.HIGH_HALF
                && target.has(Feature.TRUE16)
                && Modifiers.has(instruction.opcode.halves(), select)) {
            instruction.modifiers |= select;
            return code - AluLayouts.HIGH_HALF;
        }
        return code;
    }

    private Instruction dual() {
        Instruction x = dualHalf();
        unpack(AluLayouts.DUAL_Y);
        fields[DEF] |= ~Operand.number(x.defs[0]) & 1;
        x.partner = dualHalf();
        return x;
    }

    private Instruction dualHalf() {
        Instruction half = new Instruction(index.findDual(field(OPCODE))).withEncoding(Encoding.DUAL);
        fields[Layout.SOURCE1] |= FIRST_VGPR;
        vectorDefs(half);
        sources(half, true);
        return half;
    }

    private Instruction scaledProduct() {
        boolean isProduct = alu.mfma.matches(words[wordCount]);
        alu.mfma.unpack(words, wordCount, fields);
        wordCount += alu.mfma.words;
        if (!isProduct || (fields[MODIFIERS] & AluLayouts.APPLIES_SCALES) == 0) {
            throw new IsaException("scales are not followed by a matrix instruction that applies them");
        }
        fields[MODIFIERS] &= ~AluLayouts.APPLIES_SCALES;
        return vector(index.find(Format.VOP3P, field(OPCODE) + AluLayouts.SCALED_NUMBER), true);
    }

    private Instruction scaledWmma(int firstNumber) {
        if (!alu.vop3p.matches(words[wordCount])) {
            throw new IsaException("scales are not followed by a matrix instruction");
        }
        long[] product = new long[Layout.FIELDS];
        alu.vop3p.unpack(words, wordCount, product);
        Opcode opcode = index.find(Format.VOP3P, firstNumber + (int) product[OPCODE]);
        alu.wideOf(opcode).unpack(words, wordCount, fields);
        wordCount += alu.vop3p.words;
        return vector(opcode, true);
    }

    private Instruction wideDual() {
        Instruction x = wideDualHalf();
        unpack(AluLayouts.WIDE_DUAL_Y);
        x.partner = wideDualHalf();
        return x;
    }

    private Instruction wideDualHalf() {
        Opcode opcode = index.findDual(field(OPCODE));
        Instruction half = new Instruction(opcode).withEncoding(Encoding.WIDE_DUAL);
        half.modifiers = fields[MODIFIERS]
                | (opcode.has(Trait.TRUTH_TABLE) ? Modifiers.of(Modifiers.TRUTH_TABLE, field(Layout.SOURCE2)) : 0);
        fields[Layout.SOURCE1] |= FIRST_VGPR;
        fields[Layout.SOURCE2] |= opcode.sourceCount() == 3 && opcode.source(2).isLaneMask() ? 0 : FIRST_VGPR;
        vectorDefs(half);
        sources(half, false);
        return half;
    }

    private Instruction wide(Opcode opcode) {
        unpack(alu.wideOf(opcode));
        return vector(opcode, true);
    }

    private Instruction vector(Opcode opcode, boolean wide) {
        Encoding encoding = opcode.sourceCount() == 0 ? (wide ? Encoding.E64 : Encoding.E32) : encoding(wide);
        if (encoding != Encoding.E32 && encoding != Encoding.E64) {
            fields[MODIFIERS] |= field(SOURCE0) == AluLayouts.DPP8_FETCH_INACTIVE_CODE ? Modifiers.FETCH_INACTIVE : 0;
            fields[SOURCE0] = 0;
            AluLayouts.extensionOf(opcode, encoding).unpack(words, wordCount++, fields);
            widenRegisterField(SOURCE0);
        }
        if (!wide) {
            widenRegisterField(Layout.SOURCE1);
        }
        Instruction instruction = new Instruction(opcode).withEncoding(encoding);
        long unused = (Modifiers.OP_SEL_HI | (encoding == Encoding.SDWA ? Modifiers.SRC1_SEL : 0))
                & ~rules.encodableModifiers(opcode, encoding);
        instruction.modifiers = (fields[MODIFIERS] & ~unused) | (instruction.modifiers & unused);
        vectorDefs(instruction);
        sources(instruction, !wide);
        for (int i = 0; i < 2 && opcode.has(Trait.CHOSEN_FORMATS); i++) {
            instruction.sources[i] =
                    Operand.part(instruction.sources[i], 0, opcode.chosenWidth(instruction.modifiers, i));
        }
        if (opcode.isMfma()) {
            accumulators(instruction);
        }
        return instruction;
    }

    private Encoding encoding(boolean wide) {
        return switch (field(SOURCE0)) {
            case AluLayouts.DPP16_CODE -> wide ? Encoding.E64_DPP16 : Encoding.DPP16;
            case AluLayouts.DPP8_CODE, AluLayouts.DPP8_FETCH_INACTIVE_CODE -> wide ? Encoding.E64_DPP8 : Encoding.DPP8;
            case AluLayouts.SDWA_CODE -> wide ? Encoding.E64 : Encoding.SDWA;
            default -> wide ? Encoding.E64 : Encoding.E32;
        };
    }

    /** An 8-bit source field names a VGPR, unless SDWA says otherwise. */
    private void widenRegisterField(int field) {
        fields[field] =
                (fields[field] & AluLayouts.SDWA_SCALAR) != 0 ? fields[field] & 0xff : fields[field] | FIRST_VGPR;
    }

    private void vectorDefs(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        boolean wide = instruction.encoding.isWide();
        for (int i = 0; i < opcode.defCount(); i++) {
            Slot slot = opcode.def(i);
            if (!slot.isLaneMask()) {
                int code = field(DEF) | (slot.allows(Operand.SGPR) ? 0 : FIRST_VGPR);
                instruction.defs[i] = operand(wide ? code : withoutHalf(instruction, code, Modifiers.OP_SEL_DEF), slot);
            } else if (rules.defKinds(opcode, i) == 1 << Operand.NONE) {
                instruction.defs[i] = Operand.NONE;
            } else if (wide) {
                instruction.defs[i] = operand(field(i == 0 ? DEF : MASK), slot);
            } else {
                int own = field(MASK) - AluLayouts.SDWA_OWN_MASK;
                instruction.defs[i] = own >= 0 ? operand(own, slot) : target.vcc();
            }
        }
    }

    private void accumulators(Instruction instruction) {
        int[] sources = instruction.sources;

        if (mode(Layout.ACCUMULATOR_DATA) || !target.has(Feature.UNIFIED_REGISTER_FILE)) {
            instruction.defs[0] = asAgpr(instruction.defs[0]);
            int accumulator = instruction.opcode.accumulatorSource();
            sources[accumulator] = asAgpr(sources[accumulator]);
        }
        sources[0] = mode(Layout.ACCUMULATOR_SOURCE0) ? asAgpr(sources[0]) : sources[0];
        sources[1] = mode(Layout.ACCUMULATOR_SOURCE1) ? asAgpr(sources[1]) : sources[1];
    }

    private Opcode memoryOpcode() {
        MemoryLayouts layouts = rules.memoryLayouts;
        if (unpack(layouts.scalar)) {
            return find(Format.SMEM);
        }
        if (unpack(layouts.lds)) {
            return find(Format.DS);
        }
        if (unpack(layouts.flat) && field(MemoryLayouts.SEGMENT) < SEGMENTS.length) {
            return find(SEGMENTS[field(MemoryLayouts.SEGMENT)]);
        }
        if (unpack(layouts.buffer)) {
            int typed = field(OPCODE) - MemoryLayouts.FIRST_TYPED_NUMBER;
            if (target.has(Feature.LONG_MEMORY_ENCODINGS) && typed >= 0) {
                return index.find(Format.MTBUF, typed);
            }
            fields[MODIFIERS] &= ~Modifiers.BUFFER_FORMAT;
            return find(Format.MUBUF);
        }
        if (unpack(layouts.typedBuffer)) {
            return find(Format.MTBUF);
        }
        if (target.has(Opcode.of(Opcodes.TENSOR_LOAD_TO_LDS)) && unpack(MemoryLayouts.TENSOR)) {
            return find(Format.TENSOR);
        }
        if (unpack(layouts.image) || unpack(layouts.sampledImage)) {
            Opcode opcode = find(Format.MIMG);
            if (layouts.of(opcode).matches(words[0])) {
                return opcode;
            }
        }
        throw new IsaException("no instruction of " + target + " starts with 0x" + Integer.toHexString(words[0]));
    }

    private Instruction memory(Opcode opcode) {
        long implied = rules.memoryLayouts.impliedModifiers(opcode);
        if ((implied & ~fields[MODIFIERS]) != 0) {
            throw new IsaException(opcode.mnemonic(target) + ": a bit that must be set is clear");
        }
        Instruction instruction = new Instruction(opcode).withModifiers(fields[MODIFIERS] & ~implied);
        Format format = opcode.format();
        if (MemoryShapes.hasResult(opcode, instruction.modifiers)) {
            int field = format == Format.DS || format.isFlatFamily() ? DEF : DATA;
            instruction.defs[0] = data(field, format, MemoryShapes.resultWidth(target, opcode, instruction.modifiers));
        }
        if (opcode.sourceCount() > 0 || format == Format.DS) {
            int unusedBits = Integer.numberOfLeadingZeros(target.maxOffset(format)) - 1;
            instruction.offset =
                    target.minOffset(format) < 0 ? field(OFFSET) << unusedBits >> unusedBits : field(OFFSET);
        }
        if (format == Format.TENSOR) {
            descriptorGroups(instruction);
        } else if (opcode.sourceCount() > 0) {
            dataSources(instruction);
            switch (format) {
                case SMEM -> scalarAddress(instruction);
                case DS ->
                    instruction.sources[0] = vgpr(ADDRESS, opcode.source(0).dwords());
                case MUBUF, MTBUF -> bufferAddress(instruction);
                case MIMG -> imageAddress(instruction);
                default -> flatAddress(instruction);
            }
        }
        return instruction;
    }

    private void descriptorGroups(Instruction instruction) {
        for (int i = 0; i < instruction.sources.length; i++) {
            int group = operand(field(ADDRESS + i), instruction.opcode.source(i));
            instruction.sources[i] = Operand.isNull(group) ? Operand.NONE : group;
        }
    }

    private void dataSources(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        Format format = opcode.format();
        int first = MemoryShapes.dataSource(format);
        if (opcode.tiedSource() >= 0) {
            instruction.sources[first] = instruction.defs[0];
        } else if (opcode.isCopyToLds()) {
            instruction.sources[first] = vgpr(DEF, 1);
        } else if (format == Format.MIMG) {
            int width =
                    opcode.has(Trait.STORE) ? MemoryShapes.imageDataWidth(target, opcode, instruction.modifiers) : 0;
            instruction.sources[first] = data(DATA, format, width);
        } else {
            for (int i = first; i < opcode.sourceCount(); i++) {
                instruction.sources[i] = data(
                        i == first ? DATA : Layout.SECOND_DATA,
                        format,
                        opcode.source(i).dwords());
            }
        }
    }

    private void scalarAddress(Instruction instruction) {
        instruction.sources[0] = operand(field(BASE), instruction.opcode.source(0));
        if (target.has(Feature.NULL_REGISTER)) {
            instruction.sources[1] =
                    field(SCALAR_OFFSET) == OperandCodes.nullCode(target) ? Operand.NONE : sgpr(SCALAR_OFFSET, 1);
            return;
        }
        if (target.has(Feature.SHORT_SCALAR_LOADS)) {
            boolean isLong = !mode(Layout.HAS_IMMEDIATE) && field(OFFSET) == Operand.number(Operand.LITERAL_MARKER);
            if (isLong || mode(Layout.HAS_IMMEDIATE)) {
                int units = isLong ? words[wordCount++] : field(OFFSET);
                instruction.offset = (int) Math.min(Integer.toUnsignedLong(units) * Integer.BYTES, Integer.MAX_VALUE);
                return;
            }
        }
        if (mode(Layout.HAS_SCALAR_OFFSET)) {
            instruction.sources[1] = sgpr(SCALAR_OFFSET, 1);
        } else if (!mode(Layout.HAS_IMMEDIATE)) {
            instruction.sources[1] = OperandCodes.decode(target, field(OFFSET) % Operand.SGPR_NUMBERS, 1);
        }
        instruction.offset = mode(Layout.HAS_IMMEDIATE) ? instruction.offset : 0;
    }

    private void flatAddress(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        Format format = opcode.format();
        int code = field(BASE);
        boolean hasScalar = (format != Format.FLAT || target.has(Feature.FLAT_SCALAR_BASE))
                && !(code == MemoryLayouts.NO_ADDRESS && !target.generation().atLeast(Generation.GFX11))
                && !(code == OperandCodes.nullCode(target) && target.has(Feature.NULL_REGISTER));
        instruction.sources[1] = hasScalar ? operand(code, opcode.source(1)) : Operand.NONE;
        if (format != Format.SCRATCH) {
            instruction.sources[0] = vgpr(ADDRESS, !opcode.source(0).allows(Operand.VGPR) ? 0 : hasScalar ? 1 : 2);
        } else if (target.has(Feature.SCRATCH_VECTOR_AND_SCALAR)) {
            instruction.sources[0] = vgpr(ADDRESS, mode(Layout.HAS_VECTOR_ADDRESS) ? 1 : 0);
        } else {
            boolean offsetOnly = target.has(Feature.SCRATCH_OFFSET_ONLY) && code == MemoryLayouts.NO_ADDRESS;
            instruction.sources[0] = vgpr(ADDRESS, hasScalar || offsetOnly ? 0 : 1);
        }
    }

    private void bufferAddress(Instruction instruction) {
        instruction.sources[0] = vgpr(ADDRESS, MemoryShapes.bufferAddressWidth(instruction.modifiers));
        instruction.sources[1] = sgpr(BASE, 4);
        instruction.sources[2] = sgpr(SCALAR_OFFSET, 1);
    }

    private void imageAddress(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        int registers = MemoryShapes.imageAddressWidth(target, opcode, instruction.modifiers);
        int addressWords = field(MODE) >> Layout.ADDRESS_WORDS_SHIFT;
        wordCount += addressWords;
        int room = target.has(Feature.LONG_MEMORY_ENCODINGS)
                ? MemoryShapes.maxAddresses(target, opcode)
                : 1 + addressWords * Integer.BYTES;
        boolean isGrouped = room > 1 && MemoryShapes.hasRayGroups(target, opcode);
        int[] widths =
                isGrouped ? MemoryShapes.rayGroups(opcode, instruction.modifiers) : addressWidths(registers, room);
        int[] sources = Arrays.copyOf(instruction.sources, Format.IMAGE_ADDRESS + widths.length);
        sources[0] = operand(field(BASE), opcode.source(0));
        sources[1] = opcode.has(Trait.SAMPLER) ? sgpr(Layout.SAMPLER, 4) : Operand.NONE;
        for (int i = 0; i < widths.length; i++) {
            sources[Format.IMAGE_ADDRESS + i] = vgpr(ADDRESS + i, widths[i]);
        }
        instruction.sources = sources;
    }

    /** Each address field names one register, and the last all that remain. */
    private static int[] addressWidths(int registers, int room) {
        int[] widths = new int[Math.min(registers, room)];
        Arrays.setAll(widths, i -> i < widths.length - 1 ? 1 : MemoryShapes.addressTupleWidth(registers - i));
        return widths;
    }

    private int data(int field, Format format, int width) {
        if (format == Format.SMEM) {
            return sgpr(field, width);
        }
        return mode(Layout.ACCUMULATOR_DATA) ? asAgpr(vgpr(field, width)) : vgpr(field, width);
    }

    private int sgpr(int field, int width) {
        return OperandCodes.decode(target, field(field), width);
    }

    private int vgpr(int field, int width) {
        return width == 0 ? Operand.NONE : Operand.vgpr(field(field), width);
    }

    private int operand(int code, Slot slot) {
        if (code == OperandCodes.WIDE_LITERAL && target.has(Feature.WIDE_LITERALS)) {
            isLiteralWide = true;
            return Operand.LITERAL_MARKER;
        }
        int operand = OperandCodes.decode(target, code, slot.width(target));
        return slot.allows(Operand.AGPR) && !slot.allows(Operand.VGPR) ? asAgpr(operand) : operand;
    }

    private static int asAgpr(int operand) {
        return Operand.isVgpr(operand) ? Operand.agpr(Operand.number(operand), Operand.width(operand)) : operand;
    }

    private int field(int field) {
        return (int) fields[field];
    }

    private boolean mode(int flag) {
        return (fields[MODE] & flag) != 0;
    }
}
