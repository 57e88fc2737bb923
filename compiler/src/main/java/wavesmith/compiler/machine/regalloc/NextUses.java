package wavesmith.compiler.machine.regalloc;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.IntLists;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Loop;

/**
 * How many steps away the next use of a value is. Leaving a loop counts as a long way, as in Braun and Hack, "Register
 * Spilling and Live-Range Splitting for SSA-Form Programs".
 */
final class NextUses {
    /** The distance of leaving one loop. */
    static final int LOOP_EXIT = 1 << 20;

    /** Uses beyond so many loop exits all count as equally far, which bounds the search in a deep nest. */
    private static final int MOST_LOOP_EXITS = 16;

    private final Steps steps;
    /** The steps that use a value lie in {@link #uses} from its entry here up to the next value's. */
    private final int[] starts;

    private int[] uses = {};

    // The last answer for each value: the step at which the distance runs out, and the block in which that holds.
    private final int[] knownSteps;
    private final int[] knownBlocks;

    // The loops around the block in hand, innermost first: their first steps and their ends.
    private final int[] loopTops = new int[MOST_LOOP_EXITS];
    private final int[] loopEnds = new int[MOST_LOOP_EXITS];
    private int loopCount;
    private @Nullable Loop innermost;

    private @Nullable IntLists imports;

    NextUses(Steps steps, Liveness liveness, RegisterHints hints) {
        this.steps = steps;
        int count = steps.values.count();
        starts = new int[count + 2];
        knownSteps = new int[count];
        knownBlocks = new int[count];
        Arrays.fill(knownBlocks, -1);
        for (int value = 1; value < count; value++) {
            starts[value + 2] = hints.useCount(value);
        }
        for (Block block : steps.blocks) {
            visitEdges(block, false);
        }
        for (int i = 1; i < starts.length; i++) {
            starts[i] += starts[i - 1];
        }
        uses = new int[starts[count + 1]];
        for (Block block : steps.blocks) {
            recordSteps(block, liveness);
            visitEdges(block, true);
        }
    }

    private void recordSteps(Block block, Liveness liveness) {
        for (int step = steps.firstStep(block), end = steps.endStep(block); step < end; step++) {
            if (steps.kind(step) == Steps.COPY && liveness.isDead(steps.firstValue(steps.lastOperand(step)))) {
                continue;
            }
            for (int use = steps.firstOperand(step); use < steps.endOperand(step) && !steps.is(use, Steps.DEF); use++) {
                for (int dword = 0; dword < steps.width(use); dword++) {
                    visit(steps.value(use, dword), step, true);
                }
            }
        }
    }

    private void visitEdges(Block block, boolean records) {
        for (Block successor : block.successors()) {
            int edge = successor.edgeFrom(block);
            for (int phi = steps.firstStep(successor); steps.kind(phi) == Steps.PHI; phi++) {
                for (int dword = 0; dword < steps.width(steps.lastOperand(phi)); dword++) {
                    visit(steps.incoming(phi, edge, dword), steps.endStep(block) - 1, records);
                }
            }
        }
    }

    private void visit(int value, int step, boolean records) {
        if (records) {
            uses[starts[value + 1]++] = step;
        } else {
            starts[value + 2]++;
        }
    }

    /** The distance from a step of a block; a use in that step itself is at 0. Steps never fall from call to call. */
    int distance(int value, Block block, int step) {
        if (knownBlocks[value] != block.index() || knownSteps[value] < step) {
            knownBlocks[value] = block.index();
            knownSteps[value] = step + search(value, block, step);
        }
        return knownSteps[value] - step;
    }

    private int search(int value, Block block, int step) {
        int next = placeOfUse(value, step);
        int ahead = next < starts[value + 1] ? uses[next] : steps.count();
        int previous = next > starts[value] ? uses[next - 1] : -1;
        enter(block.loop());
        int exits = 0;
        for (; exits < loopCount && ahead >= loopEnds[exits]; exits++) {
            int top = loopTops[exits];
            if (previous >= top && steps.values.definition(value) < top) {
                return exits * LOOP_EXIT + loopEnds[exits] - step + uses[placeOfUse(value, top)] - top;
            }
        }
        return exits * LOOP_EXIT + ahead - step;
    }

    private void enter(@Nullable Loop newInnermost) {
        if (newInnermost != innermost) {
            innermost = newInnermost;
            loopCount = 0;
            for (Loop loop = innermost; loop != null && loopCount < MOST_LOOP_EXITS; loop = loop.parent()) {
                loopTops[loopCount] = steps.firstStep(loop.header());
                loopEnds[loopCount++] = steps.endStep(loop);
            }
        }
    }

    /** By the index of a loop's header: the values from outside that it uses, apart from those in far deeper loops. */
    IntLists imports() {
        if (imports == null) {
            imports = new IntLists(steps.blocks.size());
            for (int value = steps.values.count() - 1; value > BankValues.NONE; value--) {
                for (int use = starts[value]; use < starts[value + 1]; use++) {
                    addImport(imports, value, steps.node(uses[use]).block().loop());
                }
            }
        }
        return imports;
    }

    private void addImport(IntLists lists, int value, @Nullable Loop user) {
        Loop loop = user;
        for (int depth = 0; loop != null && depth < MOST_LOOP_EXITS; depth++, loop = loop.parent()) {
            int newest = lists.first(loop.header().index());
            boolean isListed = newest != 0 && lists.item(newest) == value;
            if (isListed || steps.values.definition(value) >= steps.firstStep(loop.header())) {
                return;
            }
            lists.add(loop.header().index(), value);
        }
    }

    /** Where a value's first use from a step on stands in {@link #uses}, or would stand. */
    private int placeOfUse(int value, int step) {
        int low = starts[value];
        int high = starts[value + 1];
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (uses[middle] < step) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
