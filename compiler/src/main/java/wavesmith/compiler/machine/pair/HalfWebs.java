package wavesmith.compiler.machine.pair;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Weighs the packs of halves. Joining two halves takes an instruction and so does parting them, so packs that feed each other
 * form a web, which pays or not as a whole.
 */
final class HalfWebs {
    private static final int DEEPEST_WEIGHED_LOOP = 4;

    private final Pairs pairs;
    /** By node id, one more than the index of the pack of halves that holds it. */
    private final int[] packNumbers;
    /** By node id, the uses that can read it where it lies in its pack. */
    private final int[] packedUses;

    private final int[] parents;
    private final float[] savings;

    private HalfWebs(Function function, Pairs pairs, int packCount) {
        this.pairs = pairs;
        this.packNumbers = new int[function.nodeCount()];
        this.packedUses = new int[function.nodeCount()];
        this.parents = new int[packCount];
        this.savings = new float[packCount];
    }

    /** The packs without those of the webs that would save nothing. */
    static List<Pairs.Pack> worthwhile(Function function, List<Pairs.Pack> packs, Pairs pairs, List<Node> joins) {
        List<Pairs.Pack> kept = new ArrayList<>();
        List<Pairs.Pack> halves = new ArrayList<>();
        for (Pairs.Pack pack : packs) {
            (pack.element() == Element.HALF ? halves : kept).add(pack);
        }
        if (!halves.isEmpty()) {
            HalfWebs webs = new HalfWebs(function, pairs, halves.size());
            webs.weigh(halves, joins);
            for (int i = 0; i < halves.size(); i++) {
                if (webs.savings[webs.root(i)] > 0) {
                    kept.add(halves.get(i));
                }
            }
        }
        return kept;
    }

    private void weigh(List<Pairs.Pack> packs, List<Node> joins) {
        for (int i = 0; i < packs.size(); i++) {
            parents[i] = i;
            packNumbers[packs.get(i).low().id()] = i + 1;
            packNumbers[packs.get(i).high().id()] = i + 1;
        }
        for (int i = 0; i < packs.size(); i++) {
            weighOperands(i, packs.get(i).low(), packs.get(i).high());
        }
        for (Node join : joins) {
            if (join.is(Op.PACK16) && isPack(join.arg(0), join.arg(1))) {
                packedUses[join.arg(1).id()]++;
                save(packNumbers[join.arg(0).id()] - 1, pairs.isUpper(join.arg(0), Element.HALF) ? 0 : 1, join.block());
            }
        }
        for (int i = 0; i < packs.size(); i++) {
            Node high = packs.get(i).high();
            if (high.uses() > packedUses[high.id()]) {
                // The shift sinks no further than its pack.
                save(i, -1, high.block());
            }
        }
    }

    private void weighOperands(int pack, Node low, Node high) {
        boolean isPhi = low.is(Op.PHI);
        save(pack, isPhi ? 0 : 1, low.block());
        for (int i = 0; i < low.argCount(); i++) {
            Node x = Element.HALF.operand(low, i);
            Node y = Element.HALF.operand(high, i);
            Block place = isPhi ? low.block().predecessor(i) : low.block();
            packedUses[x.id()]++;
            packedUses[y.id()]++;
            if (isPack(x, y)) {
                unite(pack, packNumbers[x.id()] - 1);
            }
            // Only an instruction can pick its halves.
            boolean isShuffled = isPhi && !x.isConstant() && (x == y || pairs.isUpper(x, Element.HALF));
            save(pack, isShuffled ? -1 : -pairs.costOfHalves(x, y), place);
        }
    }

    private boolean isPack(Node x, Node y) {
        return packNumbers[x.id()] != 0 && pairs.partner(x) == y;
    }

    private void save(int pack, float instructions, Block block) {
        savings[root(pack)] += instructions * (1 << (3 * Math.min(block.loopDepth(), DEEPEST_WEIGHED_LOOP)));
    }

    private void unite(int first, int second) {
        int kept = root(first);
        int merged = root(second);
        if (kept != merged) {
            parents[merged] = kept;
            savings[kept] += savings[merged];
        }
    }

    private int root(int pack) {
        int index = pack;
        while (parents[index] != index) {
            parents[index] = parents[parents[index]];
            index = parents[index];
        }
        return index;
    }
}
