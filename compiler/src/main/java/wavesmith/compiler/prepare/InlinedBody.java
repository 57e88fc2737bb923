package wavesmith.compiler.prepare;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;

/** Copies a function's blocks into the place of one call. */
final class InlinedBody {
    private final Node call;
    private final Function caller;
    private final Function callee;
    private final Builder builder;
    private final @Nullable Node[] nodes;
    private final Block[] blocks;

    private InlinedBody(Node call, Function callee) {
        this.call = call;
        this.caller = call.block().function();
        this.callee = callee;
        this.builder = new Builder(caller);
        this.nodes = new Node[callee.nodeCount()];
        this.blocks = new Block[callee.blockCount()];
    }

    static void replace(Node call, Function callee) {
        InlinedBody body = new InlinedBody(call, callee);
        body.copyNodes();
        Block before = call.block();
        Block after = before.splitBefore(call);
        body.builder.atEnd(before);
        body.builder.jump(body.blocks[callee.entry().id()]);
        List<Node> results = body.connect(after);
        call.replaceWith(results.isEmpty() ? body.caller.undef(call.type()) : Edges.join(after, call, results));
    }

    /** The copies get their arguments later, since a phi's may not exist yet. */
    private void copyNodes() {
        builder.before(call);
        for (Block block : callee.blocks()) {
            Block copy = caller.newBlock();
            blocks[block.id()] = copy;
            for (Node node = block.first(); node != null; node = node.next()) {
                if (node.is(Op.PARAM)) {
                    nodes[node.id()] = argument((int) node.immediate());
                    continue;
                }
                Node twin = caller.newNode(node.op(), node.type(), node.location());
                twin.copyPayload(node);
                nodes[node.id()] = twin;
                if (node.is(Op.ALLOCA)) {
                    caller.entry().prepend(twin);
                } else {
                    copy.append(twin);
                }
            }
        }
    }

    /** A callee may write to its copy of an argument that is passed by value. */
    private Node argument(int index) {
        Parameter parameter = callee.parameters().get(index);
        Node value = call.arg(index + 1);
        Type pointee = parameter.pointee();
        if (!parameter.is(Parameter.BY_VALUE) || pointee == null) {
            return value;
        }
        int alignment = Math.max(parameter.alignment(), pointee.alignment());
        Node size = builder.i32(pointee.size());
        Node slot = caller.newNode(Op.ALLOCA, StackSlot.POINTER, call.location(), size);
        slot.setImmediate(alignment);
        caller.entry().prepend(slot);
        Function memcpy = new Function("llvm.memcpy", call.location(), caller.target());
        Node copy = builder.withDetail(Op.INTRINSIC, Type.VOID, memcpy, slot, value, size, builder.bool(false));
        copy.addFlags(Flags.READS | Flags.WRITES);
        copy.setImmediate(Integer.numberOfTrailingZeros(alignment));
        return value.type().equals(slot.type()) ? slot : builder.add(Op.ADDRSPACECAST, value.type(), 0, slot);
    }

    /** Gives the value that each return passes to the block after the call. */
    private List<Node> connect(Block after) {
        List<Node> results = new ArrayList<>();
        for (Block block : callee.blocks()) {
            Block copy = blocks[block.id()];
            for (Node node = block.first(); node != null; node = node.next()) {
                if (!node.is(Op.PARAM)) {
                    copyOf(node).setArgs(copiedArguments(node));
                }
            }
            for (Block predecessor : block.predecessors()) {
                copy.predecessors().add(blocks[predecessor.id()]);
            }
            for (Block successor : block.successors()) {
                copy.successors().add(blocks[successor.id()]);
            }
            if (copy.terminator().is(Op.RETURN)) {
                results.addAll(List.of(copy.terminator().args()));
                copy.terminator().become(Op.JUMP);
                copy.addSuccessor(after);
            }
        }
        return results;
    }

    private Node[] copiedArguments(Node node) {
        Node[] arguments = new Node[node.argCount()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = copyOf(node.arg(i));
        }
        return arguments;
    }

    private Node copyOf(Node node) {
        if (nodes[node.id()] == null) {
            nodes[node.id()] = switch (node.op()) {
                case CONST -> caller.constant(node.type(), node.immediate());
                case UNDEF -> caller.undef(node.type());
                case GLOBAL -> caller.global(node.type(), node.detail(Symbol.class), node.immediate());
                case AGGREGATE -> caller.aggregate(node.type(), copiedArguments(node));
                default -> caller.text(node.detail(Detail.Text.class).value());
            };
        }
        return Objects.requireNonNull(nodes[node.id()]);
    }
}
