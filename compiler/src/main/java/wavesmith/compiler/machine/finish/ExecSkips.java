package wavesmith.compiler.machine.finish;

import static wavesmith.isa.Opcodes.*;

import java.util.List;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.Marks;
import wavesmith.isa.Format;
import wavesmith.isa.Instruction;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/**
 * Removes an {@code s_cbranch_execz} that costs more than the few instructions it skips. It runs them in thought with
 * EXEC zero, and keeps the branch if they could change anything that is read afterwards.
 */
final class ExecSkips {
    /** About the cycles of a taken branch. */
    private static final int MOST_COST = 12;

    private static final int MEMORY_COST = 4;

    private final List<CodeBlock> layout;
    private final int exec;
    private final ScalarLiveness liveness;
    private final ScalarSet zero = new ScalarSet();
    private final ScalarSet changed = new ScalarSet();

    ExecSkips(CodeFunction function, ScalarLiveness liveness) {
        this.layout = function.layout();
        this.exec = function.target().exec();
        this.liveness = liveness;
    }

    /** Needs the liveness of the blocks after this position. */
    void removeIfNeedless(int position) {
        CodeBlock block = layout.get(position);
        if (!Jumps.endsIn(block, S_CBRANCH_EXECZ)) {
            return;
        }
        int end = liveness.position(block.branchTarget());
        if (end > position && end - position <= MOST_COST && isHarmless(position + 1, end)) {
            block.truncate(block.size() - 1);
        }
    }

    private boolean isHarmless(int start, int end) {
        zero.clear();
        zero.add(exec);
        changed.clear();
        int cost = 0;
        for (int position = start; position < end; position++) {
            CodeBlock block = layout.get(position);
            for (int i = 0; i < block.size(); i++) {
                cost += cost(block.get(i));
                if (cost > MOST_COST) {
                    return false;
                }
                run(block.get(i));
            }
        }
        return !changed.intersects(liveness.liveIn(end));
    }

    private int cost(Instruction instruction) {
        int never = MOST_COST + 1;
        if (RegisterEffects.isOpaque(instruction)
                || Marks.has(instruction, Marks.SOFT_WAIT)
                || StateHazards.isTableLookup(instruction)) {
            return never;
        }
        if (RegisterEffects.isSalu(instruction)) {
            return 1;
        }
        if (!zero.containsAll(exec)) {
            return never;
        }
        if (RegisterEffects.isValu(instruction)) {
            boolean ignoresExec = instruction.opcode.has(Trait.CROSS_LANE) || instruction.opcode.has(Trait.MATRIX);
            return ignoresExec || instruction.opcode.id() == V_WRITELANE_B32 ? never : 1;
        }
        // A load would bring its wait along, and with it a wait for every load before it.
        boolean plainStore = instruction.opcode.has(Trait.STORE) && !instruction.opcode.has(Trait.LOAD);
        return plainStore && RegisterEffects.isVectorMemoryOrLds(instruction) ? MEMORY_COST : never;
    }

    private void run(Instruction instruction) {
        if (instruction.opcode.has(Trait.WRITES_SCC)) {
            changed.add(ScalarSet.SCC);
        }
        boolean givesZero = givesZero(instruction);
        if (instruction.opcode.has(Trait.WRITES_EXEC)) {
            // The forms that save EXEC leave in their def the value that it had.
            boolean wasZero = zero.containsAll(exec);
            write(exec, givesZero);
            givesZero &= wasZero;
        }
        for (int def : instruction.defs) {
            if (Operand.isSgpr(def) && !leavesUnchanged(instruction)) {
                write(def, givesZero);
            }
        }
    }

    private void write(int register, boolean withZero) {
        if (!withZero) {
            zero.remove(register);
            changed.add(register);
        } else if (!zero.containsAll(register)) {
            zero.add(register);
            changed.add(register);
        }
    }

    private boolean givesZero(Instruction instruction) {
        int[] sources = instruction.sources;
        return switch (instruction.opcode.id()) {
            case S_MOV_B32, S_MOV_B64, S_AND_NOT1_B32, S_AND_NOT1_B64 -> isZero(sources[0]);
            case S_AND_B32, S_AND_B64 -> isZero(sources[0]) || isZero(sources[1]);
            case S_OR_B32, S_OR_B64, S_XOR_B32, S_XOR_B64 -> isZero(sources[0]) && isZero(sources[1]);
            case S_AND_SAVEEXEC_B32, S_AND_SAVEEXEC_B64 -> zero.containsAll(exec);
            default -> instruction.opcode.format() == Format.VOPC;
        };
    }

    /** Merging the lanes of an empty EXEC into a lane mask changes nothing. */
    private boolean leavesUnchanged(Instruction instruction) {
        int def = instruction.defs[0];
        int[] sources = instruction.sources;
        return switch (instruction.opcode.id()) {
            case S_AND_NOT1_B32, S_AND_NOT1_B64 -> sources[0] == def && isZero(sources[1]);
            case S_OR_B32, S_OR_B64, S_XOR_B32, S_XOR_B64 ->
                (sources[0] == def && isZero(sources[1])) || (sources[1] == def && isZero(sources[0]));
            default -> false;
        };
    }

    private boolean isZero(int operand) {
        return operand == ScalarRepeats.ZERO || zero.containsAll(operand);
    }
}
