package wavesmith.compiler.machine.regalloc;

import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.LiveBlocks;
import wavesmith.compiler.ir.Block;

/**
 * The exact live range of each value, as a rising list of <em>segments</em> of positions.
 *
 * <p>One backward pass gathers the uses of each value. At the definition, {@link LiveBlocks} fills in what lies between.
 */
final class Liveness {
    /** Ends a list of segments. */
    static final int END = 0;

    private final Steps steps;
    private final int[] heads;

    private int[] starts;
    private int[] ends;
    private int[] links;
    private int segmentCount = 1;

    /** By value: where its last use ends, among those in its own block that the backward pass has seen; or 0. */
    private final int[] localEnds;
    /** By block: where the last use there of the value in hand ends. */
    private final int[] lastUses;

    private @Nullable LiveBlocks liveBlocks;

    Liveness(Steps steps) {
        this.steps = steps;
        int values = steps.values.count();
        heads = new int[values];
        localEnds = new int[values];
        lastUses = new int[steps.blocks.size()];
        int expected = values + values / 2 + 16;
        starts = new int[expected];
        ends = new int[expected];
        links = new int[expected];
        for (int i = lastUses.length - 1; i >= 0; i--) {
            scan(steps.blocks.get(i));
        }
    }

    private void scan(Block block) {
        int first = steps.firstStep(block);
        for (int i = 0; i < block.successors().size(); i++) {
            scanEdge(block, block.successor(i));
        }
        for (int step = steps.endStep(block) - 1; step >= first; step--) {
            scanStep(step, block, first);
        }
    }

    private void scanEdge(Block block, Block successor) {
        int step = steps.firstStep(successor);
        int edge = steps.kind(step) == Steps.PHI ? successor.edgeFrom(block) : 0;
        for (; steps.kind(step) == Steps.PHI; step++) {
            int def = steps.lastOperand(step);
            for (int dword = 0; dword < steps.width(def); dword++) {
                int value = steps.incoming(step, edge, dword);
                boolean isUnused = successor.index() > block.index() && isDead(steps.value(def, dword));
                if (value != BankValues.NONE && !isUnused) {
                    use(value, steps.firstStep(block), LiveBlocks.end(block), Steps.start(steps.endStep(block)));
                }
            }
        }
    }

    private void scanStep(int step, Block block, int firstStep) {
        byte kind = steps.kind(step);
        int operand = steps.lastOperand(step);
        if (kind == Steps.COPY && !isUsed(steps.firstValue(operand))) {
            return;
        }
        int birth = kind == Steps.PHI
                ? Steps.start(firstStep)
                : kind == Steps.COPY ? Steps.afterReading(step) : Steps.writing(step);
        for (int lowest = steps.firstOperand(step); operand >= lowest; operand--) {
            int first = steps.firstValue(operand);
            int last = first + steps.width(operand);
            if (steps.is(operand, Steps.DEF)) {
                for (int value = first; value < last; value++) {
                    if (heads[value] != END) {
                        fillIn(value, block, birth);
                    } else if (localEnds[value] != 0 || kind != Steps.PHI) {
                        prepend(value, birth, localEnds[value] != 0 ? localEnds[value] : Steps.afterWriting(step));
                    }
                }
            } else {
                int end = steps.is(operand, Steps.LATE) ? Steps.afterWriting(step) : Steps.afterReading(step);
                for (int value = first; value < last; value++) {
                    use(value, firstStep, LiveBlocks.start(block), end);
                }
            }
        }
    }

    private boolean isUsed(int value) {
        return heads[value] != END || localEnds[value] != 0;
    }

    /** Until its definition is reached, a value's list holds its last use in each other block, as a point and a position. */
    private void use(int value, int firstStep, int point, int end) {
        if (steps.values.definition(value) >= firstStep) {
            localEnds[value] = Math.max(localEnds[value], end);
        } else if (heads[value] == END || starts[heads[value]] > (point | 1)) {
            prepend(value, point, end);
        } else {
            ends[heads[value]] = Math.max(ends[heads[value]], end);
        }
    }

