package wavesmith.compiler.machine.pair;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Pairs operations on halves, and on floats where the target can, into packed ones (Larsen and Amarasinghe, "Exploiting superword
 * level parallelism with multimedia instruction sets", 2000).
 *
 * <p>Pairs grow from values that lie side by side anyway: first upward from those that are joined for a store or a matrix
 * instruction, through operands and phis, and then downward from those that come in one tuple. A value is paired once, so nothing
 * is searched twice.
 */
public final class Pairing {
    /** What a pair of floats may cost in moves. It saves one instruction, and ties the allocator's hands a little. */
    private static final float MOST_FLOAT_COST = 0.6f;

    /** How much two operations must have in common. The surest matches are made first. */
    private enum Match {
        /** They read neighbours, and share each operand that has many uses. */
        BROADCASTS,
        /** They read neighbours. */
        NEIGHBOURS,
        /** They follow each other. */
        ANY
    }

    private final Candidates candidates;
    private final Pairs pairs;
    private final List<Pairs.Pack> packs = new ArrayList<>();
    /** Packs whose operands have yet to be paired. */
    private final List<Pairs.Pack> growing = new ArrayList<>();

    private Pairing(Function function, Candidates candidates) {
        this.candidates = candidates;
        this.pairs = new Pairs(function);
    }

    public static void run(Function function) {
        Candidates candidates = new Candidates(function);
        if (candidates.operations().size() < 2 || !function.find(Op.WHOLE_WAVE).isEmpty()) {
            return;
        }
        ControlFlow.analyse(function);
        Pairing pairing = new Pairing(function, candidates);
        pairing.growFromJoins();
        pairing.growFromOperands(Match.BROADCASTS);
        pairing.growFromOperands(Match.NEIGHBOURS);
        pairing.growFromOperands(Match.ANY);
        List<Pairs.Pack> packs = HalfWebs.worthwhile(function, pairing.packs, pairing.pairs, candidates.joins());
        if (!packs.isEmpty()) {
            PackWriter.write(function, packs);
        }
    }

    private void growFromJoins() {
        for (Node join : candidates.joins()) {
            if (join.is(Op.PACK16)) {
                want(join.arg(0), join.arg(1), Element.HALF, join.block());
                packBeforeConversion(join.arg(0), join.arg(1));
            }
            int position = 0;
            for (int i = 0; join.is(Op.TUPLE) && i + 1 < join.argCount(); i++) {
                if (position % 2 == 0) {
                    want(join.arg(i), join.arg(i + 1), Element.FLOAT, join.block());
                }
                position += join.arg(i).type().dwords();
            }
            grow();
        }
    }

    /** Floats that are narrowed and joined need not lie side by side, but are likely to be computed alike. */
    private void packBeforeConversion(Node low, Node high) {
        if (Candidates.narrows(low) && Candidates.narrows(high)) {
            Node x = low.arg(0);
            Node y = high.arg(0);
            if (pairs.isSingle(x) && pairs.isSingle(y) && candidates.areAlike(x, y, Element.FLOAT)) {
                pack(x, y, Element.FLOAT);
            }
        }
    }

    /** Operations whose operands have the same homes meet in a hash table. */
    private void growFromOperands(Match match) {
        @Nullable
        Node[] waiting =
                new Node[4 * Integer.highestOneBit(candidates.operations().size())];
        for (Node node : candidates.operations()) {
            if (pairs.partner(node) == null) {
                int slot = (int) (signature(node, match) >>> 32) & (waiting.length - 1);
                Node other = waiting[slot];
                if (other == null || !packMatch(other, node, match)) {
                    waiting[slot] = node;
                }
                grow();
            }
        }
    }

    private long signature(Node node, Match match) {
        Element element = Element.of(node);
        long sum = mix(candidates.level(node)) + node.op().name().hashCode();
        for (int i = 0; i < node.argCount(); i++) {
            Node operand = element.operand(node, i);
            boolean takesAnyPartner = pairs.isSingle(operand)
                    && (operand.uses() <= 2 || match != Match.BROADCASTS)
                    && (element == Element.FLOAT || operand.is(Op.PHI) || candidates.includes(operand));
            sum += takesAnyPartner || operand.isConstant() ? 0 : mix(~pairs.home(operand, element));
        }
        return mix(sum);
    }

    private static long mix(long bits) {
        long product = bits * 0x9e3779b97f4a7c15L;
        return product ^ product >>> 29;
    }

    /** Two operations that read the two elements of some home are packed in the order of those. */
    private boolean packMatch(Node a, Node b, Match match) {
        Element element = Element.of(a);
        if (pairs.partner(a) != null || !candidates.areAlike(a, b, element)) {
            return false;
        }
        alignOperands(a, b, element);
        for (int i = 0; i < a.argCount(); i++) {
            Node x = element.operand(a, i);
            Node y = element.operand(b, i);
            if (x != y && pairs.shareHome(x, y, element)) {
                return pairs.isUpper(x, element) ? pack(b, a, element) : pack(a, b, element);
            }
        }
        return match == Match.ANY && pack(a, b, element);
    }

    private void grow() {
        while (!growing.isEmpty()) {
            Pairs.Pack pack = growing.removeLast();
            Element element = pack.element();
            for (int i = 0; i < pack.low().argCount(); i++) {
                want(
                        element.operand(pack.low(), i),
                        element.operand(pack.high(), i),
                        element,
                        pack.low().block());
            }
        }
    }

    /** Takes note that a block reads two values as one operand. */
    private void want(Node low, Node high, Element element, Block reader) {
        if (low == high || !pairs.isSingle(low) || !pairs.isSingle(high)) {
            return;
        }
        boolean isPacked = candidates.areAlike(low, high, element) && pack(low, high, element);
        // A move after a loop is cheaper than what another partner may save in it.
        if (!isPacked
                && element == Element.FLOAT
                && !(candidates.includes(low) && low.block().loopDepth() > reader.loopDepth())) {
            pairs.add(low, high);
        }
    }

    private boolean pack(Node low, Node high, Element element) {
        if (!low.is(Op.PHI)) {
            alignOperands(low, high, element);
            if (element == Element.FLOAT && costOfFloats(low, high) > MOST_FLOAT_COST) {
                return false;
            }
        }
        Pairs.Pack pack = new Pairs.Pack(low, high, element);
        pairs.add(pack);
        growing.add(pack);
        // The allocator keeps phis of floats side by side as they are.
        if (element == Element.HALF || !low.is(Op.PHI)) {
            packs.add(pack);
        }
        return true;
    }

    private float costOfFloats(Node low, Node high) {
        float cost = 0;
        for (int i = 0; i < low.argCount(); i++) {
            cost += pairs.costOfFloats(low, Element.FLOAT.operand(low, i), Element.FLOAT.operand(high, i));
        }
        return cost;
    }

    /** Exchanges the operands of the second operation if they then go better with those of the first. */
    private void alignOperands(Node a, Node b, Element element) {
        if (a.op().commutes()
                && affinity(a, 0, b, 1, element) + affinity(a, 1, b, 0, element)
                        > affinity(a, 0, b, 0, element) + affinity(a, 1, b, 1, element)) {
            b.swapArgs(0, 1);
        }
    }

    private int affinity(Node a, int first, Node b, int second, Element element) {
        Node x = element.operand(a, first);
        Node y = element.operand(b, second);
        return pairs.shareHome(x, y, element) ? 3 : x.op() == y.op() ? 1 : 0;
    }
}
