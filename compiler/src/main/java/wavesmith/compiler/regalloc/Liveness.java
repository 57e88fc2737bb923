package wavesmith.compiler.regalloc;

import java.util.Arrays;
import java.util.function.IntPredicate;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Loop;

/**
 * The exact live range of each value, as a rising list of <em>segments</em> of positions.
 *
 * <p>One backward pass finds them, since in SSA form whatever is live into a loop is live throughout it: Wimmer and
 * Franz, "Linear Scan Register Allocation on SSA Form".
 */
final class Liveness {
    /** Ends a list of segments. */
    static final int END = 0;

    private final Steps steps;
    private final int[] heads;
    private final int[][] liveIn;
    private int[] starts;
    private int[] ends;
    private int[] links;
    private int segmentCount = 1;

    /** The values that are live where the backward pass stands, and one more than the place of each in that list. */
    private final int[] live;

    private final int[] places;
    private int liveCount;

    Liveness(Steps steps) {
        this.steps = steps;
        int values = steps.values.count();
        heads = new int[values];
        live = new int[values];
        places = new int[values];
        liveIn = new int[steps.blocks.size()][];
        starts = new int[values + 16];
        ends = new int[values + 16];
        links = new int[values + 16];
        for (int i = liveIn.length - 1; i >= 0; i--) {
            scan(steps.blocks.get(i));
        }
    }

    private void scan(Block block) {
        int first = steps.firstStep(block);
        int from = Steps.start(first);
        for (int i = 0; i < block.successors().size(); i++) {
            addLiveOut(block, block.successor(i));
        }
        for (int i = 0; i < liveCount; i++) {
            prepend(live[i], from, Steps.start(steps.endStep(block)));
        }
        for (int step = steps.endStep(block) - 1; step >= first; step--) {
            scanStep(step, from);
        }
        liveIn[block.index()] = Arrays.copyOf(live, liveCount);
        Loop loop = block.loop();
        for (int i = 0; i < liveCount; i++) {
            places[live[i]] = 0;
            if (loop != null && loop.header() == block) {
                prepend(live[i], from, Steps.start(steps.endStep(loop)));
            }
        }
        liveCount = 0;
    }

    private void addLiveOut(Block block, Block successor) {
        if (successor.index() > block.index()) {
            for (int value : liveIn[successor.index()]) {
                enliven(value);
            }
        }
        int step = steps.firstStep(successor);
        int edge = steps.kind(step) == Steps.PHI ? successor.edgeFrom(block) : 0;
        for (; steps.kind(step) == Steps.PHI; step++) {
            int def = steps.lastOperand(step);
            for (int dword = 0; dword < steps.width(def); dword++) {
                int value = steps.incoming(step, edge, dword);
                boolean isUnused = successor.index() > block.index() && isDead(steps.value(def, dword));
                if (value != Values.NONE && !isUnused) {
                    enliven(value);
                }
            }
        }
    }

    private void scanStep(int step, int blockStart) {
        byte kind = steps.kind(step);
        if (kind == Steps.COPY && places[steps.firstValue(steps.lastOperand(step))] == 0) {
            return;
        }
        int birth =
                kind == Steps.PHI ? blockStart : kind == Steps.COPY ? Steps.afterReading(step) : Steps.writing(step);
        for (int operand = steps.lastOperand(step); operand >= steps.firstOperand(step); operand--) {
            int first = steps.firstValue(operand);
            int last = first + steps.width(operand);
            if (steps.is(operand, Steps.DEF)) {
                for (int value = first; value < last; value++) {
                    if (places[value] != 0) {
                        starts[heads[value]] = birth;
                        kill(value);
                    } else if (kind != Steps.PHI) {
                        prepend(value, birth, Steps.afterWriting(step));
                    }
                }
            } else {
                int end = steps.is(operand, Steps.LATE) ? Steps.afterWriting(step) : Steps.afterReading(step);
                for (int value = first; value < last; value++) {
                    enliven(value);
                    prepend(value, blockStart, end);
                }
            }
        }
    }

    private void enliven(int value) {
        if (places[value] == 0) {
            live[liveCount] = value;
            places[value] = ++liveCount;
        }
    }

    private void kill(int value) {
        int moved = live[--liveCount];
        live[places[value] - 1] = moved;
        places[moved] = places[value];
        places[value] = 0;
    }

    /** Adds a segment that starts no later than any other of the value. */
    private void prepend(int value, int from, int to) {
        int head = heads[value];
        if (head != END && starts[head] <= to) {
            starts[head] = from;
            ends[head] = Math.max(ends[head], to);
            absorbFollowers(head);
            return;
        }
        if (segmentCount == starts.length) {
            starts = Arrays.copyOf(starts, 2 * segmentCount);
            ends = Arrays.copyOf(ends, 2 * segmentCount);
            links = Arrays.copyOf(links, 2 * segmentCount);
        }
        starts[segmentCount] = from;
        ends[segmentCount] = to;
        links[segmentCount] = head;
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

    /** The values that are live into a block, without aliases resolved, and perhaps without those that a loop around it never uses. */
    int[] liveIn(Block block) {
        return liveIn[block.index()];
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
        int[] changes = new int[Steps.start(steps.count()) + 1];
        for (int value = 1; value < heads.length; value++) {
            if (!counts.test(value)) {
                continue;
            }
            for (int segment = heads[value]; segment != END; segment = links[segment]) {
                changes[starts[segment]]++;
                changes[ends[segment]]--;
            }
        }
        int[] pressure = new int[steps.count()];
        int current = 0;
        for (int position = 0; position < changes.length - 1; position++) {
            current += changes[position];
            pressure[position / Steps.POSITIONS] = Math.max(pressure[position / Steps.POSITIONS], current);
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
