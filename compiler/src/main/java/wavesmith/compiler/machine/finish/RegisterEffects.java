package wavesmith.compiler.machine.finish;

import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.Marks;
import wavesmith.isa.Format;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/** What a physical instruction reads and writes, its implicit operands included. */
final class RegisterEffects {
    static final int EXEC = Operand.sgpr(Operand.EXEC_LO, 2);
    static final int VCC = Operand.sgpr(Operand.VCC_LO, 2);
    static final int M0 = Operand.sgpr(Operand.M0, 1);

    /** No operand has this {@link #slot}, or one of the eight before. */
    static final int SPARE_SLOT = 220;

    private static final int FIRST_VGPR_SLOT = 256;
    private static final int FIRST_AGPR_SLOT = FIRST_VGPR_SLOT + Target.MOST_AGPRS;

    /** By operand kind. Constants have the slots between the SGPRs and the VGPRs. */
    private static final int[] FIRST_SLOTS = {SPARE_SLOT + 1, 0, FIRST_VGPR_SLOT, FIRST_AGPR_SLOT, 0, 0, 0, 0};

    private RegisterEffects() {}

    /** The size of an array that is indexed by the {@link #slot}s of a function's operands. */
    static int slots(CodeFunction function) {
        int agprs = function.registers(Operand.AGPR);
        return agprs > 0 ? FIRST_AGPR_SLOT + agprs : FIRST_VGPR_SLOT + function.registers(Operand.VGPR);
    }

    /**
     * A dense number for the first register of an operand. That of an SGPR is its own number. Other operands get slots
     * that nothing writes, so that a reader need not ask whether a source is a register.
     */
    static int slot(int operand) {
        return FIRST_SLOTS[Operand.kind(operand)] + Operand.number(operand);
    }

    /** A rough set of an operand's registers, in which many share a bit. Operands whose sets are disjoint do not overlap. */
    static long footprint(int operand) {
        return footprint(slot(operand), Operand.width(operand));
    }

    /** VGPRs start half-way round, away from the SGPRs that are used most. */
    static long footprint(int firstSlot, int slots) {
        return Long.rotateLeft((1L << slots) - 1, firstSlot + ((firstSlot & FIRST_VGPR_SLOT) >> 3));
    }

    /** The union of the footprints of all named operands. */
    static long footprint(Instruction instruction) {
        long footprint = instruction.partner == null ? 0 : footprint(instruction.partner);
        for (int def : instruction.defs) {
            footprint |= footprint(def);
        }
        for (int source : instruction.sources) {
            footprint |= footprint(source);
        }
        return footprint;
    }

    /** The highest of the entries for an operand's slots. */
    static int highest(int[] bySlot, int operand) {
        int first = slot(operand);
        int highest = bySlot[first];
        for (int i = width(operand) - 1; i > 0; i--) {
            highest = Math.max(highest, bySlot[first + i]);
        }
        return highest;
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

    /** Whether this changes no scalar state, and has no effect or dependency that its operands and EXEC do not show. */
    static boolean isPlainValu(Instruction instruction) {
        return instruction.opcode.isPlainVectorAlu() && instruction.marks == 0;
    }

    /** Whether this is a VALU instruction that fills a VGPR from other lanes. */
    static boolean crossesLanes(Instruction instruction) {
        return (instruction.encoding.isDpp() || (isValu(instruction) && instruction.opcode.has(Trait.CROSS_LANE)))
                && instruction.defs.length > 0
                && Operand.isVgpr(instruction.defs[0]);
    }

    /** Scalar arithmetic, without the program control instructions. */
    static boolean isSalu(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        return opcode.isScalarAlu() && opcode.format() != Format.SOPP && !opcode.has(Trait.WAIT);
    }

    static boolean isVectorMemoryOrLds(Instruction instruction) {
        Format format = instruction.opcode.format();
        return format == Format.DS || format.isVectorMemory();
    }

    static boolean mayReachLds(Instruction instruction) {
        return instruction.opcode.format() == Format.DS || isGeneric(instruction);
    }

    /** Whether only its address tells if an access goes to LDS or to memory. */
    static boolean isGeneric(Instruction instruction) {
        return instruction.opcode.format() == Format.FLAT && !Marks.has(instruction, Marks.NEVER_LDS);
    }

    /** Whether an image instruction takes the sampler's path, as the load of a multisampled image does too. */
    static boolean isSample(Opcode opcode) {
        return opcode.has(Trait.SAMPLER) || opcode.id() == Opcodes.IMAGE_MSAA_LOAD;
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
