package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** One work item in the interpreter. It runs by itself, through branches and calls, from one pause to the next. */
final class WorkItem {
    /** One call of a function. */
    private static final class Activation {
        final Code code;
        final BigInteger[][] arguments;
        final BigInteger[][] values;

        /** For each value of whole-wave mode, what every lane of the wave has. */
        final BigInteger[][][] waveValues;

        Node node;

        Activation(Code code, BigInteger[][] arguments) {
            this.code = code;
            this.arguments = arguments;
            this.values = code.constants.clone();
            this.waveValues = new BigInteger[values.length][][];
            this.node = code.function.entry().first();
        }
    }

    final int id;

    private final Map<Integer, Code> functions;
    private final Evaluator evaluator;
    private final List<Activation> stack = new ArrayList<>();
    private Activation top;
    private int[] position;

    /** The functions are listed by their addresses. The work item runs up to its first pause. */
    WorkItem(int id, Map<Integer, Code> functions, Evaluator evaluator, int kernel, BigInteger[][] arguments) {
        this.id = id;
        this.functions = functions;
        this.evaluator = evaluator;
        enter(kernel, arguments);
        advance();
    }

    boolean hasEnded() {
        return stack.isEmpty();
    }

    /** The place in the text of each call under way, and then of the pause. */
    int[] position() {
        return position;
    }

    Node node() {
        return top.node;
    }

    boolean isInWholeWave() {
        return top.code.isWholeWave[top.node.id()];
    }

    BigInteger[][] operands() {
        BigInteger[][] operands = new BigInteger[top.node.argCount()][];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = operand(i);
        }
        return operands;
    }

    BigInteger[][] operandInAllLanes(int index, int waveSize) {
        BigInteger[][] lanes = top.waveValues[top.node.arg(index).id()];
        if (lanes == null) {
            lanes = new BigInteger[waveSize][];
            Arrays.fill(lanes, operand(index));
        }
        return lanes;
    }

    /** Takes what the operation at which it pauses gives in each lane. */
    void receive(BigInteger[][] results, int ownLane) {
        top.values[top.node.id()] = results[ownLane];
        top.waveValues[top.node.id()] = results;
    }

    void resume() {
        if (top.node.op().isTerminator()) {
            branch();
        } else {
            top.node = top.node.next();
        }
        advance();
    }

    private void advance() {
        while (!hasEnded() && !top.code.pauses[top.node.id()]) {
            Node node = top.node;
            switch (node.op()) {
                case JUMP, BRANCH, SWITCH -> branch();
                case RETURN -> leave();
                case UNREACHABLE -> throw new IllegalStateException("work item " + id + " reached 'unreachable'");
                case CALL -> enter(operand(0)[0].intValueExact(), evaluator.passed(node, operands()));
                case PARAM -> give(top.arguments[(int) node.immediate()]);
                case INTRINSIC -> intrinsic(node);
                default -> give(evaluator.apply(node, operands()));
            }
        }
        position = stack.stream().mapToInt(call -> call.node.location()).toArray();
    }

    private void intrinsic(Node node) {
        switch (node.intrinsic()) {
            case "amdgcn.workitem.id.x" -> give(Evaluator.of(id));
            case "amdgcn.endpgm" -> stack.clear();
            case "va_start" -> give(evaluator.startList(operand(0), top.arguments[top.arguments.length - 1]));
            default -> give(evaluator.apply(node, operands()));
        }
    }

    private BigInteger[] operand(int index) {
        return top.values[top.node.arg(index).id()];
    }

    private void give(BigInteger[] value) {
        top.values[top.node.id()] = value;
        top.node = top.node.next();
    }

    private void enter(int function, BigInteger[][] arguments) {
        top = new Activation(functions.get(function), arguments);
        stack.add(top);
    }

    private void leave() {
        BigInteger[] result = top.node.argCount() > 0 ? operand(0) : null;
        stack.removeLast();
        if (!hasEnded()) {
            top = stack.getLast();
            give(result);
        }
    }

    private int chosenEdge() {
        if (top.node.detail() instanceof Detail.Cases cases) {
            int edge = cases.values().length;
            while (edge > 0 && cases.values()[edge - 1] != operand(0)[0].longValue()) {
                edge--;
            }
            return edge;
        }
        return top.node.is(Op.BRANCH) && operand(0)[0].signum() == 0 ? 1 : 0;
    }

    private void branch() {
        Block block = top.node.block().successor(chosenEdge());
        int edge = block.predecessors().indexOf(top.node.block());
        List<BigInteger[]> incoming = new ArrayList<>();
        List<BigInteger[][]> inAllLanes = new ArrayList<>();
        for (Node phi = block.first(); phi.is(Op.PHI); phi = phi.next()) {
            incoming.add(top.values[phi.arg(edge).id()]);
            inAllLanes.add(top.waveValues[phi.arg(edge).id()]);
        }
        top.node = block.first();
        for (int i = 0; i < incoming.size(); i++) {
            top.waveValues[top.node.id()] = inAllLanes.get(i);
            give(incoming.get(i));
        }
    }
}
