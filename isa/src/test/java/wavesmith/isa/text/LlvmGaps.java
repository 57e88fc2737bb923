package wavesmith.isa.text;

import java.util.stream.IntStream;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Immediate;
import wavesmith.isa.InlineConstants;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.OperandRules;
import wavesmith.isa.Slot;
import wavesmith.isa.SlotType;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/** The encodable instructions for which LLVM 22's assembler has no text, so that it cannot be their witness. */
final class LlvmGaps {
    private LlvmGaps() {}

    static boolean covers(Target target, Instruction instruction) {
        Opcode opcode = instruction.opcode;
        for (int i = 0; i < instruction.sources.length; i++) {
            if (Operand.isConstant(instruction.sources[i]) && coversConstant(instruction, i)) {
                return true;
            }
        }
        if (target.has(Feature.WIDE_LITERALS) && coversNewest(target, instruction)) {
            return true;
        }
        if (instruction.partner != null && shareASource(instruction, instruction.partner)) {
            return true;
        }
        if (opcode.defCount() > 0 && Operand.width(instruction.defs[0]) == 3 && Operand.isSgpr(instruction.defs[0])) {
            return Operand.number(instruction.defs[0]) >= Operand.TTMP0;
        }
        if (opcode.name().startsWith("v_cvt_pk_f32") && target.generation() == Generation.GFX12) {
            // With +real-true16, which the other instructions need, it wants half a register here.
            return !Operand.isSgpr(instruction.sources[0]) || instruction.modifiers != 0;
        }
        if (instruction.encoding == Encoding.SDWA
                && opcode.sourceCount() == 3
                && (instruction.sources[0] == target.vcc() || instruction.sources[1] == target.vcc())) {
            // It counts the implied VCC again.
            return true;
        }
        if (opcode.has(Trait.MIX)
                && instruction.encoding.isDpp16()
                && Modifiers.get(instruction.modifiers, Modifiers.DPP_CONTROL) == 0xff) {
            // Its disassembler takes this control for the code of a literal, and reads one word too many.
            return true;
        }

        if (opcode.name().startsWith("v_dot4_f32") && instruction.encoding.isDpp()) {
            return !Operand.isVgpr(instruction.sources[2]);
        }
        if (opcode.has(Trait.ATOMIC)
                && Modifiers.get(instruction.modifiers, Modifiers.SCOPE) == 3
                && Modifiers.get(instruction.modifiers, Modifiers.TEMPORAL_HINT) == 3) {
            // It takes this hint for a load's bypass.
            return true;
        }
        if (opcode.immediate() == Immediate.MESSAGE && !target.generation().atLeast(Generation.GFX11)) {
            // Here it is our text that has no names: for the messages of geometry shaders and of the system.
            int message = instruction.offset & 15;
            return message == 2 || message == 3 || message == 15;
        }
        if (opcode.has(Trait.GATHER)
                && Modifiers.has(instruction.modifiers, Modifiers.D16)
                && Modifiers.has(instruction.modifiers, Modifiers.TFE)) {
            return true;
        }
        if (opcode.format() == Format.MIMG) {
            // A multisampled image has neither mip levels nor a sampler, and LLVM lacks the address sizes for them.
            return Modifiers.get(instruction.modifiers, Modifiers.DIM) >= 6
                    && (opcode.has(Trait.SAMPLER) || opcode.has(Trait.LEVEL));
        }
        // Its floating-point atomics that return into AGPRs are missing or lose sc1.
        return opcode.has(Trait.ATOMIC)
                && opcode.format().isFlatFamily()
                && Operand.isAgpr(instruction.defs[0])
                && opcode.name().matches(".*f\\d\\d");
    }

