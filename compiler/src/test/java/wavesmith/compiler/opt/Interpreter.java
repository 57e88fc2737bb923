package wavesmith.compiler.opt;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.analysis.Evaluator;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Runs a sized function for one lane. All addresses wrap into one small memory. */
final class Interpreter {
    private final Map<Node, int[]> values = new HashMap<>();
    private final long[] parameters;
    private final byte[] memory;
    private final int undefined;

    /** Every undefined dword has the value {@code undefined}. */
    Interpreter(long[] parameters, byte[] memory, int undefined) {
        this.parameters = parameters;
        this.memory = memory;
        this.undefined = undefined;
    }

    /** The values that the function returns. */
    List<Long> run(Function function) {
        Block block = function.entry();
        while (true) {
            for (Node node = block.afterPhis(); node != block.last(); node = node.next()) {
                values.put(node, execute(node));
            }
            Node end = block.terminator();
            if (end.is(Op.RETURN)) {
                List<Long> results = new ArrayList<>();
                for (Node result : end.args()) {
                    results.add(bits(result));
                }
                return results;
            }
            Block next = block.successor(end.is(Op.BRANCH) && bits(end.arg(0)) == 0 ? 1 : 0);
            Map<Node, int[]> entering = new HashMap<>();
            for (Node phi = next.first(); phi.is(Op.PHI); phi = phi.next()) {
                entering.put(phi, dwords(phi.arg(next.predecessors().indexOf(block))));
            }
            values.putAll(entering);
            block = next;
        }
    }

    /** The value that a node of at most two dwords had last. */
    long bits(Node node) {
        int[] dwords = dwords(node);
        return Integer.toUnsignedLong(dwords[0]) | (dwords.length > 1 ? (long) dwords[1] << 32 : 0);
    }

    private int[] dwords(Node node) {
        return node.isPlaced() ? values.get(node) : execute(node);
    }

    private int[] execute(Node node) {
        int[] result = new int[node.type().dwords()];
        switch (node.op()) {
            case TUPLE -> {
                int next = 0;
                for (Node part : node.args()) {
                    System.arraycopy(dwords(part), 0, result, next, part.type().dwords());
                    next += part.type().dwords();
                }
            }
            case EXTRACT -> System.arraycopy(dwords(node.arg(0)), (int) node.immediate(), result, 0, result.length);
            case LOAD -> load(node, result);
            case STORE -> {
                for (int i = 0; i < node.access().bytes(); i++) {
                    memory[place(node, i)] = (byte) (dwords(node.arg(1))[i / 4] >>> (8 * i));
                }
            }
            default -> {
                long bits = node.type().isBool() ? scalar(node) & 1 : scalar(node);
                for (int i = 0; i < result.length; i++) {
                    result[i] = (int) (bits >>> (32 * i));
                }
            }
        }
        return result;
    }

    private void load(Node load, int[] result) {
        int bytes = load.access().bytes();
        for (int i = 0; i < bytes; i++) {
            result[i / 4] |= (memory[place(load, i)] & 0xff) << (8 * i);
        }
        if (load.has(Flags.SIGN_EXTENDS)) {
            result[0] = result[0] << (-8 * bytes) >> (-8 * bytes);
        }
    }

    private int place(Node access, int offset) {
        return (int) Long.remainderUnsigned(bits(access.arg(0)) + offset, memory.length);
    }

    private long scalar(Node node) {
        long a = node.argCount() > 0 ? bits(node.arg(0)) : 0;
        long b = node.argCount() > 1 ? bits(node.arg(1)) : 0;
        long c = node.argCount() > 2 ? bits(node.arg(2)) : 0;
        return switch (node.op()) {
            case CONST, FRAME, ADDRESS -> node.immediate();
            case UNDEF -> undefined;
            case PARAM -> parameters[(int) node.immediate()];
            case READFIRSTLANE -> a;
            default ->
                Evaluator.covers(node.op())
                        ? Evaluator.evaluate(node.op(), node.immediate(), a, b, c)
                        : FloatFormat.evaluate(node.op(), node.immediate(), a, b, c);
        };
    }
}
