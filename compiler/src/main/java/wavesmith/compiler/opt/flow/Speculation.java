package wavesmith.compiler.opt.flow;

import java.util.List;
import java.util.Objects;
import wavesmith.compiler.analysis.LikelyDivergence;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Trait;

/**
 * Does the work of short arms before their branch, so that the branch becomes selects or joins the next one. A wave
 * whose lanes disagree runs both arms anyway, and pays for switching lanes off and on besides.
 */
public final class Speculation {
    /** The instructions that may be run needlessly to save one divergent branch. */
    private static final int DIVERGENT_BUDGET = 14;

    private static final int UNIFORM_BUDGET = 2;
    private static final int MAX_ARM_NODES = 64;
    private static final int TOO_MUCH = 1000;

    private final Builder builder;
    private final LikelyDivergence divergence;

    private Speculation(Function function, LikelyDivergence divergence) {
        builder = new Builder(function);
        this.divergence = divergence;
    }

    public static void run(Function function, LikelyDivergence divergence) {
        Speculation speculation = new Speculation(function, divergence);
        List<Block> blocks = function.blocks();
        for (int i = blocks.size() - 1; i >= 0; i--) {
            Block block = blocks.get(i);
            while (speculation.flatten(block)) {
                // Only a short block can be an arm in its turn; copying long ones again and again would be quadratic.
                if (BlockMerging.canAbsorbSuccessor(block) && cost(block.successor(0)) < TOO_MUCH) {
                    BlockMerging.absorbSuccessor(block);
                }
            }
        }
        ControlFlow.analyse(function);
    }

    private boolean flatten(Block fork) {
        if (fork.successors().size() != 2) {
            return false;
        }
        int budget = divergence.holds(fork.terminator().arg(0)) ? DIVERGENT_BUDGET : UNIFORM_BUDGET;
        return flattenDiamond(fork, budget) || flattenArm(fork, 0, budget) || flattenArm(fork, 1, budget);
    }

    private static boolean isArm(Block arm, Block fork) {
        return arm.predecessors().size() == 1 && arm.loop() == fork.loop();
    }

    private boolean flattenDiamond(Block fork, int budget) {
        Block ifTrue = fork.successor(0);
        Block ifFalse = fork.successor(1);
        if (!isArm(ifTrue, fork)
                || !isArm(ifFalse, fork)
                || ifTrue.successors().size() != 1
                || !ifTrue.successors().equals(ifFalse.successors())) {
            return false;
        }
        Block join = ifTrue.successor(0);
        if (cost(ifTrue) + cost(ifFalse) + selectCost(join, ifTrue, ifFalse) > 2 * budget) {
            return false;
        }
        Node branch = fork.terminator();
        hoist(ifTrue, branch);
        hoist(ifFalse, branch);
        choose(branch, join, ifTrue, ifFalse, ifTrue);
        ifFalse.removeSuccessor(0);
        fork.removeSuccessor(1);
        branch.become(Op.JUMP);
        BlockMerging.absorbSuccessor(fork);
        return true;
    }

    /** Handles an arm that goes on, always or by its own branch, to where the fork's other edge leads. */
    private boolean flattenArm(Block fork, int side, int budget) {
        Block arm = fork.successor(side);
        Block join = fork.successor(1 - side);
        int armSide = arm.successors().indexOf(join);
        if (!isArm(arm, fork) || armSide < 0) {
            return false;
        }
        Node branch = fork.terminator();
        Node armBranch = arm.terminator();
        boolean branches = armBranch.is(Op.BRANCH);
        if (cost(arm) + selectCost(join, arm, fork) > budget
                || (branches && divergence.holds(armBranch.arg(0)) != divergence.holds(branch.arg(0)))) {
            return false;
        }
        hoist(arm, branch);
        choose(branch, join, side == 0 ? arm : fork, side == 0 ? fork : arm, arm);
        if (branches) {
            // The arm's successor 0 is the join if either edge leads there; else it is reached only through the arm.
            Node entersArm = side == 0 ? branch.arg(0) : not(branch.arg(0));
            Node condition = armSide == 0
                    ? judged(builder.op(Op.ORB, not(entersArm), armBranch.arg(0)))
                    : judged(builder.op(Op.ANDB, entersArm, armBranch.arg(0)));
            armBranch.setArg(0, condition);
        }
        fork.removeSuccessor(1 - side);
        branch.become(Op.JUMP);
        BlockMerging.absorbSuccessor(fork);
        return true;
    }

