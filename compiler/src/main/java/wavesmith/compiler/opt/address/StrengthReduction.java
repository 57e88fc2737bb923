package wavesmith.compiler.opt.address;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Extension;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;

/**
 * Finds a cheaper way to a value than the one that is written: from a neighbour that is one stride away, by a counter of its
 * own, from a part that a loop does not change, or as a scalar base and a vector offset. Values must come in the order of the code.
 */
final class StrengthReduction {
    /** How many earlier values of a block are tried as neighbours. */
    private static final int MAX_NEIGHBOURS = 6;

    private static final int MAX_STRIDE_TERMS = 2;

    /** How many dwords of each bank may be added to those that live throughout a loop. */
    private static final int MAX_CARRIED_DWORDS = 16;

    private static final int TOO_DEAR = 1000;

    private final SumBuilder builder;
    private final Expansion expansion;
    private final LoopSums loopSums;
    private final KnownBits known;
    private final SumTable table;
    private final List<SumTable.Entry> recent = new ArrayList<>();

    /** By the index of a loop's header, the scalar dwords and then the vector ones. */
    private final int[] carried;

    private Node position;
    private @Nullable Loop loop;

    StrengthReduction(SumBuilder builder, Expansion expansion, LoopSums loopSums, KnownBits known) {
        this.builder = builder;
        this.expansion = expansion;
        this.loopSums = loopSums;
        this.known = known;
        table = new SumTable(builder.function().nodeCount() / 4);
        carried = new int[2 * builder.function().blocks().size()];
        position = builder.none();
    }

    /** Moves on to the place before a node, where the next values are needed. */
    void moveTo(Node node) {
        if (!recent.isEmpty() && recent.getLast().block() != node.block()) {
            recent.clear();
        }
        position = node;
        loop = node.block().loop();
        builder.before(node);
    }

    /** What has the terms of a sum and is there already, if anything. */
    SumTable.@Nullable Entry find(LinearSum sum) {
        return table.find(sum, position.block());
    }

    /** Offers a node, which is worth the terms of a sum and a constant, to later values. */
    SumTable.Entry remember(Node node, LinearSum terms, long constant) {
        if (recent.size() == MAX_NEIGHBOURS) {
            recent.removeFirst();
        }
        recent.add(table.enter(node, terms, constant, position.block()));
        return recent.getLast();
    }

    /** The terms of a value's sum by the cheapest way, unless that takes {@code limit} instructions or more. */
    SumTable.@Nullable Entry reduce(Node value, LinearSum sum, int limit) {
        if (limit <= 1 || !areAvailable(sum)) {
            return null;
        }
        SumTable.Entry neighbour = null;
        int best = limit;
        for (int i = recent.size() - 1; i >= 0; i--) {
            int price = priceFrom(recent.get(i), sum);
            if (price < best) {
                best = price;
                neighbour = recent.get(i);
            }
        }
        LinearSum offset = sum.isPair() ? sum.only(builder::isDivergent) : sum;
        if (sum.isPair() && fitsDword(offset)) {
            LinearSum base = sum.minus(offset);
            int price = price(base) + price(offset.low());
            if (price < best) {
                Node scalar = obtain(base);
                return remember(builder.plus(scalar, Extension.ZERO.apply(builder, obtain(offset.low()))), sum, 0);
            }
        }
        SumTable.Entry inLoop = loop == null ? null : reduceInLoop(value, sum, loop, best);
        return inLoop != null || neighbour == null ? inLoop : stepFrom(neighbour, sum);
    }

    private SumTable.@Nullable Entry reduceInLoop(Node value, LinearSum sum, Loop around, int limit) {
        LinearSum shallow = expansion.of(value, around);
        // The offsets of LDS are unsigned, so no constant may stay in a base that others could lie below.
        LinearSum near = sum.isPair() || shallow.constant() == sum.constant() ? shallow : sum;
        LinearSum fixed = near.only(term -> LoopSums.isInvariant(term, around));
        LinearSum varying = near.minus(fixed);
        int whole = price(near);
        int apart = price(fixed) + price(varying) + builder.costOfAddition(sum.isPair(), builder.isDivergent(sum));
        if (Math.min(whole, apart) >= limit) {
            return null;
        }
        Node node = whole <= apart ? obtain(near) : builder.plus(obtain(fixed), obtain(varying));
        return remember(node, sum, sum.wrap(sum.constant() - near.constant()));
    }

