package wavesmith.compiler.analysis;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Finds where the values of some regions of a function are used outside them. Nodes count their uses, so the search looks at a
 * block only while some of those are unaccounted for.
 */
public final class OutsideUses {
    /** For a block that is in no region. */
    public static final int NONE = 0;

    /** An argument of a node. */
    public record Use(Node user, int argument) {
        public Node value() {
            return user.arg(argument);
        }

        /** The node that needs the value: for a phi, the last of the block that it comes from. */
        public Node position() {
            return user.is(Op.PHI) ? user.block().predecessor(argument).terminator() : user;
        }
    }

    private final int[] regions;

    /** By region, how many uses of its values are still to be met. */
    private final int[] missing;

    private final List<Use> found = new ArrayList<>();

    private OutsideUses(int[] regions) {
        this.regions = regions;
        this.missing = new int[regions.length + 1];
    }

    /**
     * Control flow must be analysed.
     *
     * @param regions by the index of a block: for a run of blocks that make a region, one more than the index of the last
     */
    public static List<Use> of(Function function, int[] regions) {
        OutsideUses search = new OutsideUses(regions);
        List<Block> blocks = function.blocks();
        for (int i = 0; i < regions.length; i++) {
            search.visitPhis(blocks.get(i));
            if (regions[i] != NONE) {
                search.countUses(blocks.get(i), regions[i]);
            }
        }
        int open = 0;
        for (int i = 0; i < regions.length; i++) {
            open = search.visit(blocks.get(i), open) + search.missing[i + 1];
        }
        return search.found;
    }

    private int regionOf(Node value) {
        return value.isPlaced() ? regions[value.block().index()] : NONE;
    }

    private void visitPhis(Block block) {
        for (Node phi = block.first(); phi != null && phi.is(Op.PHI); phi = phi.next()) {
            for (int i = 0; i < phi.argCount(); i++) {
                int region = regionOf(phi.arg(i));
                missing[region]--;
                if (region != NONE && region != regions[block.predecessor(i).index()]) {
                    found.add(new Use(phi, i));
                }
            }
        }
    }

    private void countUses(Block block, int region) {
        int count = 0;
        for (Node node = block.first(); node != null; node = node.next()) {
            count += node.uses();
            for (int i = 0; i < node.argCount() && !node.is(Op.PHI); i++) {
                count -= regionOf(node.arg(i)) == region ? 1 : 0;
            }
        }
        missing[region] += count;
    }

    /** Looks for some uses of earlier regions, and gives how many are left. */
    private int visit(Block block, int open) {
        int left = open;
        for (Node node = block.first(); node != null && left > 0; node = node.next()) {
            for (int i = 0; i < node.argCount() && !node.is(Op.PHI); i++) {
                int region = regionOf(node.arg(i));
                if (region != NONE && region != regions[block.index()]) {
                    found.add(new Use(node, i));
                    left--;
                }
            }
        }
        return left;
    }
}
