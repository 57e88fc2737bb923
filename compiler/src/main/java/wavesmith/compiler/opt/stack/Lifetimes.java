package wavesmith.compiler.opt.stack;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Finds from llvm.lifetime.start and llvm.lifetime.end which stack slots may be alive at the same time. */
public final class Lifetimes {
    /** The work grows with the square of the slots, so more than these are all taken to conflict. */
    public static final int MAX_SLOTS = 1024;

    private final int[] slotNumbers; // By node id; -1 for any other node.
    private final BitSet[] conflicts;

    private Lifetimes(Function function, List<Node> slots) {
        slotNumbers = new int[function.nodeCount()];
        Arrays.fill(slotNumbers, -1);
        conflicts = new BitSet[slots.size()];
        for (int i = 0; i < conflicts.length; i++) {
            slotNumbers[slots.get(i).id()] = i;
            conflicts[i] = new BitSet();
        }
    }

    private static boolean starts(Node marker) {
        return marker.intrinsic().equals("lifetime.start");
    }

    /** For each slot, the positions in the list of those that it must not overlap. */
    public static BitSet[] conflicts(Function function, List<Node> slots, List<Node> markers) {
        if (slots.isEmpty()) {
            return new BitSet[0];
        }
        Lifetimes lifetimes = new Lifetimes(function, slots);
        BitSet atEntry = new BitSet();
        atEntry.set(0, slots.size());
        boolean isUnderstood = !markers.isEmpty() && slots.size() <= MAX_SLOTS;
        for (Node marker : markers) {
            int slot = lifetimes.slotOf(marker);
            isUnderstood &= slot >= 0;
            if (slot >= 0 && starts(marker)) {
                atEntry.clear(slot);
            }
        }
        if (isUnderstood) {
            lifetimes.flow(function, atEntry);
        } else {
            atEntry.set(0, slots.size());
            Arrays.fill(lifetimes.conflicts, atEntry);
        }
        return lifetimes.conflicts;
    }

    private int slotOf(Node marker) {
        Node pointer = marker.arg(marker.argCount() - 1);
        while (pointer.is(Op.ADDRSPACECAST)) {
            pointer = pointer.arg(0);
        }
        return slotNumbers[pointer.id()];
    }

    private void flow(Function function, BitSet atEntry) {
        for (int slot = atEntry.nextSetBit(0); slot >= 0; slot = atEntry.nextSetBit(slot + 1)) {
            conflicts[slot].or(atEntry);
        }
        BitSet[] aliveAfter = new BitSet[function.blockCount()];
        Arrays.setAll(aliveAfter, _ -> new BitSet());
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Block block : function.blocks()) {
                BitSet alive = block == function.entry() ? (BitSet) atEntry.clone() : new BitSet();
                for (Block predecessor : block.predecessors()) {
                    alive.or(aliveAfter[predecessor.id()]);
                }
                step(block, alive);
                changed |= !alive.equals(aliveAfter[block.id()]);
                aliveAfter[block.id()] = alive;
            }
        }
        for (int slot = 0; slot < conflicts.length; slot++) {
            for (int other = conflicts[slot].nextSetBit(0); other >= 0; other = conflicts[slot].nextSetBit(other + 1)) {
                conflicts[other].set(slot);
            }
        }
    }

    private void step(Block block, BitSet alive) {
        for (Node node = block.first(); node != null; node = node.next()) {
            if (node.marksLifetime()) {
                int slot = slotOf(node);
                alive.set(slot, starts(node));
                if (starts(node)) {
                    conflicts[slot].or(alive);
                }
            }
        }
    }
}
