package wavesmith.compiler.machine.schedule;

import java.util.Arrays;
import wavesmith.compiler.analysis.Ints;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Node;

/**
 * Puts the instructions that {@code llvm.amdgcn.sched.group.barrier} asks for into the order of their groups, as far as
 * their dependences allow. A group takes the first instructions of its classes that no group has taken, since the last
 * full scheduling barrier.
 */
final class Pipelines {
    private final DependenceGraph graph;
    private final Orders orders;
    /** By unit: one more than its pipeline, or 0. */
    private final int[] memberOf;
    /** By unit: the next member of its pipeline, or 0. */
    private final int[] followers;
    // By pipeline.
    private final int[] firstMembers = new int[Directives.PIPELINES];
    private final int[] lastMembers = new int[Directives.PIPELINES];
    /** By class: no earlier unit of it is left to take. */
    private final int[] untaken = new int[InstructionClass.ALL.size()];

    private final boolean[] isPlaced;
    private final int[] arranged;
    private final Ints path = new Ints(16);
    private int filled;

    Pipelines(DependenceGraph graph, Orders orders) {
        this.graph = graph;
        this.orders = orders;
        memberOf = new int[graph.units()];
        followers = new int[graph.units()];
        isPlaced = new boolean[graph.units()];
        arranged = new int[graph.units()];
    }

    /** The member that must stay after a unit, or 0. */
    int follower(int unit) {
        return followers[unit];
    }

    /** Changes the base order of a block. */
    void arrange(Block block) {
        int head = graph.head(block);
        int tail = graph.tail(block);
        chooseMembers(head, tail);
        filled = head;
        for (int place = head; place <= tail; place++) {
            int unit = orders.units[place];
            int pipeline = memberOf[unit] - 1;
            while (pipeline >= 0 && !isPlaced[unit]) {
                place(firstMembers[pipeline]);
                firstMembers[pipeline] = followers[firstMembers[pipeline]];
            }
            place(unit);
        }
        orders.accept(block, arranged);
        // Dependences may have overruled the request, so the members are linked as they now stand.
        Arrays.fill(lastMembers, 0);
        for (int place = head + 1; place < tail; place++) {
            if (memberOf[arranged[place]] > 0) {
                append(arranged[place], memberOf[arranged[place]] - 1);
            }
        }
    }

    private void chooseMembers(int head, int tail) {
        Arrays.fill(lastMembers, 0);
        Arrays.fill(untaken, head + 1);
        for (int unit = head + 1; unit < tail; unit++) {
            Node node = graph.node(unit);
            if (Directives.isFullBarrier(node)) {
                Arrays.fill(untaken, unit);
            } else if (Directives.isGroup(node)) {
                int wanted = Directives.size(node);
                while (wanted > 0 && take(Directives.mask(node), unit, Directives.pipeline(node))) {
                    wanted--;
                }
            }
        }
    }

    private boolean take(int mask, int end, int pipeline) {
        int first = end;
        for (InstructionClass wanted : InstructionClass.ALL) {
            if (wanted.isIn(mask)) {
                int unit = untaken[wanted.ordinal()];
                while (unit < end && (memberOf[unit] > 0 || InstructionClass.of(graph, unit) != wanted)) {
                    unit++;
                }
                untaken[wanted.ordinal()] = unit;
                first = Math.min(first, unit);
            }
        }
        if (first < end) {
            memberOf[first] = pipeline + 1;
            append(first, pipeline);
        }
        return first < end;
    }

    private void append(int unit, int pipeline) {
        if (lastMembers[pipeline] == 0) {
            firstMembers[pipeline] = unit;
        } else {
            followers[lastMembers[pipeline]] = unit;
        }
        lastMembers[pipeline] = unit;
        followers[unit] = 0;
    }

    /** Places a unit, after all that it depends on. */
    private void place(int root) {
        path.add(root);
        path.add(graph.firstEdge(root));
        while (!path.isEmpty()) {
            int edge = path.pop();
            int unit = path.pop();
            if (isPlaced[unit]) {
                continue;
            }
            if (edge == graph.endEdge(unit)) {
                isPlaced[unit] = true;
                arranged[filled++] = unit;
            } else {
                path.add(unit);
                path.add(edge + 1);
                path.add(graph.predecessor(edge));
                path.add(graph.firstEdge(graph.predecessor(edge)));
            }
        }
    }
}
