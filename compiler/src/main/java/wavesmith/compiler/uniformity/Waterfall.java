package wavesmith.compiler.uniformity;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.LaneNumber;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.machine.regalloc.MachineOperands;

/**
 * Wraps a node in a loop over the distinct values of its scalar operands, such as a descriptor or a callee. Each round serves
 * the lanes that agree with the first one still waiting.
 */
final class Waterfall {
    private final Node node;
    private final Function function;
    private final Builder builder;

    Waterfall(Node node) {
        this.node = node;
        this.function = node.block().function();
        this.builder = new Builder(function);
    }

    void wrap() {
        if (node.is(Op.INLINE_ASM) && !AssemblyOperands.canRunInGroups(node)) {
            builder.before(node);
            AssemblyOperands.require(builder, pickFirstLane());
            return;
        }
        List<Node> values = new ArrayList<>(List.of(node));
        Node rest = node.next();
        for (; rest != null && rest.is(Op.RESULT); rest = rest.next()) {
            values.add(rest);
        }
        Block before = node.block();
        Block after = before.splitBefore(Objects.requireNonNull(rest));
        Block header = function.newBlock();
        Block body = function.newBlock();
        Block latch = function.newBlock();
        builder.setLocation(node.location());

        builder.atEnd(header);
        Node isServed = pickFirstLane();
        builder.branch(isServed, body, latch);

        Node copy = function.newNode(node.op(), node.type(), node.location(), node.args());
        copy.copyPayload(node);
        body.append(copy);
        for (Node value : values.reversed()) {
            if (value.type().isVoid()) {
                value.remove();
            } else {
                Node inner = value == node ? copy : builder.result(copy, (int) value.immediate(), value.type());
                value.replaceWith(builder.phi(latch, value.type(), function.undef(value.type()), inner));
            }
        }
        builder.atEnd(body);
        builder.jump(latch);
        builder.atEnd(latch);
        builder.branch(isServed, after, header);
        builder.atEnd(before);
        builder.jump(header);
    }

    private Node pickFirstLane() {
        int base =
                node.is(Op.MACHINE) && node.opcode().format().isVectorMemory() ? MachineOperands.m0Argument(node) : -1;
        if (base >= 0 && node.arg(base).isDivergent()) {
            node.setArg(base, commonBase(node.arg(base)));
        }
        return ScalarDemands.pick(builder, node, this::firstLane);
    }

    /**
     * A copy into LDS adds each lane's place to one base. Programs also give each lane the address at which that puts its
     * data, and then mean the first lane's as the base.
     */
    private Node commonBase(Node address) {
        int stride =
                node.opcode().name().endsWith("b96") || node.opcode().name().endsWith("b128") ? 16 : 4;
        Node lane = LaneNumber.of(builder);
        Node first = firstLane(address);
        Node distance = builder.op(Op.MUL32, builder.op(Op.SUB32, lane, firstLane(lane)), builder.i32(stride));
        Node isInLine = builder.compare(Op.ICMP32, Predicate.EQ, address, builder.op(Op.ADD32, first, distance));
        Node base = builder.op(Op.SELECT32, isInLine, first, address);
        base.addFlags(Flags.DIVERGENT);
        return base;
    }

    private Node firstLane(Node dword) {
        return builder.op(Op.READFIRSTLANE, dword);
    }
}
