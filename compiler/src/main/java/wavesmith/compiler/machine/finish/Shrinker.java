package wavesmith.compiler.machine.finish;

import static wavesmith.isa.Opcodes.*;

import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.InlineConstants;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.OperandRules;
import wavesmith.isa.SlotType;
import wavesmith.isa.Target;

/** Gives each instruction its shortest encoding, which for VALU instructions is also the one that can pair. */
public final class Shrinker {
    private static final int NONE = -1;

    private final Target target;
    private final OperandRules rules;

    private Shrinker(Target target) {
        this.target = target;
        this.rules = new OperandRules(target);
    }

    public static void run(CodeFunction function) {
        Shrinker shrinker = new Shrinker(function.target());
        for (CodeBlock block : function.layout()) {
            for (int i = 0; i < block.size(); i++) {
                Instruction instruction = block.get(i);
                Instruction shrunk = instruction.marks == 0 ? shrinker.shrink(instruction) : instruction;
                if (shrunk != instruction) {
                    block.set(i, shrunk);
                }
            }
        }
    }

    /** Whether an instruction uses neither DPP nor SDWA. */
    static boolean isPlain(Instruction instruction) {
        return instruction.encoding != Encoding.SDWA && !instruction.encoding.isDpp();
    }

    /** Exchanges sources 0 and 1 if an opcode allows it. Doing it twice changes nothing. */
    static boolean commute(Instruction instruction, Target target) {
        Opcode swapped = instruction.opcode.swapped();
        if (swapped == null || !target.has(swapped)) {
            return false;
        }
        int first = instruction.sources[0];
        instruction.sources[0] = instruction.sources[1];
        instruction.sources[1] = first;
        instruction.opcode = swapped;
        instruction.modifiers = Modifiers.swapSources(instruction.modifiers, instruction.encoding);
        return true;
    }

    private Instruction shrink(Instruction instruction) {
        if (instruction.encoding == Encoding.E64) {
            return switch (instruction.opcode.id()) {
                case V_FMA_F32 -> multiplyAdd(instruction);
                case V_FMA_F64 -> accumulate(instruction, V_FMAC_F64);
                case V_MAD_F32 -> accumulate(instruction, V_MAC_F32);
                default -> {
                    narrow(instruction);
                    yield instruction;
                }
            };
        }
        if (instruction.encoding == Encoding.E64_DPP16 && rules.fits(instruction, Encoding.DPP16)) {
            return instruction.withEncoding(Encoding.DPP16);
        }
        boolean isShortDpp = instruction.encoding == Encoding.DPP16 || instruction.encoding == Encoding.DPP8;
        if (isShortDpp && target.has(Feature.TRUE16) && !rules.isLegal(instruction)) {
            // It was chosen before the registers were, and reaches the halves of only the first 128.
            return instruction.withEncoding(
                    instruction.encoding == Encoding.DPP16 ? Encoding.E64_DPP16 : Encoding.E64_DPP8);
        }
        boolean scalar = instruction.opcode.isScalarAlu();
        return scalar && instruction.hasLiteral() ? withoutLiteral(instruction) : instruction;
    }

    private boolean narrow(Instruction instruction) {
        if (!rules.exists(instruction.opcode, Encoding.E32)) {
            return false;
        }
        int[] sources = instruction.sources;
        boolean backwards = sources.length > 1 && !Operand.isVgpr(sources[1]);
        if (backwards && !(Operand.isVgpr(sources[0]) && commute(instruction, target))) {
            return false;
        }
        if (rules.canNarrow(instruction)) {
            instruction.encoding = Encoding.E32;
            return true;
        }
        if (backwards) {
            commute(instruction, target);
        }
        return false;
    }

