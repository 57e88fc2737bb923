package wavesmith.compiler.machine.finish;

import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.Marks;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/** Before gfx9, LDS ends where M0 says. This lifts that limit at the start, and again wherever M0 may have had another use. */
public final class LdsLimit extends ForwardFlow<Boolean> {
    private LdsLimit() {}

    public static void run(CodeFunction function) {
        for (CodeBlock block : function.layout()) {
            for (int i = 0; i < block.size(); i++) {
                if (obeysLimit(block.get(i))) {
                    function.layout().getFirst().insert(0, lift());
                    new LdsLimit().flow(function, false);
                    return;
                }
            }
        }
    }

    static boolean obeysLimit(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        boolean accesses = opcode.has(Trait.LOAD) || opcode.has(Trait.STORE);
        return RegisterEffects.mayReachLds(instruction) && accesses && !RegisterEffects.readsM0(instruction);
    }

    private static Instruction lift() {
        return Instruction.of(Opcodes.S_MOV_B32, RegisterEffects.M0, Operand.inlineInteger(-1));
    }

    @Override
    Boolean join(Boolean known, Boolean incoming) {
        return known && incoming;
    }

    @Override
    Boolean rewrite(CodeBlock block, Boolean entry, BlockEdit edit) {
        boolean isLifted = entry;
        for (int i = 0; i < block.size(); i++) {
            Instruction instruction = block.get(i);
            // Inline assembly may have chosen a limit of its own.
            if (!isLifted && obeysLimit(instruction) && !Marks.has(instruction, Marks.INLINE_ASSEMBLY)) {
                edit.at(i).add(lift());
                isLifted = true;
            } else if (RegisterEffects.writes(instruction, RegisterEffects.M0)) {
                isLifted = instruction.opcode.id() == Opcodes.S_MOV_B32
                        && instruction.sources[0] == Operand.inlineInteger(-1);
            } else if (instruction.opcode.has(Trait.JUMP) || instruction.opcode.has(Trait.WRITES_M0)) {
                isLifted = false;
            }
        }
        return isLifted;
    }
}
