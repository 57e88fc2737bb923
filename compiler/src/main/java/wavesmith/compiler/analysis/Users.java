package wavesmith.compiler.analysis;

import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;

/** The users of every node at one moment, in the order of the blocks. A user appears once for each use. */
public final class Users {
    private final int[] starts;
    private final Node[] users;

    public Users(Function function) {
        starts = new int[function.nodeCount() + 2];
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                for (int i = 0; i < node.argCount(); i++) {
                    starts[node.arg(i).id() + 2]++;
                }
            }
        }
        for (int i = 2; i < starts.length; i++) {
            starts[i] += starts[i - 1];
        }
        users = new Node[starts[starts.length - 1]];
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                for (int i = 0; i < node.argCount(); i++) {
                    users[starts[node.arg(i).id() + 1]++] = node;
                }
            }
        }
    }

    /** 0 for a node that was made later. */
    public int count(Node node) {
        return node.id() + 2 < starts.length ? starts[node.id() + 1] - starts[node.id()] : 0;
    }

    public Node get(Node node, int index) {
        return users[starts[node.id()] + index];
    }
}
