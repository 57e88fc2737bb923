package wavesmith.compiler.machine.schedule;

import static wavesmith.isa.Opcodes.*;

import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.analysis.Ints;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.object.code.Accesses;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/**
 * Adds the edges that keep effects in order. A <em>fence</em> is crossed by no access to memory that can change, and a
 * <em>wall</em> by nothing at all.
 */
final class EffectOrder {
    private static final int NONE = -1;

    /** A store that would have to be compared with more accesses than this becomes a fence, which bounds the work. */
    private static final int MOST_OPEN_ACCESSES = 160;

    private final DependenceGraph graph;
    // The units since the last fence.
    private final Ints loads = new Ints(16);
    private final Ints stores = new Ints(16);

    private int fence;
    private int pinned;
    private int wall;
    private int firstAfterWall;
    private boolean hasScalarLoad;

    /** The block's first vector load after a scalar one. */
    private int firstVectorLoad;

    EffectOrder(DependenceGraph graph) {
        this.graph = graph;
    }

    void startBlock(int head) {
        loads.clear();
        stores.clear();
        fence = NONE;
        pinned = NONE;
        wall = NONE;
        firstAfterWall = head + 1;
        hasScalarLoad = false;
        firstVectorLoad = NONE;
    }

    void add(Node node, int unit) {
        follow(wall);
        if (!node.has(Flags.READS | Flags.WRITES | Flags.PINNED) || node.next() == null) {
            return;
        }
        if (node.has(Flags.PINNED)) {
            follow(pinned);
            pinned = unit;
        }
        if (isWall(node) || node != graph.node(unit)) {
            for (int earlier = firstAfterWall; earlier < unit; earlier++) {
                graph.order(earlier);
            }
            wall = unit;
            firstAfterWall = unit + 1;
            becomeFence(unit);
        } else if (node.detail() instanceof Access access && access.ordering().compareTo(Access.Ordering.ACQUIRE) < 0) {
            addAccess(node, access, unit);
        } else if (node.has(Flags.READS | Flags.WRITES)) {
            becomeFence(unit);
        }
    }

    private void addAccess(Node node, Access access, int unit) {
        if (!node.has(Flags.WRITES)) {
            keepTablesBehind(access, unit);
            if (!access.is(Access.UNCLOBBERED | Access.INVARIANT) || node.has(Flags.PINNED)) {
                follow(fence);
                followConflicting(stores, node);
            }
            if (!access.is(Access.INVARIANT)) {
                loads.add(unit);
            }
        } else if (loads.size() + stores.size() > MOST_OPEN_ACCESSES) {
            becomeFence(unit);
        } else {
            follow(fence);
            followConflicting(loads, node);
            followConflicting(stores, node);
            stores.add(unit);
        }
    }

    /**
     * Scalar loads return in any order, so a vector load that needs one of them waits for all. The read of a table is therefore
     * better left in the shadow of that load than sent off with the kernel's arguments.
     */
    private void keepTablesBehind(Access access, int unit) {
        UnitKind kind = graph.kind(unit);
        if (kind == UnitKind.SCALAR_LOAD) {
            hasScalarLoad = true;
            follow(access.is(Access.INVARIANT) && !access.is(Access.DEREFERENCEABLE) ? firstVectorLoad : NONE);
        } else if (kind == UnitKind.VECTOR_LOAD && hasScalarLoad && firstVectorLoad == NONE) {
            firstVectorLoad = unit;
        }
    }

    private void becomeFence(int unit) {
        follow(fence);
        while (!loads.isEmpty()) {
            graph.order(loads.pop());
        }
        while (!stores.isEmpty()) {
            graph.order(stores.pop());
        }
        fence = unit;
    }

    private void follow(int unit) {
        if (unit != NONE) {
            graph.order(unit);
        }
    }

    private void followConflicting(Ints accesses, Node node) {
        for (int i = 0; i < accesses.size(); i++) {
            if (Aliasing.mayOverlap(graph.node(accesses.get(i)), node)) {
                graph.order(accesses.get(i));
            }
        }
    }

    private static boolean isBarrier(Opcode opcode) {
        return opcode.id() == S_BARRIER || opcode.id() == S_BARRIER_SIGNAL || opcode.id() == S_BARRIER_WAIT;
    }

    /** Whatever changes the active lanes, the mode or a fixed register, or is there to mark a point in time. */
    private static boolean isWall(Node node) {
        if (!node.is(Op.MACHINE)) {
            return true;
        }
        if (node.has(Flags.SOFT_WAIT)) {
            return (node.immediate() & Accesses.NO_MOTION) != 0;
        }
        Opcode opcode = node.opcode();
        return node.register() != Operand.NONE
                || opcode.has(Trait.WRITES_EXEC)
                || opcode.id() == S_SETPRIO
                || (opcode.has(Trait.SIDE_EFFECT)
                        && !isBarrier(opcode)
                        && !opcode.format().isVectorAlu());
    }
}