    /** The gaps of gfx125x. */
    private static boolean coversNewest(Target target, Instruction instruction) {
        Opcode opcode = instruction.opcode;
        if (instruction.partner != null && instruction.encoding == Encoding.WIDE_DUAL) {
            // No text asks for three words where two will do.
            Instruction shorter = instruction.copy().withEncoding(Encoding.DUAL);
            shorter.partner = instruction.partner.copy().withEncoding(Encoding.DUAL);
            if (new OperandRules(target).isLegal(shorter)) {
                return true;
            }
        }
        long unknown = 0;
        if (opcode.has(Trait.TRANS) && opcode.name().endsWith("_bf16")) {
            // It takes their halves only as parts of a register's name.
            unknown = Modifiers.CLAMP | Modifiers.OMOD | Modifiers.OP_SEL;
        } else if (opcode.id() == Opcodes.V_WMMA_F32_16X16X4_F32) {
            unknown = Modifiers.negHi(0) | Modifiers.negHi(1);
        } else if (opcode.name().matches("v_cvt_pk_(fp|bf)8_f16") && Operand.isInline(instruction.sources[0])) {
            unknown = Modifiers.neg(0) | Modifiers.abs(0);
        } else if (instruction.encoding == Encoding.WIDE_DUAL && Operand.isInline(instruction.sources[0])) {
            // It folds the sign into the constant if two words then do.
            unknown = Modifiers.neg(0);
        }
        return Modifiers.has(instruction.modifiers, unknown)
                || IntStream.range(0, instruction.sources.length).anyMatch(i -> coversWideSource(instruction, i))
                || (instruction.partner != null && coversNewest(target, instruction.partner));
    }

    /** Its lit() always takes two words here, and its disassembler knows the upper half of the scratch base only as 32 bits. */
    private static boolean coversWideSource(Instruction instruction, int index) {
        Slot slot = instruction.opcode.source(index);
        int operand = instruction.sources[index];
        if (slot.dwords() > 1 && Operand.isLiteral(operand) && !instruction.isLiteralWide) {
            return instruction.literal < 0 ? slot.type() != SlotType.F64 : instruction.literal <= 64;
        }
        return slot.dwords() > 1 && operand == Operand.special(Operand.FLAT_SCRATCH_BASE_HI);
    }

    /** Hardware lets both halves of a pair read one VGPR, but LLVM sees only the common bank. */
    private static boolean shareASource(Instruction x, Instruction y) {
        return IntStream.range(0, Math.min(x.sources.length, y.sources.length))
                .anyMatch(i -> Operand.isVgpr(x.sources[i]) && x.sources[i] == y.sources[i]);
    }

    private static boolean coversConstant(Instruction instruction, int index) {
        SlotType type = instruction.opcode.source(index).type();
        int operand = instruction.sources[index];
        if (Operand.isInline(operand)) {
            // Real numbers in integer operands, and extended constants in v_ldexp_f16.
            boolean isReal = Operand.number(operand) >= InlineConstants.FIRST_FLOAT;
            Opcode opcode = instruction.opcode;
            return (isReal
                            && (type == SlotType.B16
                                    || (opcode.has(Trait.MATRIX) && !opcode.isMfma())
                                    || opcode.id() == Opcodes.V_PK_FMAC_F16))
                    || (instruction.encoding == Encoding.SDWA && index == 1 && opcode.id() == Opcodes.V_LDEXP_F16);
        }
        // It drops lit() between bars, has no text for a modified NaN, and none for a 16-bit literal with other high
        // bits.
        long value = InlineConstants.literalValue(type, instruction.literal);
        boolean hasTwin = InlineConstants.find(type, value) != Operand.NONE
                || InlineConstants.find(type, instruction.literal) != Operand.NONE;
        boolean isModified = Modifiers.has(instruction.modifiers, Modifiers.neg(index) | Modifiers.abs(index));
        boolean allB16 = IntStream.range(0, instruction.sources.length)
                .allMatch(i -> instruction.opcode.source(i).type() == SlotType.B16);
        return (type.isHalf() && instruction.literal < 0 && !allB16)
                || (hasTwin && type.name().startsWith("PACKED"))
                || (isModified
                        && (hasTwin || (type == SlotType.F64 && !Double.isFinite(Double.longBitsToDouble(value)))))
                || (type.isHalf()
                        && !ConstantSyntax.fits(
                                type,
                                type.isFloat() ? Integer.toUnsignedLong(instruction.literal) : instruction.literal));
    }
}
