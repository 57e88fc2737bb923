package wavesmith.compiler.machine.finish;

import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.Marks;
import wavesmith.isa.Encoding;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;

/**
 * Gives the compiler's indexed moves their real form. So far each has named its whole vector, for the waits and hazards to see.
 * Where there are no such instructions, a plain move runs in a mode that displaces its operand.
 */
public final class RegisterIndexing {
    private static final int INDEX_SOURCE = 1;
    private static final int INDEX_RESULT = 8;

    private RegisterIndexing() {}

    public static void run(CodeFunction function) {
        for (CodeBlock block : function.layout()) {
            BlockEdit edit = new BlockEdit(block);
            for (int i = 0; i < block.size(); i++) {
                Instruction move = block.get(i);
                if (isIndexedMove(move)) {
                    move.defs[0] = Operand.part(move.defs[0], 0, 1);
                    move.sources[0] = Operand.part(move.sources[0], 0, 1);
                    move.encoding = Encoding.E32;
                    if (!function.target().has(move.opcode)) {
                        useMode(move, edit.at(i));
                    }
                }
            }
            edit.apply();
        }
    }

    private static boolean isIndexedMove(Instruction instruction) {
        int id = instruction.opcode.id();
        return (id == Opcodes.V_MOVRELS_B32 || id == Opcodes.V_MOVRELD_B32)
                && !Marks.has(instruction, Marks.INLINE_ASSEMBLY);
    }

    private static void useMode(Instruction move, BlockEdit edit) {
        Instruction on = Instruction.of(Opcodes.S_SET_GPR_IDX_ON, RegisterEffects.M0);
        on.offset = move.opcode.id() == Opcodes.V_MOVRELS_B32 ? INDEX_SOURCE : INDEX_RESULT;
        Instruction plain = Instruction.of(Opcodes.V_MOV_B32, move.defs[0], move.sources[0]);
        plain.encoding = Encoding.E32;
        edit.add(on);
        edit.add(plain);
        edit.add(Instruction.of(Opcodes.S_SET_GPR_IDX_OFF));
        edit.drop();
    }
}
