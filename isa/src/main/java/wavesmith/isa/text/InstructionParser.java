package wavesmith.isa.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Instruction;
import wavesmith.isa.MemoryShapes;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.OperandRules;
import wavesmith.isa.SlotType;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/** Parses one instruction, and gives it the shortest encoding that its mnemonic, operands and suffixes allow. */
final class InstructionParser {
    private static final long WHOLE_ROWS = Modifiers.ROW_MASK | Modifiers.BANK_MASK;

    private final Target target;
    private final OperandRules rules;
    private final ImmediateSyntax immediates;
    private final Map<String, Mnemonic> mnemonics = new HashMap<>();

    InstructionParser(Target target) {
        this.target = target;
        rules = new OperandRules(target);
        immediates = new ImmediateSyntax(target);
    }

    /** Parses the rest of the line. The instruction is legal. */
    Statement parse(Cursor in) {
        TextPosition start = in.place();
        Statement statement = parseUnchecked(in);
        String problem = rules.problem(statement.instruction());
        if (problem != null) {
            throw start.error(problem);
        }
        return statement;
    }

    /** Parses the rest of the line. Any register is taken in any position. */
    Statement parseUnchecked(Cursor in) {
        TextPosition start = in.place();
        OperandParser operands = new OperandParser(target, immediates, in);
        Instruction instruction = half(in, operands);
        if (in.accept("::")) {
            instruction.partner = half(in, operands);
            encodePair(instruction, instruction.partner, operands.namesMask());
        }
        in.expectEnd();
        return operands.statement(instruction, start);
    }

    /** A pair takes three words only if it names a lane mask, or if two will not do. */
    private void encodePair(Instruction x, Instruction y, boolean namesMask) {
        if (x.encoding.isDual() && y.encoding.isDual() && target.has(Feature.VOPD3)) {
            x.encoding = Encoding.DUAL;
            y.encoding = Encoding.DUAL;
            if ((namesMask || !rules.isLegal(x)) && !x.hasLiteral() && !y.hasLiteral()) {
                x.encoding = Encoding.WIDE_DUAL;
                y.encoding = Encoding.WIDE_DUAL;
            }
        }
    }

    private Instruction half(Cursor in, OperandParser operands) {
        TextPosition start = in.place();
        Mnemonic mnemonic = mnemonics.computeIfAbsent(in.word(), word -> Mnemonic.of(target, word, start));
        Opcode opcode = mnemonic.opcode();
        Instruction instruction = new Instruction(opcode);
        operands.parse(instruction, OperandOrder.of(target, opcode, listsResult(opcode, in)));
        List<Encoding> encodings = family(mnemonic.encodings(), instruction, in);
        instruction.encoding = encodings.getLast();
        boolean wantsWide = suffixes(instruction, in);
        implyOperands(instruction);
        if (encodings.size() > 1 && !wantsWide && rules.fits(instruction, encodings.getFirst())) {
            instruction.encoding = encodings.getFirst();
        }
        if (instruction.isLiteralWide
                && instruction.encoding.isWide()
                && opcode.source(0).type() != SlotType.F64
                && ConstantSyntax.fitsWord(instruction.literalValue(SlotType.B64))) {
            // These encodings have room for one word only.
            instruction.isLiteralWide = false;
            instruction.literalHigh = 0;
        }
        return instruction;
    }

    /** The operand count tells whether a flat atomic returns, and whether a buffer load goes to LDS. */
    private boolean listsResult(Opcode opcode, Cursor in) {
        boolean optional = opcode.has(Trait.LDS_OPTION)
                || (opcode.has(Trait.ATOMIC) && opcode.format().isFlatFamily());
        if (optional && opcode.format() == Format.FLAT) {
            return in.remainingOperands() >= (endsWithScalar(in) ? 4 : 3);
        }
        return !optional || in.remainingOperands() >= OperandOrder.of(target, opcode, true).length;
    }

    private boolean endsWithScalar(Cursor in) {
        int mark = in.mark();
        int last;
        do {
            last = RegisterSyntax.parse(target, in);
        } while (last != Operand.NONE && in.accept(','));
        in.reset(mark);
        return Operand.isSgpr(last);
    }

