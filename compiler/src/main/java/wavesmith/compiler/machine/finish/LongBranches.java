package wavesmith.compiler.machine.finish;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Encoder;
import wavesmith.isa.Feature;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Trait;

/**
 * Lets a branch go further than its 16-bit distance allows, by hopping over islands of jumps that stand in the code at
 * regular intervals. Unlike a computed jump, a hop needs no register and keeps SCC, so it is possible everywhere.
 */
public final class LongBranches {
    /** A quarter short of the reach of a branch, which leaves room for the islands themselves. */
    private static final int SPACING = 96 * 1024;

    private static final int LONGEST_DIRECT = 112 * 1024;
    private static final int LONGEST_INSTRUCTION = 20;

    /** The jumps that go before a block, and those that already lead on to a block with a given id. */
    private record Island(int address, CodeBlock next, List<CodeBlock> jumps, Map<Integer, CodeBlock> jumpTo) {}

    private final CodeFunction function;
    private final List<Island> islands = new ArrayList<>();
    private final List<CodeBlock> pieces = new ArrayList<>();
    // By block id.
    private int[] starts;
    private int[] ends;

    private LongBranches(CodeFunction function) {
        this.function = function;
        starts = new int[function.blockIds()];
        ends = new int[function.blockIds()];
    }

    public static void run(CodeFunction function) {
        if ((long) function.instructionCount() * LONGEST_INSTRUCTION > LONGEST_DIRECT) {
            LongBranches branches = new LongBranches(function);
            branches.survey();
            branches.route();
            branches.build();
        }
    }

    /** Gives each block its address, and splits the blocks in which an island may be needed. */
    private void survey() {
        Encoder encoder = new Encoder(function.target());
        int address = 0;
        int lastIsland = 0;
        for (CodeBlock block : function.layout()) {
            CodeBlock whole = CodeBlock.buffer(0);
            whole.adopt(block);
            CodeBlock piece = begin(block, address);
            for (int i = 0, clauseEnd = 0; i < whole.size(); i++) {
                Instruction instruction = whole.get(i);
                if (address - lastIsland >= SPACING && i >= clauseEnd && (i == 0 || !bindsNext(whole.get(i - 1)))) {
                    piece = begin(function.newBlock(), address);
                    islands.add(new Island(address, piece, new ArrayList<>(), new HashMap<>()));
                    lastIsland = address;
                }
                clauseEnd = instruction.opcode.id() == Opcodes.S_CLAUSE ? i + 2 + (instruction.offset & 63) : clauseEnd;
                piece.add(instruction);
                address += encoder.size(instruction);
                ends[piece.id()] = address;
            }
        }
    }

    private static boolean bindsNext(Instruction instruction) {
        return instruction.opcode.has(Trait.HINT) || StateHazards.isTableLookup(instruction);
    }

    private CodeBlock begin(CodeBlock piece, int address) {
        if (piece.id() >= starts.length) {
            starts = Arrays.copyOf(starts, 2 * piece.id());
            ends = Arrays.copyOf(ends, 2 * piece.id());
        }
        starts[piece.id()] = address;
        pieces.add(piece);
        return piece;
    }

    private void route() {
        for (CodeBlock piece : pieces) {
            int destination = piece.branchTarget();
            if (destination != CodeBlock.NONE) {
                route(piece.last(), ends[piece.id()], destination);
            }
        }
    }

    private void route(Instruction branch, int from, int destination) {
        int goal = starts[destination];
        Instruction hop = branch;
        for (int at = from; Math.abs(goal - at) > LONGEST_DIRECT; ) {
            Island island = furthestWithinReach(at, goal > at);
            CodeBlock jump = island.jumpTo.get(destination);
            if (jump != null) {
                hop.tag = jump.id();
                return;
            }
            jump = function.newBlock();
            jump.add(CodeFunction.newBranch(Opcodes.S_BRANCH, function.block(destination)));
            island.jumps.add(jump);
            island.jumpTo.put(destination, jump);
            hop.tag = jump.id();
            hop = jump.last();
            at = island.address;
        }
    }

    private Island furthestWithinReach(int address, boolean forward) {
        for (Island island : forward ? islands.reversed() : islands) {
            if (Math.abs(island.address - address) <= LONGEST_DIRECT) {
                return island;
            }
        }
        throw new IllegalStateException("no island near address " + address);
    }

    private void build() {
        List<CodeBlock> layout = function.layout();
        layout.clear();
        int nextIsland = 0;
        for (CodeBlock piece : pieces) {
            if (nextIsland < islands.size() && islands.get(nextIsland).next.id() == piece.id()) {
                List<CodeBlock> jumps = islands.get(nextIsland++).jumps;
                if (!jumps.isEmpty()) {
                    jumpOver(layout.getLast(), piece);
                    layout.addAll(jumps);
                }
            }
            layout.add(piece);
        }
    }

    private void jumpOver(CodeBlock before, CodeBlock after) {
        if (function.target().has(Feature.OVERWRITE_HAZARDS)) {
            before.add(OverwriteHazards.accessSeparator());
        }
        before.add(CodeFunction.newBranch(Opcodes.S_BRANCH, after));
    }
}
