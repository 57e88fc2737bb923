package wavesmith.compiler.machine.finish;

import static wavesmith.isa.Opcodes.*;

import wavesmith.isa.Encoding;
import wavesmith.isa.Format;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/** The classes of instruction that {@link HazardTables} speaks of, as bits of a set. */
final class HazardRole {
    static final int COUNT = 29;

    /** Any VALU instruction except the matrix ones. */
    static final int VALU = 1;

    static final int TRANS = 1 << 1;
    static final int NOT_TRANS = 1 << 2;
    static final int DOT = 1 << 3;
    static final int DPP = 1 << 4;
    /** A VALU instruction that writes an SGPR, VCC or EXEC. */
    static final int SCALAR_RESULT = 1 << 5;
    /** A VALU instruction whose result is shifted into a part of its register, or made of two parts. */
    static final int PARTIAL_RESULT = 1 << 6;
    /** v_readlane, v_readfirstlane and v_writelane. */
    static final int LANE = 1 << 7;

    static final int DIV_FMAS = 1 << 8;
    static final int FMA64 = 1 << 9;
    /** A matrix instruction on elements of 16 bits or fewer, or on xf32. */
    static final int XDL = 1 << 10;

    static final int SGEMM = 1 << 11;
    static final int DGEMM_4X4 = 1 << 12;
    static final int DGEMM_16X16 = 1 << 13;
    static final int VMEM = 1 << 14;
    static final int LDS = 1 << 15;
    /** A store or atomic with more than 64 bits of data, which it reads late. */
    static final int WIDE_STORE = 1 << 16;

    static final int WRITES_M0 = 1 << 17;
    static final int READS_M0 = 1 << 18;
    static final int SETREG = 1 << 19;
    static final int GETREG = 1 << 20;
    /** A VALU instruction with vccz or execz as a source. */
    static final int READS_ZERO_FLAG = 1 << 21;

    static final int ACCUMULATOR_READ = 1 << 22;
    static final int ACCUMULATOR_WRITE = 1 << 23;
    static final int SWAPS_LANES = 1 << 24;
    /** A buffer store that would be a {@link #WIDE_STORE}, if it did not have its offset in an SGPR. */
    static final int WIDE_STORE_AT_SGPR = 1 << 25;

    static final int SALU = 1 << 26;
    static final int SCALAR_LOAD = 1 << 27;
    static final int SCALAR_BUFFER_LOAD = 1 << 28;

    static final int DGEMM = DGEMM_4X4 | DGEMM_16X16;
    static final int MFMA = XDL | SGEMM | DGEMM;
    static final int MEMORY = VMEM | LDS;

    private HazardRole() {}

    static int of(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        Format format = opcode.format();
        int m0 = RegisterEffects.readsM0(instruction) ? READS_M0 : 0;
        if (format.isVectorAlu()) {
            return m0 | (opcode.has(Trait.MATRIX) ? ofMatrix(opcode) : ofValu(instruction));
        }
        if (format.isVectorMemory()) {
            if (Operand.width(storedData(instruction)) <= 2) {
                return m0 | VMEM;
            }
            boolean isAtSgpr = format.isBuffer() && Operand.isSgpr(instruction.sources[2]);
            return m0 | VMEM | (isAtSgpr ? WIDE_STORE_AT_SGPR : WIDE_STORE);
        }
        if (format == Format.SMEM && instruction.sources.length > 0) {
            return SCALAR_LOAD | (Operand.width(instruction.sources[0]) == 4 ? SCALAR_BUFFER_LOAD : 0);
        }
        return switch (opcode.id()) {
            case S_SETREG_B32, S_SETREG_IMM32_B32 -> SETREG;
            case S_GETREG_B32 -> GETREG | SALU;
            default ->
                m0
                        | (RegisterEffects.isSalu(instruction) ? SALU : 0)
                        | (format == Format.DS
                                ? LDS
                                : RegisterEffects.writes(instruction, RegisterEffects.M0) ? WRITES_M0 : 0);
        };
    }

    /** The data of a vector memory instruction; none for an image, whose resource takes longer to read than its data. */
    static int storedData(Instruction instruction) {
        Format format = instruction.opcode.format();
        if (!instruction.opcode.has(Trait.STORE)
                || format == Format.MIMG
                || RegisterEffects.loadsIntoLds(instruction)) {
            return Operand.NONE;
        }
        return instruction.sources[format.isFlatFamily() ? 2 : 3];
    }

    private static int ofMatrix(Opcode opcode) {
        return switch (opcode.source(0).type()) {
            case F64 -> opcode.def(0).dwords() == 2 ? DGEMM_4X4 : DGEMM_16X16;
            default -> isSinglePrecision(opcode) ? SGEMM : XDL;
        };
    }

    private static boolean isSinglePrecision(Opcode opcode) {
        return opcode.name().endsWith("_f32") && opcode.source(0).dwords() == 1;
    }

    private static int ofValu(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        int roles = VALU | (opcode.has(Trait.TRANS) ? TRANS : NOT_TRANS);
        roles |= opcode.has(Trait.DOT) ? DOT : 0;
        roles |= instruction.encoding.isDpp() ? DPP : 0;
        roles |= opcode.has(Trait.WRITES_EXEC) ? SCALAR_RESULT : 0;
        roles |= shiftsResult(instruction) || isPacked(instruction) ? PARTIAL_RESULT : 0;
        for (int def : instruction.defs) {
            roles |= Operand.isSgpr(def) ? SCALAR_RESULT : 0;
        }
        for (int source : instruction.sources) {
            boolean flag = source == Operand.special(Operand.VCCZ) || source == Operand.special(Operand.EXECZ);
            roles |= flag ? READS_ZERO_FLAG : 0;
        }
        return roles
                | switch (opcode.id()) {
                    case V_READLANE_B32, V_READFIRSTLANE_B32, V_WRITELANE_B32 -> LANE;
                    case V_DIV_FMAS_F32, V_DIV_FMAS_F64 -> DIV_FMAS;
                    case V_FMA_F64, V_FMAC_F64 -> FMA64;
                    case V_FMA_MIXHI_F16 -> PARTIAL_RESULT;
                    case V_ACCVGPR_READ_B32 -> ACCUMULATOR_READ;
                    case V_ACCVGPR_WRITE_B32 -> ACCUMULATOR_WRITE;
                    case V_PERMLANE16_SWAP_B32, V_PERMLANE32_SWAP_B32 -> SWAPS_LANES;
                    default -> 0;
                };
    }

    /** The manuals are of two minds on whether these count, and LLVM waits after nearly all of them. */
    private static boolean isPacked(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        return opcode.has(Trait.MIX)
                ? Modifiers.has(instruction.modifiers, Modifiers.opSelHi(0))
                : opcode.has(Trait.PACKED) && !opcode.has(Trait.DOT);
    }

    private static boolean shiftsResult(Instruction instruction) {
        if (instruction.encoding == Encoding.SDWA) {
            return instruction.opcode.format() != Format.VOPC
                    && Modifiers.get(instruction.modifiers, Modifiers.DST_SEL) != Modifiers.SELECT_DWORD;
        }
        // The conversions to narrow floats keep the rest of their register, and choose their part in several ways.
        Opcode opcode = instruction.opcode;
        return Modifiers.has(instruction.modifiers, Modifiers.OP_SEL_DEF)
                || (opcode.tiedSource() >= 0 && opcode.name().startsWith("v_cvt"));
    }
}
