package wavesmith.compiler.analysis;

import java.util.Arrays;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;

/** The users of every node at one moment, in the order of the blocks. A user appears once for each use. */
public final class Users {
    private final int[] starts;
    private final int[] counts;
    private Node[] users;
    private int size;

    public Users(Function function) {
        starts = new int[function.nodeCount()];
        counts = new int[function.nodeCount()];
        users = new Node[function.nodeCount()];
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                for (int i = 0; i < node.argCount(); i++) {
                    add(node.arg(i), node);
                }
            }
        }
    }

    private void add(Node value, Node user) {
        int id = value.id();
        if (counts[id] == 0) {
            starts[id] = size;
            size += value.uses();
            if (size > users.length) {
                users = Arrays.copyOf(users, 2 * size);
            }
        }
        users[starts[id] + counts[id]++] = user;
    }

    /** 0 for a node that was made later. */
    public int count(Node node) {
        return node.id() < counts.length ? counts[node.id()] : 0;
    }

    public Node get(Node node, int index) {
        return users[starts[node.id()] + index];
    }
}
