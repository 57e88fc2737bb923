package wavesmith.compiler.uniformity;

import java.util.List;
import java.util.function.UnaryOperator;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.machine.regalloc.MachineOperands;
import wavesmith.isa.Operand;

/** Finds the nodes that take some operand only in SGPRs but are given a divergent one, and runs each once for every value. */
final class ScalarDemands {
    private ScalarDemands() {}

    /** Tells whether there was any. */
    static boolean run(List<Node> instructions) {
        boolean found = false;
        // From the end, so that each split moves only the nodes up to the previous one.
        for (Node node : instructions.reversed()) {
            if (isUnmet(node)) {
                found = true;
                if (node.is(Op.INVERSE_BALLOT) || (node.is(Op.MACHINE) && readsOtherLanes(node))) {
                    new LaneLoop(node).wrap();
                } else {
                    new Waterfall(node).wrap();
                }
            }
        }
        return found;
    }

    private static boolean readsOtherLanes(Node node) {
        return node.opcode().format().isVectorAlu() && !node.isIndexedMove();
    }

    private static boolean isUnmet(Node node) {
        for (int i = 0; i < node.argCount(); i++) {
            if (isUnmet(node, i)) {
                return true;
            }
        }
        return false;
    }

    static boolean isUnmet(Node node, int index) {
        Node argument = node.arg(index);
        if (!argument.isDivergent() || argument.type().isBool()) {
            return false;
        }
        if (node.detail() instanceof Bindings bindings) {
            return bindings.inputs().get(index).bank() == Bank.SCALAR;
        }
        if (!node.is(Op.MACHINE)) {
            return true;
        }
        return index < node.opcode().sourceCount()
                ? !node.opcode().source(index).allows(Operand.VGPR)
                : index == MachineOperands.m0Argument(node);
    }

    /**
     * Gives the node, for each operand that it cannot take, one lane's value instead. Tells the lanes whose own operands are
     * the same.
     */
    static Node pick(Builder builder, Node node, UnaryOperator<Node> oneLane) {
        Node all = builder.bool(true);
        for (int i = 0; i < node.argCount(); i++) {
            if (!isUnmet(node, i)) {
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
                    picked[part] = step == 1
                            ? oneLane.apply(own)
                            : builder.tuple(oneLane.apply(builder.low(own)), oneLane.apply(builder.high(own)));
                    Node agrees = builder.compare(step == 2 ? Op.ICMP64 : Op.ICMP32, Predicate.EQ, own, picked[part]);
                    all = all.isConstant() ? agrees : builder.op(Op.ANDB, all, agrees);
                }
            }
            node.setArg(i, builder.tuple(picked));
        }
        return all;
    }
}
