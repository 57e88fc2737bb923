package wavesmith.isa.text;

import org.jspecify.annotations.Nullable;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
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

/**
 * Prints instructions as LLVM 22's disassembler does. Where LLVM's text would lose bits, such as those of a literal that
 * has an inline twin, this prints a spelling that keeps them.
 */
public final class Printer {
    private final Target target;
    private final OperandRules rules;
    private final ImmediateSyntax immediates;

    public Printer(Target target) {
        this.target = target;
        rules = new OperandRules(target);
        immediates = new ImmediateSyntax(target);
    }

    public String print(Instruction instruction) {
        StringBuilder out = new StringBuilder();
        print(instruction, out, null);
        return out.toString();
    }

    /** Appends an instruction. A symbol, if given, stands in place of its branch distance or its literal. */
    public void print(Instruction instruction, StringBuilder out, @Nullable String symbol) {
        mnemonic(instruction, out);
        Opcode opcode = instruction.opcode;
        boolean hasResult = instruction.defs.length > 0 && instruction.defs[0] != Operand.NONE;
        String separator = " ";
        for (int entry : OperandOrder.of(target, opcode, hasResult)) {
            if (!isLeftOut(instruction, entry)) {
                operand(instruction, entry, out.append(separator), symbol);
                separator = ", ";
            }
        }
        for (Suffix suffix : Suffixes.of(target, rules, opcode, instruction.encoding)) {
            suffix.print(instruction, out);
        }
        if (instruction.partner != null) {
            print(instruction.partner, out.append(" :: "), symbol);
        }
    }

    private static boolean isLeftOut(Instruction instruction, int entry) {
        if (entry == OperandOrder.IMMEDIATE) {
            return instruction.opcode.immediate() == Immediate.OPTIONAL && instruction.offset == 0;
        }
        if (OperandOrder.isLeftOutIfNone(instruction.opcode, entry)) {
            return instruction.sources[entry] == Operand.NONE;
        }
        return instruction.encoding == Encoding.DUAL
                && entry >= 0
                && instruction.opcode.source(entry).isLaneMask();
    }

    private void mnemonic(Instruction instruction, StringBuilder out) {
        Opcode opcode = instruction.opcode;
        String name = opcode.mnemonic(target);
        boolean hasBoth =
                opcode.sourceCount() > 0 && target.has(opcode, Encoding.E32) && target.has(opcode, Encoding.E64);
        out.append(
                switch (instruction.encoding) {
                    case FIXED -> name;
                    case E32 -> hasBoth ? name + "_e32" : name;
                    case E64 -> target.has(opcode, Encoding.E32) ? name + "_e64" : name;
                    case DPP16, DPP8 -> opcode.format() == Format.VOPC ? name : name + "_dpp";
                    case E64_DPP16, E64_DPP8 -> name + "_e64_dpp";
                    case SDWA ->
                        opcode.format() == Format.VOPC && target.has(Feature.BASIC_SDWA) ? name : name + "_sdwa";
                    case DUAL, WIDE_DUAL -> "v_dual" + name.substring(1);
                });
    }

    private void operand(Instruction instruction, int entry, StringBuilder out, @Nullable String symbol) {
        Opcode opcode = instruction.opcode;
        if (entry == OperandOrder.IMMEDIATE) {
            if (symbol != null && opcode.immediate() == Immediate.BRANCH) {
                out.append(symbol);
            } else {
                immediates.print(opcode.immediate(), instruction.offset, out);
            }
        } else if (entry < 0) {
            int index = OperandOrder.defIndex(entry);
            register(instruction, instruction.defs[index], index == 0 ? Modifiers.OP_SEL_DEF : 0, out);
        } else if (opcode.format() == Format.SMEM && entry == 1) {
            scalarOffset(instruction, out);
        } else if (opcode.format() == Format.MIMG && entry == Format.IMAGE_ADDRESS) {
            imageAddresses(instruction.sources, out);
        } else if (opcode.format().isVectorAlu()) {
            modifiedSource(instruction, entry, out, symbol);
        } else {
            source(instruction, entry, out, symbol);
        }
    }

