package wavesmith.compiler.machine.finish;

import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Format;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Trait;

/**
 * Keeps memory instructions safe to replay after a page fault. The hardware replays a whole run of adjacent scalar or
 * adjacent vector memory instructions, so no run may overwrite one of its own sources, or write memory or LDS after it has loaded.
 * An {@code s_nop} ends a run.
 */
public final class ReplayBreaks {
    // For each register slot, the number of the last run that touched it.
    private final int[] readBy;
    private final int[] writtenBy;

    private int run;
    private boolean inRun;
    private boolean scalar;
    private boolean hasLoaded;
    private boolean overwritesSource;

    private ReplayBreaks(int slots) {
        readBy = new int[slots];
        writtenBy = new int[slots];
    }

    public static void run(CodeFunction function) {
        ReplayBreaks breaks = new ReplayBreaks(RegisterEffects.slots(function));
        for (CodeBlock block : function.layout()) {
            BlockEdit edit = new BlockEdit(block);
            for (int i = 0; i < block.size(); i++) {
                if (breaks.needsBreak(block.get(i))) {
                    edit.at(i).add(Instruction.of(Opcodes.S_NOP));
                }
            }
            edit.apply();
        }
    }

    private boolean needsBreak(Instruction instruction) {
        Format format = instruction.opcode.format();
        if (format != Format.SMEM && !format.isVectorMemory()) {
            inRun = false;
            return false;
        }
        if (!inRun || scalar != (format == Format.SMEM)) {
            start(instruction);
            return false;
        }
        boolean afterLoad = hasLoaded;
        join(instruction);
        if (afterLoad
                && (overwritesSource
                        || instruction.opcode.has(Trait.STORE)
                        || RegisterEffects.loadsIntoLds(instruction))) {
            start(instruction);
            return true;
        }
        return false;
    }

    private void start(Instruction instruction) {
        run++;
        inRun = true;
        scalar = instruction.opcode.format() == Format.SMEM;
        hasLoaded = false;
        overwritesSource = false;
        join(instruction);
    }

    private void join(Instruction instruction) {
        touch(instruction.sources, readBy, writtenBy);
        hasLoaded |= touch(instruction.defs, writtenBy, readBy);
    }

    /** Returns whether there was a register among the operands. */
    private boolean touch(int[] operands, int[] runs, int[] conflicting) {
        boolean any = false;
        for (int operand : operands) {
            for (int slot = RegisterEffects.slot(operand), end = slot + RegisterEffects.width(operand);
                    slot < end;
                    slot++) {
                runs[slot] = run;
                overwritesSource |= conflicting[slot] == run;
                any = true;
            }
        }
        return any;
    }
}