    /** A term of an earlier sum may have gone with the arithmetic that it stood in. */
    private static boolean areAvailable(LinearSum sum) {
        for (int i = 0; i < sum.size(); i++) {
            Node factor = sum.term(i).factor();
            if (!sum.term(i).value().isPlaced() || (factor != null && !factor.isPlaced())) {
                return false;
            }
        }
        return true;
    }

    private boolean fitsDword(LinearSum sum) {
        double greatest = 0;
        for (int i = 0; i < sum.size(); i++) {
            Summand term = sum.term(i);
            double factor = term.factor() == null ? 1 : greatest(term.factor(), term.factorExtension());
            if (term.scale() < 0) {
                return false;
            }
            greatest += greatest(term.value(), term.extension()) * factor * (double) term.scale();
        }
        return sum.size() > 0 && greatest < 0x1p32;
    }

    private double greatest(Node value, Extension extension) {
        return extension != Extension.SIGN && known.fitsUnsigned(value, 32) ? (double) known.possible(value) : 0x1p32;
    }

    // Neighbours.

    private int priceFrom(SumTable.Entry neighbour, LinearSum sum) {
        if (neighbour.terms().isPair() != sum.isPair() || !neighbour.node().isPlaced()) {
            return TOO_DEAR;
        }
        LinearSum stride = sum.minus(neighbour.terms());
        if (builder.isDivergent(neighbour.terms()) != builder.isDivergent(sum)
                || stride.size() > MAX_STRIDE_TERMS
                || !areAvailable(stride)) {
            return TOO_DEAR;
        }
        if (builder.isDivergent(stride)) {
            return price(stride) + builder.costOfAddition(sum.isPair(), true);
        }
        // A new stride is likely to serve the next value too.
        return price(stride) / 2
                + builder.costOfAddition(sum.isPair(), builder.isDivergent(sum) && !stepsBase(neighbour.node()));
    }

    private boolean stepsBase(Node address) {
        return builder.hasScalarBase(address)
                && builder.costOfAddition(true, false) <= builder.costOfAddition(true, true);
    }

    private SumTable.Entry stepFrom(SumTable.Entry neighbour, LinearSum sum) {
        LinearSum difference = sum.minus(neighbour.terms());
        Node stride = obtain(difference);
        Node from = neighbour.node();
        Node node = stepsBase(from) && !builder.isDivergent(difference)
                ? builder.plus(builder.plus(from.arg(0), stride), from.arg(1))
                : builder.plus(from, stride);
        return remember(node, sum, neighbour.constant());
    }

    // The terms of a sum, without its constant.

    private int price(LinearSum sum) {
        if (sum.size() == 0 || exactly(sum) != null) {
            return 0;
        }
        int cost = builder.cost(sum);
        if (loop == null || cost == 0 || !hasRoomFor(sum, loop)) {
            return cost;
        }
        if (LoopSums.isInvariant(sum, loop)) {
            return 0;
        }
        return stepsCheaper(sum, loop) ? builder.costOfAddition(sum.isPair(), builder.isDivergent(sum)) : cost;
    }

    private Node obtain(LinearSum sum) {
        Node node = exactly(sum);
        if (node != null) {
            return node;
        }
        LinearSum terms = sum.only(_ -> true);
        Block block = position.block();
        boolean isCarried = loop != null
                && (LoopSums.isInvariant(terms, loop) || stepsCheaper(terms, loop))
                && hasRoomFor(terms, loop);
        if (loop != null && isCarried) {
            carried[slotOf(terms, loop)] +=
                    builder.cost(terms) == 0 ? 0 : terms.type().dwords();
            node = LoopSums.isInvariant(terms, loop) ? loopSums.hoist(terms, loop) : loopSums.step(terms, loop);
            block = loop.header();
            builder.before(position);
        } else {
            node = builder.build(terms);
        }
        table.enter(node, terms, 0, block);
        return node;
    }

    private @Nullable Node exactly(LinearSum sum) {
        SumTable.Entry entry = find(sum);
        return entry != null && entry.constant() == 0 ? entry.node() : null;
    }

    private boolean stepsCheaper(LinearSum sum, Loop around) {
        return builder.cost(sum) > builder.costOfAddition(sum.isPair(), builder.isDivergent(sum))
                && loopSums.canStep(sum, around);
    }

    private boolean hasRoomFor(LinearSum sum, Loop around) {
        return carried[slotOf(sum, around)] < MAX_CARRIED_DWORDS;
    }

    private int slotOf(LinearSum sum, Loop around) {
        return 2 * around.header().index() + (builder.isDivergent(sum) ? 1 : 0);
    }
}
