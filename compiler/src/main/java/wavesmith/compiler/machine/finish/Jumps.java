package wavesmith.compiler.machine.finish;

import static wavesmith.isa.Opcodes.*;

import java.util.Arrays;
import java.util.List;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.Marks;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;

/** Removes the branches and blocks that the layout makes needless, and moves of a register to itself. */
public final class Jumps {
    private static final int NONE = CodeBlock.NONE;

    /** A longer chain of jumps is, in practice, an empty endless loop. */
    private static final int MOST_HOPS = 8;

    private final CodeFunction function;
    private final List<CodeBlock> layout;
    /** The branches to each block, by id. */
    private final int[] arrivals;

    private Jumps(CodeFunction function) {
        this.function = function;
        this.layout = function.layout();
        this.arrivals = new int[function.blockIds()];
    }

    public static void run(CodeFunction function) {
        for (CodeBlock block : function.layout()) {
            removeIdentityMoves(block);
        }
        tidy(function);
    }

    static void tidy(CodeFunction function) {
        if (function.layout().size() > 1) {
            Jumps jumps = new Jumps(function);
            jumps.thread();
            jumps.removeUnreachable();
            jumps.preferFallingThrough();
            jumps.merge();
        }
    }

    private static void removeIdentityMoves(CodeBlock block) {
        BlockEdit edit = new BlockEdit(block);
        for (int i = 0; i < block.size(); i++) {
            if (isIdentityMove(block.get(i))) {
                edit.at(i).drop();
            }
        }
        edit.apply();
    }

    private static boolean isIdentityMove(Instruction move) {
        return switch (move.opcode.id()) {
            case S_MOV_B32, S_MOV_B64, V_MOV_B32, V_MOV_B64, V_ACCVGPR_MOV_B32 ->
                move.defs[0] == move.sources[0] && move.modifiers == 0 && move.marks == 0 && Shrinker.isPlain(move);
            default -> false;
        };
    }

    /** Sends each branch past the blocks that are empty or only jump. */
    private void thread() {
        int[] firstWithCode = new int[function.blockIds()];
        int following = layout.getLast().id();
        for (int i = layout.size() - 1; i >= 0; i--) {
            CodeBlock block = layout.get(i);
            following = block.size() > 0 ? block.id() : following;
            firstWithCode[block.id()] = following;
        }
        for (CodeBlock block : layout) {
            if (block.branchTarget() == NONE) {
                continue;
            }
            CodeBlock destination = function.block(firstWithCode[block.branchTarget()]);
            for (int hop = 0; hop < MOST_HOPS && holdsOnly(destination, S_BRANCH); hop++) {
                destination = function.block(firstWithCode[destination.branchTarget()]);
            }
            block.last().tag = destination.id();
            if (endsIn(block, S_BRANCH) && holdsOnly(destination, S_ENDPGM)) {
                block.set(block.size() - 1, destination.last().copy());
            }
        }
    }

    private void removeUnreachable() {
        int[] positions = ForwardFlow.positions(function);
        boolean[] reached = new boolean[layout.size()];
        int[] stack = new int[layout.size() + 1];
        for (int depth = 1; depth > 0; ) {
            for (int at = stack[--depth]; at < reached.length && !reached[at]; at++) {
                reached[at] = true;
                CodeBlock block = layout.get(at);
                if (block.branchTarget() != NONE) {
                    arrivals[block.branchTarget()]++;
                    stack[depth++] = positions[block.branchTarget()];
                }
                if (!block.fallsThrough()) {
                    break;
                }
            }
        }
        int kept = 0;
        for (int i = 0; i < reached.length; i++) {
            CodeBlock block = layout.get(i);
            if (reached[i] && (i == 0 || block.size() > 0 || arrivals[block.id()] > 0)) {
                layout.set(kept++, block);
            }
        }
        layout.subList(kept, layout.size()).clear();
    }

    /** Walks backwards, so that a run of branches to one place goes in one sweep. */
    private void preferFallingThrough() {
        // The first position at or after each that holds code: blocks with equal entries start at the same address.
        int[] starts = new int[layout.size() + 2];
        Arrays.fill(starts, layout.size());
        int[] positions = ForwardFlow.positions(function);
        for (int i = layout.size() - 1; i >= 0; i--) {
            CodeBlock block = layout.get(i);
            int target = block.branchTarget();
            if (target != NONE && positions[target] > i && !Marks.has(block.last(), Marks.INLINE_ASSEMBLY)) {
                int start = starts[positions[target]];
                if (start == starts[i + 1]) {
                    arrivals[target]--;
                    block.truncate(block.size() - 1);
                } else if (start == starts[i + 2] && invertOver(block.last(), layout.get(i + 1))) {
                    starts[i + 1] = start;
                }
            }
            starts[i] = block.size() > 0 ? i : starts[i + 1];
        }
    }

    /** Turns a conditional branch over a lone jump into the opposite branch to where that jump goes. */
    private boolean invertOver(Instruction branch, CodeBlock skipped) {
        int opposite = opposite(branch.opcode.id());
        if (opposite == NONE || arrivals[skipped.id()] > 0 || !holdsOnly(skipped, S_BRANCH)) {
            return false;
        }
        arrivals[branch.tag]--;
        branch.opcode = Opcode.of(opposite);
        branch.tag = skipped.branchTarget();
        skipped.truncate(0);
        return true;
    }

    static int opposite(int branch) {
        return switch (branch) {
            case S_CBRANCH_SCC0 -> S_CBRANCH_SCC1;
            case S_CBRANCH_SCC1 -> S_CBRANCH_SCC0;
            case S_CBRANCH_VCCZ -> S_CBRANCH_VCCNZ;
            case S_CBRANCH_VCCNZ -> S_CBRANCH_VCCZ;
            case S_CBRANCH_EXECZ -> S_CBRANCH_EXECNZ;
            case S_CBRANCH_EXECNZ -> S_CBRANCH_EXECZ;
            default -> NONE;
        };
    }

    private void merge() {
        int kept = 1;
        for (int i = 1; i < layout.size(); i++) {
            CodeBlock previous = layout.get(kept - 1);
            CodeBlock block = layout.get(i);
            boolean continues = previous.branchTarget() == NONE && previous.fallsThrough();
            if (arrivals[block.id()] == 0 && (continues || block.size() == 0)) {
                previous.addRange(block, 0, block.size());
            } else {
                layout.set(kept++, block);
            }
        }
        layout.subList(kept, layout.size()).clear();
    }

    private static boolean holdsOnly(CodeBlock block, int opcode) {
        return block.size() == 1 && endsIn(block, opcode);
    }

    static boolean endsIn(CodeBlock block, int opcode) {
        return block.size() > 0
                && block.last().opcode.id() == opcode
                && !Marks.has(block.last(), Marks.INLINE_ASSEMBLY);
    }
}
