package wavesmith.compiler.opt;

import java.util.Objects;
import wavesmith.compiler.analysis.LikelyDivergence;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Does work that two blocks repeat once before them both, where a wave would otherwise do it twice or where every path
 * does it anyway. The registers that this ties up are limited for each block that the value passes through.
 */
final class PartialRedundancy {
    private static final int MAX_DISTANCE = 128;
    private static final int MAX_VECTOR_REGISTERS = 6;
    private static final int MAX_SCALAR_REGISTERS = 16;

    private final LikelyDivergence divergence;

    /** By block index. */
    private final int[] vectorRegisters;

    private final int[] scalarRegisters;

    PartialRedundancy(Function function, LikelyDivergence divergence) {
        this.divergence = divergence;
        vectorRegisters = new int[function.blocks().size()];
        scalarRegisters = new int[function.blocks().size()];
    }

    /** Moves a node up to where it can stand for a later equal one, if that pays. */
    boolean hoists(Node earlier, Node later) {
        Block first = earlier.block();
        Block second = later.block();
        Node following = earlier.next();
        if (second.index() - first.index() > MAX_DISTANCE || (following != null && following.is(Op.RESULT))) {
            return false;
        }
        // The ancestor of the second block that lies directly below the common dominator.
        Block side = second;
        while (!Objects.requireNonNull(side.dominator()).dominates(first)) {
            side = side.dominator();
        }
        Block common = Objects.requireNonNull(side.dominator());
        boolean isOnEveryPath = common.successors().contains(first)
                && common.successors().contains(second)
                && first.predecessors().size() == 1
                && second.predecessors().size() == 1;
        boolean mayRunTwice = side.predecessors().size() > 1 || divergence.holds(common.terminator());
        if (!(isOnEveryPath || (mayRunTwice && canRunNeedlessly(earlier)) || isSampler(earlier))
                || (common.loop() != null
                        && !(common.loop().contains(first) && common.loop().contains(second)))
                || !reserves(earlier, common.index(), second.index())) {
            return false;
        }
        common.insertBefore(common.terminator(), earlier);
        return true;
    }

    private static boolean canRunNeedlessly(Node node) {
        return !node.has(Flags.EFFECTS) || node.access().is(Access.DEREFERENCEABLE);
    }

    private static boolean isSampler(Node node) {
        return node.is(Op.TUPLE)
                && node.argCount() == 4
                && node.arg(0).isConstant()
                && node.arg(1).isConstant()
                && node.arg(0) != node.arg(1);
    }

    private boolean reserves(Node node, int from, int to) {
        if (to - from > MAX_DISTANCE) {
            return false;
        }
        boolean isScalar = node.type().isBool()
                || (!divergence.holds(node) && node.op().compareTo(Op.READFIRSTLANE) <= 0 && !node.is(Op.MACHINE));
        int[] registers = isScalar ? scalarRegisters : vectorRegisters;
        int more = node.is(Op.EXTRACT) ? 0 : node.type().dwords();
        for (int i = 0; i < node.argCount(); i++) {
            more -= node.arg(i).isPlaced() && node.arg(i).uses() == 2
                    ? node.arg(i).type().dwords()
                    : 0;
        }
        for (int i = from; i < to && more > 0; i++) {
            if (registers[i] + more > (isScalar ? MAX_SCALAR_REGISTERS : MAX_VECTOR_REGISTERS)) {
                return false;
            }
        }
        for (int i = from; i < to && more > 0; i++) {
            registers[i] += more;
        }
        return true;
    }
}
