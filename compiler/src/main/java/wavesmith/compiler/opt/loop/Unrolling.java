package wavesmith.compiler.opt.loop;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.analysis.Evaluator;
import wavesmith.compiler.analysis.Loops;
import wavesmith.compiler.analysis.Place;
import wavesmith.compiler.analysis.Sizes;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Edges;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Variable;
import wavesmith.compiler.opt.flow.Assumption;
import wavesmith.compiler.opt.flow.Duplication;
import wavesmith.compiler.opt.stack.StackSlot;

/** Unrolls in full the loops whose number of iterations is a small constant, by peeling that many. */
public final class Unrolling {
    /** The size that an unrolled loop may have. */
    private static final int BUDGET = 200;

    /** The same for a loop that indexes a stack slot, which can then be kept in registers. */
    private static final int SLOT_BUDGET = 2000;

    /** The same for a loop that indexes LDS or a table, whose offsets or entries then become constants. */
    private static final int TABLE_BUDGET = 800;

    /** The same for a loop whose source asks for it. */
    private static final int REQUESTED_BUDGET = 32_000;

    private static final int MAX_ITERATIONS = 1024;
    private static final int MAX_SLOT_BYTES = 1024;

    /** No function grows further by unrolling once it has this many nodes. */
    private static final int MAX_NODES = 100_000;

    private Unrolling() {}

    /** Takes the innermost of the loops that suit, and gives whether there were any. Control flow must be in normal form. */
    public static boolean run(Function function) {
        Duplication duplication = new Duplication(function);
        long nodes = function.nodeCount();
        int firstChanged = Integer.MAX_VALUE;
        for (Loop loop : Loops.innerFirst(function)) {
            if (firstChanged < loop.end() || nodes > MAX_NODES) {
                continue;
            }
            List<Block> blocks = Loops.blocksOf(loop);
            int size = Math.max(1, Sizes.of(blocks));
            int passes = passes(loop, blocks, Math.min(MAX_ITERATIONS, budget(loop, blocks) / size) + 1);
            if (passes > 0) {
                blocks.forEach(block -> block.terminator().clearFlags(block.loop() == loop ? Flags.UNROLL : 0));
                duplication.request(loop.preheader(), blocks, passes);
                firstChanged = loop.header().index();
                nodes += (long) passes * size;
            }
        }
        return duplication.finish();
    }

    /** How often the header runs at most, found by running the loop's constants; 0 if that is above the limit. */
    private static int passes(Loop loop, List<Block> blocks, int limit) {
        Block latch = Loops.latchOf(loop);
        List<Block> tests = new ArrayList<>(blocks);
        tests.removeIf(block -> block.loop() != loop || !block.dominates(latch) || !Loops.isExiting(block, loop));
        Assumption assumption = new Assumption(latch.function());
        assumption.follow(loop.preheader(), loop.header());
        for (int pass = 1; pass <= limit && !tests.isEmpty(); pass++) {
            for (int i = tests.size() - 1; i >= 0; i--) {
                Block next = assumption.successorOf(tests.get(i));
                if (next == null) {
                    tests.remove(i);
                } else if (!loop.contains(next)) {
                    return pass;
                }
            }
            assumption.follow(latch, loop.header());
        }
        return 0;
    }

    private static int budget(Loop loop, List<Block> blocks) {
        int budget = BUDGET;
        for (Node start : Edges.incoming(loop.header(), loop.preheader())) {
            budget = Math.max(
                    budget, start.type().isPointer() ? budgetFor(Place.of(start).root()) : 0);
        }
        for (Block block : blocks) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (node.has(Flags.UNROLL | Flags.NO_UNROLL) && block.loop() == loop) {
                    return node.has(Flags.UNROLL) ? REQUESTED_BUDGET : 0;
                }
                if (node.is(Op.PTRADD) && node.type().isPointer() && followsCounter(node.arg(1), loop, 5)) {
                    budget = Math.max(budget, budgetFor(Place.of(node).root()));
                }
            }
        }
        return budget;
    }

    private static int budgetFor(Node root) {
        if (StackSlot.isStatic(root) && root.arg(0).immediate() <= MAX_SLOT_BYTES) {
            return SLOT_BUDGET;
        }
        return root.is(Op.GLOBAL)
                        && root.detail() instanceof Variable variable
                        && (variable.isConstant() || variable.addressSpace() == AddressSpace.LDS)
                ? TABLE_BUDGET
                : BUDGET;
    }

    private static boolean followsCounter(Node value, Loop loop, int depth) {
        if (!value.isPlaced() || !loop.contains(value.block()) || value.is(Op.PHI)) {
            return value.isPlaced() && value.block() == loop.header();
        }
        for (int i = 0; depth > 0 && Evaluator.covers(value) && i < value.argCount(); i++) {
            if (followsCounter(value.arg(i), loop, depth - 1)) {
                return true;
            }
        }
        return false;
    }
}
