package wavesmith.compiler.opt.memory;

import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.analysis.DeadCode;
import wavesmith.compiler.analysis.Place;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Makes one load after a join of the loads that end all its predecessors, as for {@code c ? p[i] : p[j]}. Lanes that disagree
 * then wait for memory once, and what is left of the branch is short enough to become a select.
 */
final class JoinedLoads {
    private static final int MAX_DEPTH = 6;
    private static final int MAX_DISTANCE = 8;

    private final Block join;
    private final Builder builder;

    private JoinedLoads(Block join, Builder builder) {
        this.join = join;
        this.builder = builder;
    }

    /** Tells whether any were joined. The function must be analysed. */
    static boolean run(Builder builder) {
        boolean hasChanged = false;
        for (Block block : builder.function().blocks()) {
            if (block.predecessors().size() == 2 && !block.isLoopHeader() && endsArms(block)) {
                hasChanged |= new JoinedLoads(block, builder).joinAll();
            }
        }
        if (hasChanged) {
            DeadCode.remove(builder.function());
        }
        return hasChanged;
    }

    private static boolean endsArms(Block join) {
        return join.predecessor(0).successors().size() == 1
                && join.predecessor(1).successors().size() == 1;
    }

    private boolean joinAll() {
        boolean hasChanged = false;
        for (Node phi = join.first(); phi != null && phi.is(Op.PHI); phi = phi.next()) {
            if (leadToLoads(phi.arg(0), phi.arg(1), MAX_DEPTH)) {
                builder.before(join.afterPhis());
                builder.setLocation(phi.arg(0).location());
                phi.replaceWith(joined(phi.arg(0), phi.arg(1), 2 * MAX_DEPTH));
                hasChanged = true;
            }
        }
        return hasChanged;
    }

    private boolean leadToLoads(Node a, Node b, int depth) {
        int differing = depth == 0 ? -1 : differingArgument(a, b);
        return differing >= 0 && (a.is(Op.LOAD) || leadToLoads(a.arg(differing), b.arg(differing), depth - 1));
    }

    /** -1 unless the two are one operation, which can move to the join, with one argument that differs. */
    private int differingArgument(Node a, Node b) {
        if (!isOwnOf(0, a) || !isOwnOf(1, b) || !a.samePayload(b) || a.argCount() != b.argCount()) {
            return -1;
        }
        if (a.is(Op.LOAD)) {
            return areAlike(a, b) && canMoveDown(a) && canMoveDown(b) ? 0 : -1;
        }
        int differing = -1;
        for (int i = 0; i < a.argCount(); i++) {
            if (a.arg(i) != b.arg(i)) {
                // A constant operand is often what makes an operation cheap.
                if (differing >= 0
                        || !a.arg(i).type().equals(b.arg(i).type())
                        || (a.arg(i).isConstant() && !a.is(Op.PTRADD))) {
                    return -1;
                }
                differing = i;
            }
        }
        return a.op().isBetween(Op.ADD, Op.PTRADD) ? differing : -1;
    }

    private boolean isOwnOf(int edge, Node value) {
        return value.uses() == 1 && value.isPlaced() && value.block() == join.predecessor(edge);
    }

    /** A choice between objects would hide them, and keep a slot on the stack. Constants are better off in scalar loads. */
    private static boolean areAlike(Node a, Node b) {
        Node root = Place.of(a.arg(0)).root();
        return Aliasing.isPlain(a)
                && a.access().space() != AddressSpace.CONSTANT
                && root == Place.of(b.arg(0)).root()
                && !root.is(Op.ALLOCA);
    }

    private static boolean canMoveDown(Node load) {
        Node later = load.next();
        for (int i = 0; i < MAX_DISTANCE && later != null && !later.has(Flags.WRITES | Flags.PINNED); i++) {
            later = later.next();
        }
        return later == load.block().terminator();
    }

    private Node joined(Node a, Node b, int depth) {
        if (a == b) {
            return a;
        }
        int differing = depth == 0 ? -1 : differingArgument(a, b);
        if (differing < 0) {
            return builder.phi(join, a.type(), a, b);
        }
        Node[] arguments = a.args();
        arguments[differing] = joined(a.arg(differing), b.arg(differing), depth - 1);
        Node node = builder.add(a.op(), a.type(), 0, arguments);
        node.copyPayload(a);
        node.clearFlags(Flags.PROMISES & ~b.flags());
        return node;
    }
}
