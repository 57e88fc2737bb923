package wavesmith.compiler.machine.model;

import wavesmith.isa.Format;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.SlotType;
import wavesmith.isa.Trait;

/** The part of a compute unit that an instruction occupies, as far as its timing goes. */
public enum Pipe {
    SALU,
    VALU,
    /** 32-bit integer multiplication. */
    MULTIPLY,
    TRANS,
    DOUBLE,
    MATRIX,
    SCALAR_MEMORY,
    LDS,
    VECTOR_MEMORY;

    public static Pipe of(Opcode opcode) {
        Format format = opcode.format();
        if (!format.isVectorAlu()) {
            return format.isScalarAlu()
                    ? SALU
                    : format == Format.SMEM ? SCALAR_MEMORY : format == Format.DS ? LDS : VECTOR_MEMORY;
        }
        if (opcode.has(Trait.MATRIX)) {
            return MATRIX;
        }
        if (opcode.has(Trait.TRANS)) {
            return TRANS;
        }
        return switch (opcode.id()) {
            case Opcodes.V_MUL_LO_U32,
                    Opcodes.V_MUL_HI_U32,
                    Opcodes.V_MUL_HI_I32,
                    Opcodes.V_MAD_U64_U32,
                    Opcodes.V_MAD_I64_I32 -> MULTIPLY;
            default -> opcode.sourceCount() > 0 && opcode.source(0).type() == SlotType.F64 ? DOUBLE : VALU;
        };
    }
}
