package wavesmith.compiler.opt.loop;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Invariance;
import wavesmith.compiler.analysis.Loops;
import wavesmith.compiler.analysis.Sizes;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.opt.flow.Duplication;

/**
 * Tests before a loop what all its iterations and lanes would test alike, and gives each outcome a loop of its own. Those
 * have longer blocks, in which loads can wait together.
 */
public final class Unswitching {
    private static final int MAX_SIZE = 100;
    private static final int MAX_DEPTH = 8;

    private Unswitching() {}

    /** Takes one condition of each inner loop, and gives whether there was any. Control flow must be in normal form. */
    public static boolean run(Function function) {
        return LoopCopier.rebuild(function, Unswitching::plan);
    }

    private static LoopCopier.@Nullable Recipe plan(Loop loop) {
        List<Block> blocks = Loops.blocksOf(loop);
        Block chosen = null;
        for (Block block : blocks) {
            Node branch = block.terminator();
            if (block.loop() != loop) {
                return null;
            }
            if (chosen == null
                    && branch.is(Op.BRANCH)
                    && !loop.defines(branch.arg(0))
                    && isUniform(branch.arg(0), MAX_DEPTH)) {
                chosen = block;
            }
        }
        if (chosen == null || Sizes.of(blocks) > MAX_SIZE || !blocks.stream().allMatch(Duplication::isSeparable)) {
            return null;
        }
        Node condition = chosen.terminator().arg(0);
        List<Block> tests = new ArrayList<>(blocks);
        tests.removeIf(
                block -> !block.terminator().is(Op.BRANCH) || block.terminator().arg(0) != condition);
        UnrollRequest request = UnrollRequest.of(loop);
        return copier -> {
            Builder builder = copier.builder();
            List<Node> entering = copier.state();
            List<Block> sides =
                    List.of(builder.function().newBlock(), builder.function().newBlock());
            builder.branch(tests.getFirst().terminator().arg(0), sides.getFirst(), sides.getLast());
            for (Block side : sides) {
                copier.resume(side, entering);
                copier.copyLoop(
                        block -> tests.contains(block) ? sides.indexOf(side) : LoopCopier.Outcomes.OPEN, request);
            }
        };
    }

    /** A guess. Lanes that disagree after all would run both loops, one after the other. */
    private static boolean isUniform(Node value, int depth) {
        if (!value.isPlaced() || value.is(Op.PARAM)) {
            return !value.isPlaced() || value.block().function().isKernel();
        }
        boolean isUniform = depth > 0
                && switch (value.op()) {
                    case LOAD -> value.access().space() != AddressSpace.PRIVATE;
                    case INTRINSIC ->
                        !value.intrinsic().startsWith("amdgcn.workitem.")
                                && !value.intrinsic().startsWith("amdgcn.mbcnt.")
                                && !value.has(Flags.EFFECTS);
                    default -> Invariance.isPure(value);
                };
        for (int i = 0; isUniform && i < value.argCount(); i++) {
            isUniform = isUniform(value.arg(i), depth - 1);
        }
        return isUniform;
    }
}
