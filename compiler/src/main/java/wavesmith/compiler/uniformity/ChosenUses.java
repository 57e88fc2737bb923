package wavesmith.compiler.uniformity;

import java.util.Arrays;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;

/** The few uses of each value that an analysis cares for, as linked lists. Uses have numbers, and {@link #END} is none. */
final class ChosenUses {
    static final int END = 0;

    /** By node id. */
    private final int[] firsts;

    private int[] nexts = new int[64];
    private int[] positions = new int[64];
    private Node[] users = new Node[64];
    private int size = END + 1;

    ChosenUses(Function function) {
        firsts = new int[function.nodeCount()];
    }

    void add(Node user, int position) {
        Node value = user.arg(position);
        if (size == users.length) {
            nexts = Arrays.copyOf(nexts, 2 * size);
            positions = Arrays.copyOf(positions, 2 * size);
            users = Arrays.copyOf(users, 2 * size);
        }
        nexts[size] = firsts[value.id()];
        users[size] = user;
        positions[size] = position;
        firsts[value.id()] = size++;
    }

    /** A node that was made later has no uses. */
    int first(Node value) {
        return value.id() < firsts.length ? firsts[value.id()] : END;
    }

    int next(int use) {
        return nexts[use];
    }

    /** Which of its user's arguments it is. */
    int position(int use) {
        return positions[use];
    }

    Node user(int use) {
        return users[use];
    }
}
