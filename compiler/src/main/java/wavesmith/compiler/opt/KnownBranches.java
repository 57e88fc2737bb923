package wavesmith.compiler.opt;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Arithmetic;
import wavesmith.compiler.analysis.DeadCode;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Variable;
import wavesmith.compiler.opt.flow.BlockMerging;

/**
 * Decides the branches that test constant variables or the wave size. AMD's device libraries choose by these among the
 * instructions of several processors, so in IR that was not optimized, the paths for the others have to go before
 * legalizing would refuse them.
 */
public final class KnownBranches {
    private static final int MAX_DEPTH = 6;
    /** A decided branch can turn a phi into the constant that a later one tests. */
    private static final int MAX_ROUNDS = 4;

    private final Function function;

    private KnownBranches(Function function) {
        this.function = function;
    }

    public static void run(Function function) {
        KnownBranches pass = new KnownBranches(function);
        for (int round = 0; round < MAX_ROUNDS && pass.decide(); round++) {
            BlockMerging.run(function);
            DeadCode.remove(function);
        }
    }

    private boolean decide() {
        boolean hasDecided = false;
        for (Block block : function.blocks()) {
            Node branch = block.terminator();
            Node known = block.successors().size() > 1 ? evaluate(branch.arg(0), MAX_DEPTH) : null;
            if (known != null) {
                branch.setArg(0, known);
                hasDecided = true;
            }
        }
        return hasDecided;
    }

    /** The constant that a value must be, or null. */
    private @Nullable Node evaluate(Node value, int depth) {
        if (value.isConstant()) {
            return value;
        }
        if (depth == 0 || !value.type().isInteger() || value.type().bits() > 64) {
            return null;
        }
        return switch (value.op()) {
            case LOAD -> load(value);
            case INTRINSIC ->
                value.intrinsic().equals("amdgcn.wavefrontsize")
                        ? like(value, function.target().waveSize())
                        : null;
            case TRUNC, ZEXT, SEXT -> {
                Node source = evaluate(value.arg(0), depth - 1);
                yield source == null
                        ? null
                        : like(value, value.is(Op.SEXT) ? source.signedValue() : source.immediate());
            }
            case SELECT -> {
                Node condition = evaluate(value.arg(0), depth - 1);
                yield condition == null ? null : evaluate(value.arg(condition.isConstant(1) ? 1 : 2), depth - 1);
            }
            case ICMP, ADD, SUB, AND, OR, XOR -> {
                Node left = evaluate(value.arg(0), depth - 1);
                Node right = left == null ? null : evaluate(value.arg(1), depth - 1);
                yield left == null || right == null ? null : like(value, combine(value, left, right));
            }
            default -> null;
        };
    }

    private static long combine(Node operation, Node left, Node right) {
        long a = left.signedValue();
        long b = right.signedValue();
        return switch (operation.op()) {
            case ADD -> a + b;
            case SUB -> a - b;
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            default -> Arithmetic.compares(operation.immediate(), a, b) ? 1 : 0;
        };
    }

    private @Nullable Node load(Node load) {
        Node address = load.arg(0);
        while (address.is(Op.ADDRSPACECAST)) {
            address = address.arg(0);
        }
        int bytes = load.access().bytes();
        return address.detail() instanceof Variable variable
                        && load.access().isSimple()
                        && variable.hasFixedBytes(address.immediate(), bytes)
                ? like(load, variable.bitsAt(address.immediate(), bytes))
                : null;
    }

    private Node like(Node value, long bits) {
        return function.constant(value.type(), bits);
    }
}
