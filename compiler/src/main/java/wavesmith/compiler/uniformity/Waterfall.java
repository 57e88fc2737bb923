package wavesmith.compiler.uniformity;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.isa.Format;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;

/**
 * Wraps a node that takes a descriptor or a callee only in SGPRs, but is given a divergent one, in a loop over the
 * distinct values. Each round serves the lanes that agree with the first one still waiting.
 */
final class Waterfall {
    private final Function function;
    private final Builder builder;

    private Waterfall(Function function) {
        this.function = function;
        this.builder = new Builder(function);
    }

    /** Tells whether there was anything to wrap. */
    static boolean run(Function function, List<Node> accesses) {
        List<Node> needy = new ArrayList<>();
        for (Node access : accesses) {
            if ((access.is(Op.MACHINE) || access.is(Op.CALL)) && needsLoop(access)) {
                needy.add(access);
            }
        }
        // From the end, so that each split moves only the nodes up to the previous one.
        for (Node node : needy.reversed()) {
            new Waterfall(function).wrap(node);
        }
        return !needy.isEmpty();
    }

    private static boolean needsLoop(Node node) {
        for (int i = 0; i < node.argCount(); i++) {
            if (isOffending(node, i)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isOffending(Node node, int index) {
        Node argument = node.arg(index);
        if (!node.is(Op.MACHINE)) {
            return node.is(Op.CALL) && index == 0 && argument.isDivergent();
        }
        Opcode opcode = node.opcode();
        return (opcode.format().isVectorMemory() || opcode.format() == Format.SMEM)
                && index < opcode.sourceCount()
                && !opcode.source(index).allows(Operand.VGPR)
                && argument.isDivergent();
    }

    private void wrap(Node node) {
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
        Node isServed = pickFirstLane(node);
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

    /** Gives the node the first lane's operands, and tells the lanes whose own are the same. */
    private Node pickFirstLane(Node node) {
        Node all = builder.bool(true);
        for (int i = 0; i < node.argCount(); i++) {
            if (!isOffending(node, i)) {
                continue;
            }
            Node value = node.arg(i);
            int dwords = value.type().dwords();
            int step = dwords % 2 == 0 ? 2 : 1;
            Node[] picked = new Node[dwords / step];
            for (int part = 0; part < picked.length; part++) {
                Node own = builder.extract(value, part * step, step);
                picked[part] = own;
                if (own.isPlaced()) {
                    picked[part] = firstLane(own);
                    Node agrees = builder.compare(step == 2 ? Op.ICMP64 : Op.ICMP32, Predicate.EQ, own, picked[part]);
                    all = all.isConstant() ? agrees : builder.op(Op.ANDB, all, agrees);
                }
            }
            node.setArg(i, builder.tuple(picked));
        }
        return all;
    }

    private Node firstLane(Node value) {
        return value.type().dwords() == 1
                ? builder.op(Op.READFIRSTLANE, value)
                : builder.tuple(firstLane(builder.low(value)), firstLane(builder.high(value)));
    }
}