    private Instruction multiplyAdd(Instruction fma) {
        if (accumulate(fma, V_FMAC_F32).encoding == Encoding.E32 || fma.modifiers != 0 || !fma.hasLiteral()) {
            return fma;
        }
        int[] sources = fma.sources;
        boolean addsLiteral = Operand.isLiteral(sources[2]);
        boolean inOrder = addsLiteral ? Operand.isVgpr(sources[1]) : Operand.isLiteral(sources[1]);
        Instruction shorter = Instruction.of(
                        addsLiteral ? V_FMAAK_F32 : V_FMAMK_F32,
                        fma.defs[0],
                        sources[inOrder ? 0 : 1],
                        sources[inOrder ? 1 : 0],
                        sources[2])
                .withLiteral(fma.literal);
        return target.has(shorter.opcode) && rules.isLegal(shorter) ? shorter : fma;
    }

    private Instruction accumulate(Instruction fma, int accumulatingOpcode) {
        Opcode general = fma.opcode;
        if (fma.defs[0] == fma.sources[2] && fma.modifiers == 0) {
            fma.opcode = Opcode.of(accumulatingOpcode);
            if (!narrow(fma)) {
                fma.opcode = general;
            }
        }
        return fma;
    }

    private Instruction withoutLiteral(Instruction instruction) {
        int value = instruction.literal;
        int[] sources = instruction.sources;
        return switch (instruction.opcode.id()) {
            case S_MOV_B32 -> constant(instruction);
            case S_ADD_I32 -> inPlace(instruction, S_ADDK_I32);
            case S_MUL_I32 -> inPlace(instruction, S_MULK_I32);
            default -> {
                boolean signed = value == (short) value;
                boolean unsigned = value == (char) value;
                boolean compare = instruction.opcode.format() == Format.SOPC && Operand.isSgpr(sources[0]);
                int opcode = compare ? immediateCompare(instruction.opcode.id(), signed, unsigned) : NONE;
                yield opcode != NONE && target.has(Opcode.of(opcode))
                        ? Instruction.of(opcode, sources[0]).withOffset(value)
                        : instruction;
            }
        };
    }

    private Instruction constant(Instruction move) {
        if (move.literal == (short) move.literal) {
            return Instruction.of(S_MOVK_I32, move.defs[0]).withOffset(move.literal);
        }
        int reversed = InlineConstants.find(target, SlotType.B32, Integer.reverse(move.literal));
        return reversed == Operand.NONE ? move : Instruction.of(S_BREV_B32, move.defs[0], reversed);
    }

    private static Instruction inPlace(Instruction instruction, int opcode) {
        int def = instruction.defs[0];
        boolean fits = instruction.literal == (short) instruction.literal;
        return fits && (instruction.sources[0] == def || instruction.sources[1] == def)
                ? Instruction.of(opcode, def, def).withOffset(instruction.literal)
                : instruction;
    }

    private static int immediateCompare(int compare, boolean signed, boolean unsigned) {
        return switch (compare) {
            case S_CMP_EQ_I32, S_CMP_EQ_U32 -> signed ? S_CMPK_EQ_I32 : unsigned ? S_CMPK_EQ_U32 : NONE;
            case S_CMP_LG_I32, S_CMP_LG_U32 -> signed ? S_CMPK_LG_I32 : unsigned ? S_CMPK_LG_U32 : NONE;
            case S_CMP_GT_I32 -> signed ? S_CMPK_GT_I32 : NONE;
            case S_CMP_GE_I32 -> signed ? S_CMPK_GE_I32 : NONE;
            case S_CMP_LT_I32 -> signed ? S_CMPK_LT_I32 : NONE;
            case S_CMP_LE_I32 -> signed ? S_CMPK_LE_I32 : NONE;
            case S_CMP_GT_U32 -> unsigned ? S_CMPK_GT_U32 : NONE;
            case S_CMP_GE_U32 -> unsigned ? S_CMPK_GE_U32 : NONE;
            case S_CMP_LT_U32 -> unsigned ? S_CMPK_LT_U32 : NONE;
            case S_CMP_LE_U32 -> unsigned ? S_CMPK_LE_U32 : NONE;
            default -> NONE;
        };
    }
}
