package wavesmith.compiler.machine.select;

import static wavesmith.isa.Opcodes.S_AND_B32;
import static wavesmith.isa.Opcodes.S_AND_B64;
import static wavesmith.isa.Opcodes.S_AND_NOT1_B32;
import static wavesmith.isa.Opcodes.S_AND_NOT1_B64;
import static wavesmith.isa.Opcodes.S_CSELECT_B32;
import static wavesmith.isa.Opcodes.S_CSELECT_B64;
import static wavesmith.isa.Opcodes.S_MOV_B32;
import static wavesmith.isa.Opcodes.S_MOV_B64;
import static wavesmith.isa.Opcodes.S_OR_B32;
import static wavesmith.isa.Opcodes.S_OR_B64;
import static wavesmith.isa.Opcodes.S_OR_NOT1_B32;
import static wavesmith.isa.Opcodes.S_OR_NOT1_B64;
import static wavesmith.isa.Opcodes.S_XOR_B32;
import static wavesmith.isa.Opcodes.S_XOR_B64;

import wavesmith.isa.Target;

/** The scalar instructions that are as wide as a lane mask. */
public record MaskOpcodes(int move, int select, int and, int andNot, int or, int orNot, int xor) {
    private static final MaskOpcodes WAVE32 =
            new MaskOpcodes(S_MOV_B32, S_CSELECT_B32, S_AND_B32, S_AND_NOT1_B32, S_OR_B32, S_OR_NOT1_B32, S_XOR_B32);
    private static final MaskOpcodes WAVE64 =
            new MaskOpcodes(S_MOV_B64, S_CSELECT_B64, S_AND_B64, S_AND_NOT1_B64, S_OR_B64, S_OR_NOT1_B64, S_XOR_B64);

    public static MaskOpcodes of(Target target) {
        return target.waveSize() == 32 ? WAVE32 : WAVE64;
    }
}
