package wavesmith.compiler.machine.finish;

import java.util.List;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Feature;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/** Which scalar registers are live at the start of each block. Calls, returns and inline assembly may read them all. */
final class ScalarLiveness {
    private final List<CodeBlock> layout;
    private final Target target;
    private final int execWidth;
    private final int[] positions;
    private final ScalarSet[] liveIn;

    ScalarLiveness(CodeFunction function) {
        layout = function.layout();
        target = function.target();
        execWidth = target.laneMaskWidth();
        positions = ForwardFlow.positions(function);
        liveIn = new ScalarSet[layout.size()];
        boolean[] loopHeads = new boolean[layout.size()];
        int firstHead = liveIn.length;
        for (int i = 0; i < liveIn.length; i++) {
            liveIn[i] = new ScalarSet();
            int head = layout.get(i).branchTarget();
            if (head != CodeBlock.NONE && positions[head] <= i) {
                loopHeads[positions[head]] = true;
                firstHead = Math.min(firstHead, positions[head]);
            }
        }
        // Before the first loop, the client's own backward walk finds everything.
        if (firstHead < liveIn.length) {
            solve(loopHeads, firstHead);
        }
    }

    private void solve(boolean[] loopHeads, int firstHead) {
        ScalarSet[] survivors = new ScalarSet[liveIn.length];
        for (int i = firstHead; i < liveIn.length; i++) {
            survivors[i] = summarize(layout.get(i), liveIn[i]);
        }
        for (boolean again = true; again; ) {
            again = false;
            for (int i = liveIn.length - 1; i >= firstHead; i--) {
                ScalarSet live = liveOut(i);
                live.retainAll(survivors[i]);
                again |= liveIn[i].addAll(live) && loopHeads[i];
            }
        }
    }

    /** Collects what a block reads before writing it, and returns what it leaves unwritten. */
    private ScalarSet summarize(CodeBlock block, ScalarSet exposed) {
        ScalarSet unwritten = new ScalarSet();
        unwritten.addEveryRegister();
        unwritten.add(ScalarSet.SCC);
        for (int i = block.size() - 1; i >= 0; i--) {
            if (!RegisterEffects.isPlainValu(block.get(i))) {
                removeWrites(block.get(i), unwritten);
            }
            stepBack(block.get(i), exposed);
        }
        return unwritten;
    }

    /** A new set. It is right once {@link #setLiveIn} has been called for the later blocks. */
    ScalarSet liveOut(int position) {
        CodeBlock block = layout.get(position);
        ScalarSet live = new ScalarSet();
        if (block.fallsThrough() && position + 1 < liveIn.length) {
            live.addAll(liveIn[position + 1]);
        }
        if (block.branchTarget() != CodeBlock.NONE) {
            live.addAll(liveIn[position(block.branchTarget())]);
        }
        return live;
    }

    ScalarSet liveIn(int position) {
        return liveIn[position];
    }

    void setLiveIn(int position, ScalarSet live) {
        liveIn[position] = live;
    }

    int position(int blockId) {
        return positions[blockId];
    }

    /** Turns the set that is live after an instruction into the set that is live before it. */
    void stepBack(Instruction instruction, ScalarSet live) {
        if (RegisterEffects.isPlainValu(instruction)) {
            live.addExec(execWidth);
        } else {
            removeWrites(instruction, live);
            addUnnamedReads(instruction, live);
        }
        for (int source : instruction.sources) {
            if (Operand.kind(source) == Operand.SPECIAL && source != ScalarSet.SCC) {
                // vccz and execz stand for their registers.
                live.add(target.vcc());
                live.addExec(execWidth);
            } else if (Operand.isSgpr(source) || source == ScalarSet.SCC) {
                live.add(source);
            }
        }
    }

    private void addUnnamedReads(Instruction instruction, ScalarSet live) {
        Opcode opcode = instruction.opcode;
        if (RegisterEffects.readsExec(instruction)) {
            live.addExec(execWidth);
        }
        if (opcode.format().isFlatFamily() && target.has(Feature.FLAT_SCRATCH_IN_SGPRS)) {
            live.add(target.flatScratch());
        }
        if (opcode.id() == Opcodes.S_TRAP && target.has(Feature.QUEUE_FACTS_IN_MEMORY)) {
            live.add(Operand.sgpr(0, 2));
        }
        if (opcode.has(Trait.READS_VCC)) {
            live.add(target.vcc());
        }
        if (opcode.has(Trait.READS_SCC)) {
            live.add(ScalarSet.SCC);
        }
        if (RegisterEffects.readsM0(instruction)
                || (target.has(Feature.LDS_LIMIT_IN_M0) && LdsLimit.obeysLimit(instruction))) {
            live.add(RegisterEffects.M0);
        }
        if (RegisterEffects.isOpaque(instruction) && !opcode.has(Trait.ENDS_PROGRAM)) {
            live.addExec(execWidth);
            if (RegisterEffects.mayReadAnyRegister(instruction)) {
                live.addEveryRegister();
            }
        }
    }

    private static void removeWrites(Instruction instruction, ScalarSet set) {
        for (int def : instruction.defs) {
            if (Operand.isSgpr(def)) {
                set.remove(def);
            }
        }
        if (instruction.opcode.has(Trait.WRITES_SCC)) {
            set.remove(ScalarSet.SCC);
        }
    }
}
