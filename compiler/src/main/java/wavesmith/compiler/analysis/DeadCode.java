package wavesmith.compiler.analysis;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;

/**
 * Removes the nodes that no effect depends on, cycles of phis included. One backward walk meets nearly every user before
 * its arguments; the few that it has passed by then, along back edges, are revived.
 */
public final class DeadCode {
    private static final byte NEEDED = 1;
    private static final byte PASSED_OVER = 2;

    private final byte[] states;
    private final List<Node> passedOver = new ArrayList<>();
    private final List<Node> revived = new ArrayList<>();

    private DeadCode(Function function) {
        states = new byte[function.nodeCount()];
    }

    public static void remove(Function function) {
        DeadCode search = new DeadCode(function);
        List<Block> blocks = function.blocks();
        for (int i = blocks.size() - 1; i >= 0; i--) {
            search.walk(blocks.get(i));
        }
        search.finish();
    }

    /** Removes one node if nothing needs it, and then what only it has used. */
    public static void removeIfUnused(Node value) {
        if (!value.isDead() || !value.isPlaced()) {
            return;
        }
        List<Node> unused = new ArrayList<>(4);
        unused.add(value);
        while (!unused.isEmpty()) {
            Node node = unused.removeLast();
            if (node.isPlaced() && node.isDead()) {
                for (int i = 0; i < node.argCount(); i++) {
                    if (node.arg(i).uses() <= node.argCount()) {
                        unused.add(node.arg(i));
                    }
                }
                node.remove();
            }
        }
    }

    private void walk(Block block) {
        for (Node node = block.last(); node != null; node = node.previous()) {
            if (states[node.id()] == NEEDED || node.has(Flags.WRITES | Flags.PINNED)) {
                needArguments(node);
            } else {
                states[node.id()] = PASSED_OVER;
                passedOver.add(node);
            }
        }
    }

    private void needArguments(Node node) {
        for (int i = 0; i < node.argCount(); i++) {
            Node argument = node.arg(i);
            if (states[argument.id()] == PASSED_OVER) {
                revived.add(argument);
            }
            states[argument.id()] = NEEDED;
        }
    }

    private void finish() {
        while (!revived.isEmpty()) {
            needArguments(revived.removeLast());
        }
        for (Node node : passedOver) {
            if (states[node.id()] == PASSED_OVER) {
                node.remove();
            }
        }
    }
}
