package wavesmith.compiler.finish;

import wavesmith.compiler.code.Marks;
import wavesmith.isa.Format;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/** What a physical instruction reads and writes, its implicit operands included. */
final class Effects {
    /** The size of an array that is indexed by {@link #slot}. */
    static final int SLOTS = Operand.SGPR_NUMBERS + 512;

    static final int EXEC = Operand.sgpr(Operand.EXEC_LO, 2);
    static final int VCC = Operand.sgpr(Operand.VCC_LO, 2);
    static final int M0 = Operand.sgpr(Operand.M0, 1);

    private Effects() {}

    /** A dense number for the first register of an operand. That of an SGPR is its own number. */
    static int slot(int register) {
        int kind = Operand.kind(register);
        return Operand.number(register)
                + (kind == Operand.SGPR ? 0 : Operand.SGPR_NUMBERS + (kind - Operand.VGPR) * 256);
    }

    /** The registers that an operand really touches: none for constants and for the null register. */
    static int width(int operand) {
        return Operand.isNull(operand) ? 0 : Operand.width(operand);
    }

    static boolean isVectorRegister(int operand) {
        return Operand.isVgpr(operand) || Operand.isAgpr(operand);
    }

    static boolean isValu(Instruction instruction) {
        return instruction.opcode.isVectorAlu();
    }

    /** Scalar arithmetic, without the program control instructions. */
    static boolean isSalu(Instruction instruction) {
        Format format = instruction.opcode.format();
        return format.isScalarAlu() && format != Format.SOPP && !instruction.opcode.has(Trait.WAIT);
    }

    static boolean isVectorMemoryOrLds(Instruction instruction) {
        Format format = instruction.opcode.format();
        return format == Format.DS || format.isVectorMemory();
    }

    static boolean loadsIntoLds(Instruction instruction) {
        return instruction.opcode.has(Trait.TO_LDS)
                || (instruction.opcode.has(Trait.LDS_OPTION) && Modifiers.has(instruction.modifiers, Modifiers.LDS));
    }

    /** Whether more happens than the operands and traits tell, so that nothing may be assumed or moved across it. */
    static boolean isOpaque(Instruction instruction) {
        return instruction.opcode.has(Trait.SIDE_EFFECT) || mayReadAnyRegister(instruction);
    }

    /** Calls, returns, inline assembly, and the moves that M0 indexes. */
    static boolean mayReadAnyRegister(Instruction instruction) {
        return instruction.opcode.has(Trait.JUMP)
                || Marks.has(instruction, Marks.INLINE_ASSEMBLY)
                || isIndexedByM0(instruction);
    }

    static boolean isIndexedByM0(Instruction instruction) {
        return instruction.opcode.has(Trait.READS_M0) && (isValu(instruction) || isSalu(instruction));
    }

    static boolean readsExec(Instruction instruction) {
        return instruction.opcode.has(Trait.READS_EXEC) || isValu(instruction) || isVectorMemoryOrLds(instruction);
    }

    static boolean readsM0(Instruction instruction) {
        return instruction.opcode.has(Trait.READS_M0)
                || loadsIntoLds(instruction)
                || (instruction.opcode.format() == Format.DS && Modifiers.has(instruction.modifiers, Modifiers.GDS));
    }

    static boolean reads(Instruction instruction, int register) {
        if (overlapsAny(instruction.sources, register)) {
            return true;
        }
        if (Operand.isSgpr(register)
                && ((Operand.overlap(register, EXEC) && readsExec(instruction))
                        || (Operand.overlap(register, VCC) && instruction.opcode.has(Trait.READS_VCC))
                        || (register == M0 && readsM0(instruction)))) {
            return true;
        }
        return instruction.partner != null && reads(instruction.partner, register);
    }

    static boolean writes(Instruction instruction, int register) {
        return overlapsAny(instruction.defs, register)
                || (instruction.opcode.has(Trait.WRITES_EXEC) && Operand.overlap(register, EXEC))
                || (instruction.partner != null && writes(instruction.partner, register));
    }

    static boolean changesSourceOf(Instruction writer, Instruction reader) {
        for (int source : reader.sources) {
            if (Operand.isRegister(source) && writes(writer, source)) {
                return true;
            }
        }
        return false;
    }

    static boolean overlapsAny(int[] operands, int register) {
        for (int operand : operands) {
            if (Operand.isRegister(operand) && Operand.overlap(operand, register)) {
                return true;
            }
        }
        return false;
    }
}
