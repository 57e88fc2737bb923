package wavesmith.compiler.abi;

import java.util.List;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Frame;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variables;
import wavesmith.isa.Opcodes;

/**
 * Replaces the allocations that are made at run time. Lanes allocate and give back at different times, so the top of
 * each lane's stack is an ordinary variable. The wave's one stack pointer matters only to callees. Those save some
 * registers in all lanes, so it stays above the tops of inactive lanes too.
 */
final class DynamicStack {
    private final Function function;
    private final Builder builder;
    private final Incoming incoming;
    private final Stack stack;
    private final Variables variables;
    private final Variables.Cell top;

    private DynamicStack(Builder builder, Incoming incoming) {
        this.function = builder.function();
        this.builder = builder;
        this.incoming = incoming;
        this.stack = new Stack(builder);
        this.variables = new Variables(builder);
        this.top = variables.add(Type.I32);
    }

    static void lower(Builder builder, Incoming incoming) {
        List<Node> allocas = builder.function().find(Op.ALLOCA);
        if (allocas.isEmpty()) {
            return;
        }
        DynamicStack pass = new DynamicStack(builder, incoming);
        builder.after(incoming.entry());
        pass.variables.write(pass.top, pass.stack.top());
        allocas.forEach(pass::allocate);
        pass.variables.resolve();
    }

    private void allocate(Node alloca) {
        builder.before(alloca);
        boolean restores = alloca.argCount() > 1;
        boolean grows = !alloca.arg(0).isConstant(0);
        Node start = restores ? alloca.arg(1) : variables.read(top);
        if (alloca.immediate() > Frame.ALIGNMENT) {
            start = alignUp(start, alloca.immediate());
        }
        if (restores || grows) {
            Node end = grows ? alignUp(builder.op(Op.ADD32, start, alloca.arg(0)), Frame.ALIGNMENT) : start;
            variables.write(top, end);
            if (function.frame().hasCalls()) {
                Node floor = restores ? topOfInactiveLanes() : stack.top();
                stack.setTop(waveMaximum(end, floor, alloca));
            }
        }
        alloca.replaceWith(start);
    }

    /** All that is known of their stacks is that they end below the stack pointer. */
    private Node topOfInactiveLanes() {
        return builder.op(Op.SELECT32, incoming.holdsInAllLanes(builder.bool(true)), builder.i32(0), stack.top());
    }

    private Node alignUp(Node address, long alignment) {
        return builder.op(Op.AND32, stack.add(address, alignment - 1), builder.i32(-alignment));
    }

    /** Loops, before a node, while some lane's value exceeds the largest one seen, and takes that lane's. */
    private Node waveMaximum(Node value, Node least, Node position) {
        Block before = position.block();
        Block after = before.splitBefore(position);
        Block test = function.newBlock();
        Block raise = function.newBlock();
        builder.atEnd(before);
        builder.jump(test);

        builder.atEnd(test);
        Node largest = builder.phi(test, Type.I32, least);
        Type mask = Type.dwords(function.target().laneMaskWidth());
        boolean isWide = mask.dwords() == 2;
        Node larger = builder.add(Op.BALLOT, mask, 0, builder.compare(Op.ICMP32, Predicate.UGT, value, largest));
        Node any = builder.compare(isWide ? Op.ICMP64 : Op.ICMP32, Predicate.NE, larger, function.constant(mask, 0));
        builder.branch(any, raise, after);

        builder.atEnd(raise);
        Node lane = builder.machine(isWide ? Opcodes.S_CTZ_I32_B64 : Opcodes.S_CTZ_I32_B32, larger);
        largest.addArg(builder.machine(Opcodes.V_READLANE_B32, value, lane));
        builder.jump(test);
        builder.before(position);
        return largest;
    }
}
