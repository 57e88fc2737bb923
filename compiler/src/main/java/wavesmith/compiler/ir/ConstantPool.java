package wavesmith.compiler.ir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps one node for each floating value without arguments, so that equal constants are the same node. */
final class ConstantPool {
    private final Function function;
    private @Nullable Node[] table = new Node[64];
    private final List<Node> unshared = new ArrayList<>();
    private int size;

    ConstantPool(Function function) {
        this.function = function;
    }

    Node get(Op op, Type type, long immediate) {
        int slot = home(type, immediate);
        for (Node node = table[slot]; node != null; node = table[slot]) {
            if (node.immediate() == immediate && node.op() == op && node.type().equals(type)) {
                return node;
            }
            slot = (slot + 1) & (table.length - 1);
        }
        Node node = function.newNode(op, type, function.location(), Node.NO_ARGUMENTS);
        node.setImmediate(immediate);
        table[slot] = node;
        if (++size * 2 > table.length) {
            grow();
        }
        return node;
    }

    /** Makes a floating node that is numbered with the others, although an equal one may exist. */
    Node unshared(Op op, Type type, Node[] arguments) {
        Node node = function.newNode(op, type, function.location(), arguments);
        unshared.add(node);
        return node;
    }

    List<Node> unshared() {
        return unshared;
    }

    /** Numbers the nodes from {@code first} on, and gives the next free id. */
    int renumber(int first) {
        int next = first;
        for (Node node : table) {
            if (node != null) {
                node.setId(next++);
            }
        }
        for (Node node : unshared) {
            node.setId(next++);
        }
        return next;
    }

    private int home(Type type, long immediate) {
        return (int) (((immediate * 67 + type.bits()) * 0x9e3779b97f4a7c15L) >>> 40) & (table.length - 1);
    }

    private void grow() {
        @Nullable Node[] old = table;
        table = new Node[old.length * 4];
        for (Node node : old) {
            if (node != null) {
                int slot = home(node.type(), node.immediate());
                while (table[slot] != null) {
                    slot = (slot + 1) & (table.length - 1);
                }
                table[slot] = node;
            }
        }
    }
}
