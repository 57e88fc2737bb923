package wavesmith.compiler.abi;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Operand;

/**
 * The control flow of guaranteed tail calls. A wave can give up its frame only if all the lanes that entered the function
 * go on to the same callee, so each tail call tests for that, and else makes an ordinary call. Its callee then starts with
 * fewer lanes, which bounds the depth of the stack by the size of a wave.
 *
 * <p>The function keeps its one return, which jumps to the caller or to the callee, with the registers of both.
 */
final class TailCalls {
    private final Function function;
    private final Builder builder;
    private final Incoming incoming;

    /** For each block that leaves the function, the value that it leaves in each register. */
    private final Map<Block, Map<Integer, Node>> exits = new LinkedHashMap<>();

    TailCalls(Builder builder, Incoming incoming) {
        this.function = builder.function();
        this.builder = builder;
        this.incoming = incoming;
    }

    boolean isEmpty() {
        return exits.isEmpty();
    }

    /** Opens a block that the wave takes in place of a call, if its lanes agree on what is passed in SGPRs. */
    void branchAround(Node call, Placement placement) {
        Block before = call.block();
        Block ordinary = before.splitBefore(call);
        builder.atEnd(before);
        Node callee = call.arg(0);
        Node agrees = callee.is(Op.ADDRESS) ? builder.bool(true) : equalsFirstLane(callee);
        for (int i = 1; i < call.argCount(); i++) {
            if (Operand.isSgpr(placement.register(i - 1)) && call.arg(i).isPlaced()) {
                agrees = builder.op(Op.ANDB, agrees, equalsFirstLane(call.arg(i)));
            }
        }
        Block jump = function.newBlock();
        builder.branch(incoming.holdsInAllLanes(agrees), jump, ordinary);
        builder.atEnd(jump);
    }

    /** Ends the open block, which goes on at an address with these values in registers. */
    void leave(Node address, Map<Integer, Node> registers) {
        Map<Integer, Node> all = new LinkedHashMap<>(Map.of(Convention.CONTINUATION, address));
        all.putAll(registers);
        exits.put(builder.block(), all);
    }

    /** Leads all tail calls to the return, which so far has these values in registers, and gives those it then has. */
    Map<Integer, Node> joinAt(Node exit, Map<Integer, Node> returned) {
        Block before = exit.block();
        Block last = before.splitBefore(exit);
        builder.atEnd(before);
        leave(incoming.register(Convention.RETURN_ADDRESS), returned);
        Set<Integer> registers = new LinkedHashSet<>();
        exits.forEach((block, values) -> {
            registers.addAll(values.keySet());
            builder.atEnd(block);
            builder.jump(last);
        });
        builder.before(exit);
        Map<Integer, Node> joined = new LinkedHashMap<>();
        for (int register : registers) {
            joined.put(register, join(last, register));
        }
        return joined;
    }

    /** All lanes arrive by the same edge, though no analysis can tell. */
    private Node join(Block last, int register) {
        if (register == Convention.RETURN_ADDRESS) {
            return incoming.register(register);
        }
        Type type = Type.dwords(Operand.width(register));
        List<Node> values = new ArrayList<>();
        for (Map<Integer, Node> exit : exits.values()) {
            values.add(exit.getOrDefault(register, function.undef(type)));
        }
        Node phi = builder.phi(last, type, values.toArray(new Node[0]));
        return Operand.isSgpr(register) ? firstLane(phi) : phi;
    }

    private Node equalsFirstLane(Node value) {
        Op compare = value.type().dwords() == 2 ? Op.ICMP64 : Op.ICMP32;
        return builder.compare(compare, Predicate.EQ, value, firstLane(value));
    }

    private Node firstLane(Node value) {
        Node[] dwords = new Node[value.type().dwords()];
        for (int i = 0; i < dwords.length; i++) {
            dwords[i] = builder.op(Op.READFIRSTLANE, builder.extract(value, i, 1));
        }
        return builder.tuple(dwords);
    }
}
