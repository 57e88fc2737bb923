package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;

/** What the interpreter knows of a function before it runs, by the ids of its nodes. */
final class Code {
    final Function function;
    final BigInteger[][] constants;
    final boolean[] pauses;

    /** The values that are computed in every lane. Only other such values, and the end of the mode, may use them. */
    final boolean[] isWholeWave;

    private final Map<Symbol, Integer> addresses;

    Code(Function function, Map<Symbol, Integer> addresses) {
        this.function = function;
        this.addresses = addresses;
        constants = new BigInteger[function.nodeCount()][];
        pauses = new boolean[function.nodeCount()];
        isWholeWave = new boolean[function.nodeCount()];
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                note(node);
            }
        }
    }

    static boolean setsInactive(Node node) {
        return node.intrinsic().equals("amdgcn.set.inactive");
    }

    static boolean leavesWholeWave(Node node) {
        return node.intrinsic().endsWith(".wwm");
    }

    private void note(Node node) {
        for (Node operand : node.args()) {
            if (!operand.isPlaced() && constants[operand.id()] == null) {
                constants[operand.id()] = Memory.split(bits(operand), operand.type());
            }
        }
        if (leavesWholeWave(node)) {
            markWholeWave(node.arg(0));
        }
        pauses[node.id()] |= leavesWholeWave(node)
                || LaneSemantics.covers(node.intrinsic())
                || MatrixSemantics.covers(node.intrinsic())
                || ((node.is(Op.BRANCH) || node.is(Op.JUMP)) && goesBack(node));
    }

    private void markWholeWave(Node node) {
        if (node.isPlaced() && !node.is(Op.PARAM) && !isWholeWave[node.id()]) {
            isWholeWave[node.id()] = true;
            pauses[node.id()] = true;
            for (int i = setsInactive(node) ? 1 : 0; i < node.argCount(); i++) {
                markWholeWave(node.arg(i));
            }
        }
    }

    private static boolean goesBack(Node branch) {
        return branch.block().successor(0).terminator().location() <= branch.location();
    }

    private BigInteger bits(Node constant) {
        return switch (constant.op()) {
            case CONST -> Integers.wrap(BigInteger.valueOf(constant.immediate()), Long.SIZE);
            case GLOBAL -> BigInteger.valueOf(addresses.get(constant.detail(Symbol.class)) + constant.immediate());
            case AGGREGATE -> joined(constant.type(), List.of(constant.args()));
            default -> BigInteger.ZERO;
        };
    }

    private BigInteger joined(Type type, List<Node> parts) {
        BigInteger bits = BigInteger.ZERO;
        for (int i = 0; i < parts.size(); i++) {
            long position = type.isAggregate()
                    ? 8 * type.offsetOf(i)
                    : (long) i * parts.getFirst().type().bits();
            bits = bits.or(bits(parts.get(i)).shiftLeft((int) position));
        }
        return bits;
    }
}
