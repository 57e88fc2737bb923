package wavesmith.compiler.uniformity;

import static wavesmith.isa.Opcodes.S_CTZ_I32_B32;
import static wavesmith.isa.Opcodes.S_CTZ_I32_B64;
import static wavesmith.isa.Opcodes.V_READLANE_B32;

import java.util.Arrays;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/**
 * Runs an exchange between lanes once for each value of its scalar operands, and lets each lane keep the result for its
 * own. Unlike in a {@link Waterfall}, all lanes stay switched on, since the others read from them.
 */
final class LaneLoop {
    private final Node node;
    private final Function function;
    private final Builder builder;
    private final Type maskType;

    LaneLoop(Node node) {
        this.node = node;
        this.function = node.block().function();
        this.builder = new Builder(function);
        this.maskType = Type.dwords(function.target().laneMaskWidth());
    }

    void wrap() {
        Block before = node.block();
        Block after = before.splitBefore(node);
        Block body = function.newBlock();
        builder.setLocation(node.location());
        builder.atEnd(before);
        Node active = builder.add(Op.BALLOT, maskType, 0, builder.bool(true));
        builder.jump(body);

        builder.atEnd(body);
        Node waiting = builder.phi(body, maskType, active);
        Node kept = builder.phi(body, node.type(), function.undef(node.type()));
        Node lane = builder.machine(maskType.dwords() == 2 ? S_CTZ_I32_B64 : S_CTZ_I32_B32, waiting);
        Node isServed = ScalarDemands.pick(builder, node, dword -> builder.machine(V_READLANE_B32, dword, lane));
        Node once = builder.add(node.op(), node.type(), 0, node.args());
        once.copyPayload(node);
        Node result = select(isServed, once, kept);
        kept.addArg(result);
        node.replaceWith(result);
        waiting.addArg(without(waiting, builder.add(Op.BALLOT, maskType, 0, isServed)));
        builder.branch(goesOn(body, waiting.arg(1)), body, after);
    }

    private Node select(Node condition, Node ifTrue, Node ifFalse) {
        if (!ifTrue.type().isBool()) {
            return builder.op(Op.SELECT32, condition, ifTrue, ifFalse);
        }
        return builder.op(Op.XORB, ifFalse, builder.op(Op.ANDB, condition, builder.op(Op.XORB, ifTrue, ifFalse)));
    }

    private Node without(Node lanes, Node served) {
        Node[] dwords = new Node[maskType.dwords()];
        Arrays.setAll(
                dwords,
                i -> builder.op(
                        Op.AND32,
                        builder.extract(lanes, i, 1),
                        builder.op(Op.XOR32, builder.extract(served, i, 1), builder.i32(-1))));
        return builder.tuple(dwords);
    }

    /** Inactive lanes have no say in a branch, so where whole-wave code may need them served, there is a round for every lane. */
    private Node goesOn(Block body, Node waiting) {
        if (function.find(Op.WHOLE_WAVE).isEmpty()) {
            return builder.compare(
                    maskType.dwords() == 2 ? Op.ICMP64 : Op.ICMP32,
                    Predicate.NE,
                    waiting,
                    function.constant(maskType, 0));
        }
        Node rounds = builder.phi(body, Type.I32, builder.i32(function.target().waveSize()));
        rounds.addArg(builder.op(Op.ADD32, rounds, builder.i32(-1)));
        return builder.compare(Op.ICMP32, Predicate.NE, rounds.arg(1), builder.i32(0));
    }
}
