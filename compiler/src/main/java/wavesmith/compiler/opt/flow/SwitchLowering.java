package wavesmith.compiler.opt.flow;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Edges;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;

/** Replaces a switch with a balanced tree of compares, whose leaves test a few ranges of values in turn. */
final class SwitchLowering {
    /** A branch costs several instructions once lanes may diverge, so a short chain beats a further split. */
    private static final int MAX_CHAIN = 4;

    /** Signed bounds, both included. */
    private record Range(long low, long high, Block target) {}

    private final Builder builder;
    private final Node value;
    private final Block fallback;
    private final boolean isExhaustive;

    private SwitchLowering(Block block) {
        builder = new Builder(block.function());
        builder.setLocation(block.terminator().location());
        value = block.terminator().arg(0);
        fallback = block.successor(0);
        isExhaustive = fallback.afterPhis().is(Op.UNREACHABLE);
    }

    static void lower(Block block) {
        SwitchLowering lowering = new SwitchLowering(block);
        List<Range> ranges = lowering.ranges(block);
        Map<Block, List<Node>> phiValues = new LinkedHashMap<>();
        for (Block target : block.successors()) {
            if (!phiValues.containsKey(target)) {
                phiValues.put(target, Edges.incoming(target, block));
                Edges.forget(target, block);
            }
        }
        block.successors().clear();
        block.terminator().remove();
        long lowest = -1L << (lowering.value.type().bits() - 1);
        lowering.decide(block, ranges, lowest, ~lowest);
        phiValues.forEach(Edges::extendPhis);
    }

    private List<Range> ranges(Block block) {
        long[] cases = block.terminator().detail(Detail.Cases.class).values();
        int unused = -value.type().bits();
        List<Range> single = new ArrayList<>();
        for (int i = 0; i < cases.length; i++) {
            long signed = cases[i] << unused >> unused;
            if (block.successor(i + 1) != fallback) {
                single.add(new Range(signed, signed, block.successor(i + 1)));
            }
        }
        single.sort((a, b) -> Long.compare(a.low(), b.low()));
        List<Range> ranges = new ArrayList<>();
        for (Range next : single) {
            Range last = ranges.isEmpty() ? null : ranges.getLast();
            if (last != null && last.target() == next.target() && (isExhaustive || last.high() + 1 == next.low())) {
                ranges.set(ranges.size() - 1, new Range(last.low(), next.high(), next.target()));
            } else {
                ranges.add(next);
            }
        }
        return ranges;
    }

    /** Ends an open block, in which the value is known to lie from {@code low} to {@code high}. */
    private void decide(Block block, List<Range> ranges, long low, long high) {
        builder.atEnd(block);
        if (ranges.size() > MAX_CHAIN) {
            int half = ranges.size() / 2;
            long pivot = ranges.get(half).low();
            Block below = block.function().newBlock();
            Block above = block.function().newBlock();
            builder.branch(compare(Predicate.SLT, value, pivot), below, above);
            decide(below, ranges.subList(0, half), low, pivot - 1);
            decide(above, ranges.subList(half, ranges.size()), pivot, high);
        } else {
            chain(new ArrayList<>(ranges), low, high);
        }
    }

    /** Tests all ranges of one target with a single branch. */
    private void chain(List<Range> ranges, long low, long high) {
        Block last = isExhaustive || covers(ranges, low, high) ? lastTarget(ranges) : fallback;
        ranges.removeIf(range -> range.target() == last);
        if (ranges.isEmpty()) {
            builder.jump(last);
        }
        while (!ranges.isEmpty()) {
            Block target = ranges.getFirst().target();
            Node condition = contains(ranges.removeFirst(), low, high);
            for (Range range : ranges) {
                if (range.target() == target) {
                    condition = builder.add(Op.OR, condition.type(), 0, condition, contains(range, low, high));
                }
            }
            ranges.removeIf(range -> range.target() == target);
            Block otherwise = ranges.isEmpty() ? last : builder.function().newBlock();
            builder.branch(condition, target, otherwise);
            builder.atEnd(otherwise);
        }
    }

    private Block lastTarget(List<Range> ranges) {
        return ranges.isEmpty() ? fallback : ranges.getLast().target();
    }

    private static boolean covers(List<Range> ranges, long low, long high) {
        long next = low;
        for (Range range : ranges) {
            if (range.low() != next) {
                return false;
            }
            next = range.high() + 1;
        }
        return !ranges.isEmpty() && next == high + 1;
    }

    private Node contains(Range range, long low, long high) {
        if (range.low() == range.high()) {
            return compare(Predicate.EQ, value, range.low());
        }
        if (range.low() == low || range.high() == high) {
            return range.low() == low
                    ? compare(Predicate.SLE, value, range.high())
                    : compare(Predicate.SGE, value, range.low());
        }
        Node distance = range.low() == 0 ? value : builder.add(Op.SUB, value.type(), 0, value, number(range.low()));
        return compare(Predicate.ULE, distance, range.high() - range.low());
    }

    private Node compare(int predicate, Node left, long right) {
        return builder.compare(Op.ICMP, predicate, left, number(right));
    }

    private Node number(long bits) {
        return builder.function().constant(value.type(), bits);
    }
}
