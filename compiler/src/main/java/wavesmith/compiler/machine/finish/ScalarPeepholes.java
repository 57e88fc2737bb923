package wavesmith.compiler.machine.finish;

import static wavesmith.isa.Opcodes.*;

import java.util.List;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Format;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/**
 * Shortens scalar code, and above all the code that changes EXEC, in one backward walk that knows which registers are
 * live. Each rewrite looks at an instruction and the one before it.
 */
public final class ScalarPeepholes {
    private final Target target;
    private final int exec;
    private final ScalarLiveness liveness;
    private final ExecCompares compares;
    /** What is live after the instruction in hand. */
    private ScalarSet live = new ScalarSet();

    private ScalarPeepholes(CodeFunction function) {
        target = function.target();
        exec = target.exec();
        liveness = new ScalarLiveness(function);
        compares = new ExecCompares(target);
    }

    public static void run(CodeFunction function) {
        ScalarPeepholes peepholes = new ScalarPeepholes(function);
        ExecSkips skips = new ExecSkips(function, peepholes.liveness);
        List<CodeBlock> layout = function.layout();
        for (int position = layout.size() - 1; position >= 0; position--) {
            skips.removeIfNeedless(position);
            peepholes.sweep(layout.get(position), position);
        }
        Jumps.tidy(function);
    }

    private void sweep(CodeBlock block, int position) {
        live = liveness.liveOut(position);
        // The instructions that stay gather at the end of the block.
        int first = block.size();
        for (int i = block.size() - 1; i >= 0; i--) {
            Instruction instruction = block.get(i);
            if (instruction.marks == 0 && RegisterEffects.isSalu(instruction)) {
                if (isDead(instruction)
                        || compares.fold(block, i, live)
                        || (i > 0 && block.get(i - 1).marks == 0 && absorb(block, i))) {
                    continue;
                }
                instruction = block.get(i);
            }
            liveness.stepBack(instruction, live);
            if (--first != i) {
                block.set(first, instruction);
            }
        }
        block.removeFirst(first);
        liveness.setLiveIn(position, live);
    }

    private boolean isDead(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        for (int def : instruction.defs) {
            if (live.containsAny(def) || isHardwareState(def)) {
                return false;
            }
        }
        return !RegisterEffects.isOpaque(instruction)
                && opcode.id() != S_GETPC_B64
                && !(opcode.has(Trait.WRITES_SCC) && live.containsAny(ScalarSet.SCC))
                && !(opcode.has(Trait.WRITES_EXEC) && live.containsAny(exec));
    }

    /** The scratch base and the trap temporaries have readers that no operand shows. */
    private boolean isHardwareState(int def) {
        int number = Operand.number(def);
        return number >= target.addressableSgprs()
                && number < Operand.NULL
                && !Operand.overlap(def, RegisterEffects.VCC);
    }

    /** Returns whether the instruction has become a part of the one before it.  */
    private boolean absorb(CodeBlock block, int index) {
        Instruction instruction = block.get(index);
        return switch (instruction.opcode.id()) {
            case S_MOV_B32, S_MOV_B64 -> forwardResult(block.get(index - 1), instruction);
            case S_AND_B32, S_AND_B64 -> saveExec(block, index, S_AND_SAVEEXEC_B32, S_AND_SAVEEXEC_B64);
            case S_OR_B32, S_OR_B64 -> saveExec(block, index, S_OR_SAVEEXEC_B32, S_OR_SAVEEXEC_B64);
            case S_XOR_B32, S_XOR_B64 -> saveExec(block, index, S_XOR_SAVEEXEC_B32, S_XOR_SAVEEXEC_B64);
            default -> false;
        };
    }

    /** {@code op t, ...; s_mov d, t} becomes {@code op d, ...} when t dies. */
    private boolean forwardResult(Instruction producer, Instruction move) {
        int temporary = move.sources[0];
        Format format = producer.opcode.format();
        if ((format != Format.SOP1 && format != Format.SOP2)
                || producer.defs.length != 1
                || producer.defs[0] != temporary
                || live.containsAny(temporary)
                || isHardwareState(temporary)
                || producer.opcode.tiedSource() >= 0
                || producer.opcode.has(Trait.WRITES_EXEC)
                || RegisterEffects.isOpaque(producer)) {
            return false;
        }
        producer.defs[0] = move.defs[0];
        return true;
    }

    /** {@code s_mov s, exec; s_op exec, exec, m} becomes {@code s_op_saveexec s, m}. */
    private boolean saveExec(CodeBlock block, int index, int narrow, int wide) {
        Instruction save = block.get(index - 1);
        Instruction change = block.get(index);
        if (change.defs[0] != exec || save.opcode.id() != maskMove() || save.sources[0] != exec) {
            return false;
        }
        int saved = save.defs[0];
        int mask = otherThan(exec, change) != Operand.NONE ? otherThan(exec, change) : otherThan(saved, change);
        if (mask == Operand.NONE || Operand.overlap(mask, saved) || Operand.overlap(saved, exec)) {
            return false;
        }
        int opcode = target.waveSize() == 32 ? narrow : wide;
        block.set(index - 1, Instruction.of(opcode, saved, mask).withLiteral(change.literal));
        return true;
    }

    private int maskMove() {
        return target.waveSize() == 32 ? S_MOV_B32 : S_MOV_B64;
    }

    /** The second of two sources of which one is given, or none. */
    private static int otherThan(int operand, Instruction instruction) {
        int[] sources = instruction.sources;
        return sources[0] == operand ? sources[1] : sources[1] == operand ? sources[0] : Operand.NONE;
    }
}
