package wavesmith.compiler.machine.schedule;

import java.util.Arrays;

/** Adds the edges of the scheduling barriers that let some classes of instructions cross. */
final class BarrierOrder {
    private final DependenceGraph graph;
    /** By class: the latest barrier that stops it, or the block's head. */
    private final int[] stops = new int[InstructionClass.ALL.size()];

    private int head;
    private int latest;

    BarrierOrder(DependenceGraph graph) {
        this.graph = graph;
    }

    void startBlock(int newHead) {
        head = newHead;
        latest = newHead;
    }

    void addBarrier(int barrier, int mask) {
        if (latest == head) {
            Arrays.fill(stops, head);
        } else {
            graph.order(latest);
        }
        latest = barrier;
        for (InstructionClass stopped : InstructionClass.ALL) {
            if (!stopped.isIn(mask)) {
                for (int unit = stops[stopped.ordinal()] + 1; unit < barrier; unit++) {
                    if (InstructionClass.of(graph, unit) == stopped) {
                        graph.order(unit);
                    }
                }
                stops[stopped.ordinal()] = barrier;
            }
        }
    }

    void addInstruction(int unit) {
        InstructionClass own = latest == head ? null : InstructionClass.of(graph, unit);
        if (own != null && stops[own.ordinal()] != head) {
            graph.order(stops[own.ordinal()]);
        }
    }
}
