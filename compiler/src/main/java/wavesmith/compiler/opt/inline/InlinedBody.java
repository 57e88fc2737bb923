package wavesmith.compiler.opt.inline;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.AliasTags;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Edges;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.opt.stack.StackSlot;

/** Copies a function's blocks into the place of one call. */
final class InlinedBody extends BodyCopy {
    private final Node call;
    private final Function caller;
    private final Function callee;
    private final boolean isRepeated;
    private final Builder builder;
    private final InlinedScopes scopes;

    private InlinedBody(CallSite site) {
        super(site.callee(), site.call().block().function());
        this.call = site.call();
        this.caller = call.block().function();
        this.callee = site.callee();
        this.isRepeated = site.isRepeated();
        this.builder = new Builder(caller);
        this.scopes = new InlinedScopes(callee, isRepeated);
    }

    static InlinedBody replace(CallSite site) {
        InlinedBody body = new InlinedBody(site);
        Node call = site.call();
        body.builder.before(call);
        body.copy();
        call.replaceWith(body.isStraight() ? body.takeResult() : body.connect());
        return body;
    }

    /** What has become of one of the callee's calls. */
    CallSite copyOf(CallSite site) {
        return new CallSite(copyOf(site.call()), site.callee(), isRepeated || site.isRepeated());
    }

    /** Most callees are one block, whose nodes go straight before the call. */
    private boolean isStraight() {
        return callee.entry().terminator().is(Op.RETURN) && callee.blocks().size() == 1;
    }

    @Override
    Block blockFor(Block block) {
        return isStraight() ? call.block() : super.blockFor(block);
    }

    @Override
    void insert(Node twin, Block block) {
        block.insertBefore(block == call.block() ? call : null, twin);
    }

    private Node takeResult() {
        Node exit = copyOf(callee.entry().terminator());
        Node result = exit.argCount() == 0 ? caller.undef(call.type()) : exit.arg(0);
        exit.remove();
        return result;
    }

    /** Splits the call's block around the copied ones, and gives the result. */
    private Node connect() {
        Block before = call.block();
        Block after = before.splitBefore(call);
        builder.atEnd(before);
        builder.jump(copyOf(callee.entry()));
        List<Node> results = returnTo(after);
        return results.isEmpty() ? caller.undef(call.type()) : Edges.join(after, call, results);
    }

    /** Code from a library, whose locations are negative, counts for the line that calls it. So does code that alone has no debug locations. */
    @Override
    protected int location(Node node) {
        boolean lacksLines = callee.sourceMap() == null && caller.sourceMap() != null;
        return (lacksLines || node.location() < 0) && call.location() >= 0 ? call.location() : node.location();
    }

    @Override
    AliasTags tags(Node node, AliasTags own) {
        return scopes.of(node, own);
    }

    @Override
    Node place(Node node, Block block, Node[] arguments) {
        if (node.is(Op.PARAM)) {
            return argument((int) node.immediate());
        }
        Node twin = super.place(node, block, arguments);
        if (node.is(Op.ALLOCA)) {
            caller.entry().prepend(twin);
        } else if (node.is(Op.CALL) && !call.has(Flags.MUST_TAIL)) {
            twin.clearFlags(Flags.MUST_TAIL);
        }
        return twin;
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
    private List<Node> returnTo(Block after) {
        List<Node> results = new ArrayList<>();
        for (Block block : callee.blocks()) {
            Block copy = copyOf(block);
            if (copy.terminator().is(Op.RETURN)) {
                results.addAll(List.of(copy.terminator().args()));
                copy.terminator().become(Op.JUMP);
                copy.addSuccessor(after);
            }
        }
        return results;
    }
}
