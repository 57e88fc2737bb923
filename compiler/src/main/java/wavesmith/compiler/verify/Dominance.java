package wavesmith.compiler.verify;

import static wavesmith.compiler.verify.Verifier.require;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Checks that definitions dominate their uses. It finds dominators by intersecting sets, and so shares nothing with the
 * analysis that passes use, whose recorded answer it checks too.
 */
final class Dominance {
    private final @Nullable BitSet[] dominators; // By block id; null for a block that cannot be reached.

    private Dominance(Function function) {
        dominators = new BitSet[function.blockCount()];
        BitSet onlyEntry = new BitSet();
        onlyEntry.set(function.entry().id());
        dominators[function.entry().id()] = onlyEntry;
        List<Block> changed = new ArrayList<>(List.of(function.entry()));
        for (int next = 0; next < changed.size(); next++) {
            Block block = changed.get(next);
            for (Block successor : block.successors()) {
                BitSet known = dominators[successor.id()];
                BitSet common =
                        (BitSet) Objects.requireNonNull(dominators[block.id()]).clone();
                common.set(successor.id());
                if (known != null) {
                    common.and(known);
                }
                if (!common.equals(known)) {
                    dominators[successor.id()] = common;
                    changed.add(successor);
                }
            }
        }
    }

    static void check(Function function) {
        Dominance dominance = new Dominance(function);
        boolean[] isSeen = new boolean[function.nodeCount()];
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                for (int i = 0; i < node.argCount(); i++) {
                    Node value = node.arg(i);
                    Block at = node.is(Op.PHI) ? block.predecessor(i) : block;
                    boolean isAvailable = !value.isPlaced()
                            || (dominance.dominates(value.block(), at)
                                    && (node.is(Op.PHI) || value.block() != block || isSeen[value.id()]));
                    require(isAvailable, node, "an argument does not dominate its use");
                }
                isSeen[node.id()] = true;
            }
        }
        if (function.isAnalysed()) {
            dominance.checkRecord(function.blocks());
        }
    }

    private boolean dominates(Block dominator, Block block) {
        BitSet set = dominators[block.id()];
        return set == null || set.get(dominator.id());
    }

    private void checkRecord(List<Block> blocks) {
        for (int i = 0; i < blocks.size(); i++) {
            Block block = blocks.get(i);
            Block parent = block.dominator();
            boolean isRight = parent == null ? i == 0 : dominates(parent, block) && depth(parent) + 1 == depth(block);
            require(isRight && block.index() == i, block, "control flow has changed, but its analysis counts as valid");
        }
    }

    private int depth(Block block) {
        BitSet set = dominators[block.id()];
        return set == null ? -2 : set.cardinality();
    }
}