    private static void hoist(Block arm, Node branch) {
        for (Node node = Objects.requireNonNull(arm.first());
                node != arm.last();
                node = Objects.requireNonNull(arm.first())) {
            if (node.is(Op.PHI)) {
                node.replaceWith(node.arg(0));
            } else {
                branch.block().insertBefore(branch, node);
            }
        }
    }

    /** Makes the edge from {@code kept} bring the join's phis what either of two edges brought. */
    private void choose(Node branch, Block join, Block ifTrue, Block ifFalse, Block kept) {
        builder.before(branch);
        int whenTrue = join.predecessors().indexOf(ifTrue);
        int whenFalse = join.predecessors().indexOf(ifFalse);
        for (Node phi = join.first(); phi != null && phi.is(Op.PHI); phi = phi.next()) {
            phi.setArg(
                    kept == ifTrue ? whenTrue : whenFalse,
                    select(branch.arg(0), phi.arg(whenTrue), phi.arg(whenFalse)));
        }
    }

    private Node select(Node condition, Node ifTrue, Node ifFalse) {
        if (ifTrue == ifFalse || ifFalse.is(Op.UNDEF)) {
            return ifTrue;
        }
        if (ifTrue.is(Op.UNDEF)) {
            return ifFalse;
        }
        if (ifTrue.type().isBool()) {
            Node first = judged(builder.op(Op.ANDB, condition, ifTrue));
            return judged(builder.op(Op.ORB, first, judged(builder.op(Op.ANDB, not(condition), ifFalse))));
        }
        Node[] parts = new Node[ifTrue.type().dwords()];
        for (int i = 0; i < parts.length; i++) {
            Node a = judged(builder.extract(ifTrue, i, 1));
            parts[i] = judged(builder.op(Op.SELECT32, condition, a, judged(builder.extract(ifFalse, i, 1))));
        }
        return judged(builder.tuple(parts));
    }

    private Node not(Node bool) {
        return judged(builder.op(Op.XORB, bool, builder.bool(true)));
    }

    private Node judged(Node node) {
        divergence.visit(node);
        return node;
    }

    /** The selects that stand for the phis. One that replaces the move of a constant adds nothing. */
    private static int selectCost(Block join, Block first, Block second) {
        if (join.predecessors().size() > MAX_ARM_NODES) {
            return TOO_MUCH;
        }
        int firstIndex = join.predecessors().indexOf(first);
        int secondIndex = join.predecessors().indexOf(second);
        int cost = 0;
        for (Node phi = join.first(); phi != null && phi.is(Op.PHI); phi = phi.next()) {
            Node a = phi.arg(firstIndex);
            Node b = phi.arg(secondIndex);
            cost += a != b && a.isPlaced() && b.isPlaced() ? 3 * phi.type().dwords() : 0;
        }
        return cost;
    }

    /** Roughly the instructions of a block, or {@link #TOO_MUCH} if they may not run needlessly. */
    private static int cost(Block block) {
        int cost = 0;
        int nodes = 0;
        for (Node node = block.first(); node != null && node != block.last(); node = node.next()) {
            cost += cost(node);
            if (cost >= TOO_MUCH || ++nodes > MAX_ARM_NODES) {
                return TOO_MUCH;
            }
        }
        return cost;
    }

    private static int cost(Node node) {
        if (node.is(Op.LOAD)
                && node.access().is(Access.INVARIANT)
                && node.access().is(Access.DEREFERENCEABLE)) {
            return node.has(Flags.PINNED) ? TOO_MUCH : 1;
        }
        if (node.has(Flags.EFFECTS)) {
            return TOO_MUCH;
        }
        return switch (node.op()) {
            case PHI, TUPLE, EXTRACT, RESULT, INPUT, FRAME, FNEG16, FNEG32, FNEG64, FABS16, FABS32, FABS64 -> 0;
            case ADD64, SUB64, MUL32, UMULHI32, SMULHI32, UMULWIDE, SMULWIDE, ADDRESS -> 2;
            case MUL64, FADD64, FMUL64, FMA64 -> 4;
            case MACHINE -> node.opcode().has(Trait.TRANS) ? 2 : 1;
            case INLINE_ASM -> TOO_MUCH;
            default -> 1;
        };
    }
}
