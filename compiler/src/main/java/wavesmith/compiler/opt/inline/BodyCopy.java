package wavesmith.compiler.opt.inline;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.AliasTags;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Symbol;

/** Copies all blocks of one function to the end of another, and leaves the first as it is. */
public abstract class BodyCopy {
    private static final Node[] NONE = {};

    private final Function source;
    private final Function destination;
    private final @Nullable Node[] nodes;
    private final Block[] blocks;

    protected BodyCopy(Function source, Function destination) {
        this.source = source;
        this.destination = destination;
        this.nodes = new Node[source.nodeCount()];
        this.blocks = new Block[source.blockCount()];
    }

    /** The location for the copy of a node. */
    protected abstract int location(Node node);

    /** The alias tags for the copy of a node. */
    AliasTags tags(Node node, AliasTags own) {
        return own;
    }

    /** A node that comes before one of its arguments, as a phi may, gets them last. */
    public final void copy() {
        List<Node> early = new ArrayList<>();
        for (Block block : source.blocks()) {
            Block copy = blockFor(block);
            blocks[block.id()] = copy;
            for (Node node = block.first(); node != null; node = node.next()) {
                boolean isEarly = lacksArgument(node);
                nodes[node.id()] = place(node, copy, isEarly ? NONE : copiedArguments(node));
                if (isEarly) {
                    early.add(node);
                }
            }
        }
        for (Node node : early) {
            copyOf(node).setArgs(copiedArguments(node));
        }
        for (Block block : source.blocks()) {
            for (Block predecessor : block.predecessors()) {
                copyOf(block).predecessors().add(copyOf(predecessor));
            }
            for (Block successor : block.successors()) {
                copyOf(block).successors().add(copyOf(successor));
            }
        }
    }

    private boolean lacksArgument(Node node) {
        for (int i = 0; i < node.argCount(); i++) {
            if (nodes[node.arg(i).id()] == null && node.arg(i).isPlaced()) {
                return true;
            }
        }
        return false;
    }

    /** The block that takes the nodes of one of the source's. */
    Block blockFor(Block block) {
        return destination.newBlock();
    }

    void insert(Node twin, Block block) {
        block.append(twin);
    }

    /** Gives what stands for a node in the copy of its block. */
    Node place(Node node, Block block, Node[] arguments) {
        Node twin = destination.newNode(node.op(), node.type(), location(node), arguments);
        twin.copyPayload(node);
        if (node.has(Flags.READS | Flags.WRITES)) {
            destination.setTags(twin, tags(node, source.tagsOf(node)));
        }
        insert(twin, block);
        return twin;
    }

    final Block copyOf(Block block) {
        return blocks[block.id()];
    }

    private Node[] copiedArguments(Node node) {
        Node[] arguments = new Node[node.argCount()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = copyOf(node.arg(i));
        }
        return arguments;
    }

    final Node copyOf(Node node) {
        if (nodes[node.id()] == null) {
            nodes[node.id()] = switch (node.op()) {
                case CONST -> destination.constant(node.type(), node.immediate());
                case UNDEF -> destination.undef(node.type());
                case GLOBAL -> destination.global(node.type(), node.detail(Symbol.class), node.immediate());
                case AGGREGATE -> destination.aggregate(node.type(), copiedArguments(node));
                default -> destination.text(node.detail(Detail.Text.class).value());
            };
        }
        return Objects.requireNonNull(nodes[node.id()]);
    }
}