    /** Narrows the encodings to those of one kind, plain, DPP16, DPP8 or SDWA, by looking ahead at the suffixes. */
    private static List<Encoding> family(List<Encoding> encodings, Instruction instruction, Cursor in) {
        if ((encodings.size() == 1 && !encodings.getFirst().isDpp())
                || encodings.getFirst().isDual()) {
            return encodings;
        }
        TextPosition start = in.place();
        int mark = in.mark();
        Encoding kind = Modifiers.has(instruction.modifiers, Modifiers.SEXT) ? Encoding.SDWA : Encoding.E32;
        while (!in.atEnd()) {
            String word = in.word();
            if (word.isEmpty()) {
                in.accept(in.peek());
            }
            kind = switch (word) {
                case "dpp8" -> Encoding.DPP8;
                case "dst_sel", "dst_unused", "src0_sel", "src1_sel" -> Encoding.SDWA;
                default -> DppSuffix.isControl(word) ? Encoding.DPP16 : kind;
            };
        }
        in.reset(mark);
        Encoding wide = kind == Encoding.E32
                ? Encoding.E64
                : kind == Encoding.DPP16 ? Encoding.E64_DPP16 : kind == Encoding.DPP8 ? Encoding.E64_DPP8 : kind;
        List<Encoding> family = new ArrayList<>(encodings);
        family.retainAll(List.of(kind, wide));
        if (family.isEmpty()) {
            throw start.error(
                    kind == Encoding.E32 ? "expected a DPP control" : "the instruction does not have this encoding");
        }
        return family;
    }

    /** Parses the suffixes, and says whether one of them was op_sel, which asks for a 64-bit encoding. */
    private boolean suffixes(Instruction instruction, Cursor in) {
        instruction.modifiers |= defaults(instruction);
        boolean hasSelects = false;
        while (!in.atEnd() && !in.startsWith("::")) {
            boolean afterComma = in.accept(',');
            if (afterComma && in.atEnd()) {
                break;
            }
            TextPosition start = in.place();
            hasSelects |= in.startsWith("op_sel");
            if (!suffix(instruction, in)) {
                String word = in.peekWord();
                if (afterComma || word.isEmpty()) {
                    throw start.error(afterComma ? "there are too many operands" : "expected a modifier");
                }
                throw start.error("'" + word + "' is not a modifier of this instruction");
            }
        }
        return hasSelects;
    }

    private boolean suffix(Instruction instruction, Cursor in) {
        for (Suffix suffix : Suffixes.of(target, rules, instruction.opcode, instruction.encoding)) {
            if (suffix.parse(in, instruction)) {
                return true;
            }
        }
        return false;
    }

    /** The fields that are not zero when the text leaves them out. */
    private long defaults(Instruction instruction) {
        if (instruction.encoding == Encoding.SDWA) {
            long selects = Modifiers.of(Modifiers.DST_SEL, Modifiers.SELECT_DWORD)
                    | Modifiers.of(Modifiers.DST_UNUSED, 2)
                    | Modifiers.of(Modifiers.SRC0_SEL, Modifiers.SELECT_DWORD)
                    | Modifiers.of(Modifiers.SRC1_SEL, Modifiers.SELECT_DWORD);
            return selects & rules.encodableModifiers(instruction.opcode, Encoding.SDWA);
        }
        if (instruction.opcode.format() == Format.MTBUF) {
            return Modifiers.of(Modifiers.BUFFER_FORMAT, BufferFormatSuffix.DEFAULT);
        }
        return instruction.encoding.isDpp16() ? WHOLE_ROWS : 0;
    }

    /** Fills in the operands that the text names only once. */
    private void implyOperands(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        Format format = opcode.format();
        if (opcode.tiedSource() >= 0) {
            instruction.sources[opcode.tiedSource()] = instruction.defs[0];
        }
        instruction.implyUpdatedDefs();
        if (opcode.has(Trait.ATOMIC)
                && format != Format.DS
                && !format.isFlatFamily()
                && MemoryShapes.hasResult(opcode, instruction.modifiers)) {
            int data = instruction.sources[MemoryShapes.dataSource(format)];
            instruction.defs[0] =
                    Operand.part(data, 0, MemoryShapes.resultWidth(target, opcode, instruction.modifiers));
        }
    }
}