    private void modifiedSource(Instruction instruction, int index, StringBuilder out, @Nullable String symbol) {
        Opcode opcode = instruction.opcode;
        // Packed instructions list their negations after the operands.
        long modifiers = opcode.format() == Format.VOP3P && !opcode.has(Trait.MIX) ? 0 : instruction.modifiers;
        boolean negated = Modifiers.has(modifiers, Modifiers.NEG & Modifiers.neg(index));
        String bar = Modifiers.has(modifiers, Modifiers.ABS & Modifiers.abs(index)) ? "|" : "";
        String call = Modifiers.has(modifiers, Modifiers.SEXT & Modifiers.sext(index))
                ? "sext("
                : negated && bar.isEmpty() && Operand.isConstant(instruction.sources[index]) ? "neg(" : "";
        out.append(negated && call.isEmpty() ? "-" : call).append(bar);
        source(instruction, index, out, symbol);
        out.append(bar).append(call.isEmpty() ? "" : ")");
    }

    private void source(Instruction instruction, int index, StringBuilder out, @Nullable String symbol) {
        int operand = instruction.sources[index];
        Slot slot = instruction.opcode.source(index);
        if (Operand.isInline(operand)) {
            ConstantSyntax.printInline(slot.type(), operand, out);
        } else if (!Operand.isLiteral(operand)) {
            register(instruction, operand, index < 3 ? Modifiers.opSel(index) : 0, out);
        } else if (symbol != null) {
            out.append(symbol);
        } else if (instruction.isLiteralWide) {
            ConstantSyntax.printWideLiteral(slot, instruction.literalValue(slot.type()), out);
        } else if (instruction.literal < 0
                && slot.type() != SlotType.F64
                && slot.type().constantBits() == Long.SIZE
                && target.has(Feature.WIDE_LITERALS)
                && !instruction.encoding.isWide()) {
            out.append("lit(0x")
                    .append(Integer.toHexString(instruction.literal))
                    .append(')');
        } else if (instruction.opcode.format() == Format.SOPK
                && InlineConstants.find(slot.type(), instruction.literal) != Operand.NONE) {
            // s_setreg_imm32_b32 has only the literal, so the spelling of the inline twin is free.
            ConstantSyntax.printInline(slot.type(), InlineConstants.find(slot.type(), instruction.literal), out);
        } else {
            boolean isModified = Modifiers.has(instruction.modifiers, Modifiers.neg(index) | Modifiers.abs(index));
            ConstantSyntax.printLiteral(slot, instruction.literal, isModified, out);
        }
    }

    private void register(Instruction instruction, int operand, long select, StringBuilder out) {
        if (Operand.isVgpr(operand) && Modifiers.has(instruction.opcode.halves(), select) && namesHalves(instruction)) {
            RegisterSyntax.printVgpr(operand, Modifiers.has(instruction.modifiers, select) ? ".h" : ".l", out);
        } else {
            RegisterSyntax.print(target, operand, out);
        }
    }

    /** For gfx12, LLVM 22 reads .l and .h only with +real-true16, so they are left out where op_sel or nothing will do. */
    private boolean namesHalves(Instruction instruction) {
        int id = instruction.opcode.id();
        if (!target.has(Feature.TOOLS_HIDE_HALVES) || id == Opcodes.V_MOV_B16 || id == Opcodes.V_SWAP_B16) {
            return target.has(Feature.TRUE16);
        }
        return Modifiers.has(instruction.modifiers, Modifiers.OP_SEL)
                && !(instruction.encoding.isWide() && instruction.opcode.has(Trait.OP_SEL, target));
    }

    private void scalarOffset(Instruction instruction, StringBuilder out) {
        int register = instruction.sources[1];
        int offset = instruction.offset / target.scalarOffsetUnit();
        boolean omitsZero = target.has(Feature.NULL_REGISTER) && !target.has(Feature.LONG_MEMORY_ENCODINGS);
        if (register == Operand.NONE && offset == 0 && omitsZero) {
            out.append("null");
            return;
        }
        if (register != Operand.NONE) {
            RegisterSyntax.print(target, register, out);
            if (offset == 0 && (omitsZero || target.has(Feature.ONE_SCALAR_OFFSET))) {
                return;
            }
            out.append(" offset:");
        }
        out.append(offset < 0 ? "-0x" : "0x").append(Integer.toHexString(Math.abs(offset)));
    }

    private void imageAddresses(int[] sources, StringBuilder out) {
        boolean several = sources.length > Format.IMAGE_ADDRESS + 1;
        for (int i = Format.IMAGE_ADDRESS; i < sources.length; i++) {
            RegisterSyntax.print(target, sources[i], out.append(i > Format.IMAGE_ADDRESS ? ", " : several ? "[" : ""));
        }
        out.append(several ? "]" : "");
    }
}