    /** Turns a list of uses into one of segments. */
    private void fillIn(int value, Block home, int birth) {
        if (liveBlocks == null) {
            liveBlocks = new LiveBlocks(steps.function);
        }
        for (int use = heads[value]; use != END; use = links[use]) {
            liveBlocks.need(starts[use]);
            lastUses[LiveBlocks.blockIndex(starts[use])] = ends[use];
        }
        heads[value] = END;
        while (liveBlocks.nextRun(home)) {
            int first = LiveBlocks.blockIndex(liveBlocks.low());
            int last = LiveBlocks.blockIndex(liveBlocks.high());
            prepend(
                    value,
                    first == home.index() ? birth : steps.blockStart(first),
                    LiveBlocks.isEnd(liveBlocks.high()) ? steps.blockStart(last + 1) : lastUses[last]);
        }
    }

    private void prepend(int value, int from, int to) {
        if (segmentCount == starts.length) {
            starts = Arrays.copyOf(starts, 2 * segmentCount);
            ends = Arrays.copyOf(ends, 2 * segmentCount);
            links = Arrays.copyOf(links, 2 * segmentCount);
        }
        starts[segmentCount] = from;
        ends[segmentCount] = to;
        links[segmentCount] = heads[value];
        heads[value] = segmentCount++;
    }

    private void absorbFollowers(int segment) {
        for (int next = links[segment]; next != END && starts[next] <= ends[segment]; next = links[next]) {
            ends[segment] = Math.max(ends[segment], ends[next]);
            links[segment] = links[next];
        }
    }

    /** Hands the range of a copy to its original, which is defined earlier. */
    void transfer(int copy, int original) {
        int segment = heads[original];
        int added = heads[copy];
        while (added != END) {
            int following = links[added];
            while (links[segment] != END && starts[links[segment]] <= starts[added]) {
                segment = links[segment];
            }
            links[added] = links[segment];
            links[segment] = added;
            absorbFollowers(segment);
            if (links[segment] == added) {
                absorbFollowers(added);
            }
            added = following;
        }
        heads[copy] = END;
    }

    /** Whether the value needs no register at all. An unused def of an instruction needs one for a moment. */
    boolean isDead(int value) {
        return heads[value] == END;
    }

    int first(int value) {
        return heads[value];
    }

    int next(int segment) {
        return links[segment];
    }

    int start(int segment) {
        return starts[segment];
    }

    int end(int segment) {
        return ends[segment];
    }

    /** Where the last segment of a value ends; 0 for a dead one. */
    int lastEnd(int value) {
        int end = 0;
        for (int segment = heads[value]; segment != END; segment = links[segment]) {
            end = ends[segment];
        }
        return end;
    }

    boolean overlap(int first, int second) {
        int a = heads[first];
        int b = heads[second];
        while (a != END && b != END) {
            if (ends[a] <= starts[b]) {
                a = links[a];
            } else if (ends[b] <= starts[a]) {
                b = links[b];
            } else {
                return true;
            }
        }
        return false;
    }

    /** The most values of some kind that are live at once in each step. */
    int[] pressure(IntPredicate counts) {
        // The count can only peak at a step's start and at its writing, so every other position is left out.
        int[] changes = new int[2 * steps.count() + 1];
        for (int value = 1; value < heads.length; value++) {
            if (!counts.test(value)) {
                continue;
            }
            for (int segment = heads[value]; segment != END; segment = links[segment]) {
                changes[(starts[segment] + 1) >> 1]++;
                changes[(ends[segment] + 1) >> 1]--;
            }
        }
        int[] pressure = new int[steps.count()];
        int current = 0;
        for (int step = 0; step < pressure.length; step++) {
            int atStart = current + changes[2 * step];
            current = atStart + changes[2 * step + 1];
            pressure[step] = Math.max(atStart, current);
        }
        return pressure;
    }

    /** Answers whether values are live, for positions that never fall. */
    final class Cursor {
        private final int[] segments = heads.clone();

        boolean isLive(int value, int position) {
            int segment = advance(value, position);
            return segment != END && starts[segment] <= position;
        }

        /** Where the value next stops being live. */
        int liveUntil(int value, int position) {
            int segment = advance(value, position);
            return segment == END ? position : ends[segment];
        }

        private int advance(int value, int position) {
            int segment = segments[value];
            while (segment != END && ends[segment] <= position) {
                segment = links[segment];
            }
            segments[value] = segment;
            return segment;
        }
    }
}
