package wavesmith.compiler.analysis;

import java.util.List;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;

/** Guesses how many instructions some blocks will become. */
public final class Sizes {
    private Sizes() {}

    public static int of(List<Block> blocks) {
        long size = 0;
        for (Block block : blocks) {
            for (Node node = block.first(); node != null; node = node.next()) {
                size += of(node);
            }
        }
        return (int) Math.min(size, Integer.MAX_VALUE);
    }

    /** Stops counting once the limit is reached. */
    public static int upTo(Block block, int limit) {
        int size = 0;
        for (Node node = block.first(); node != null && size < limit; node = node.next()) {
            size += of(node);
        }
        return size;
    }

    /** What a node adds to each copy of an unrolled loop. Copies of an address mostly differ by constants, which cost nothing. */
    public static int ofCopy(Node node, Loop loop) {
        boolean becomesOffset = switch (node.op()) {
            case PTRADD, SEXT, ZEXT -> true;
            case ADD, SHL -> !loop.defines(node.arg(0)) || !loop.defines(node.arg(1));
            case OR -> node.has(Flags.DISJOINT) && node.arg(1).isConstant();
            default -> false;
        };
        return becomesOffset ? 0 : of(node);
    }

    public static int of(Node node) {
        int lanes = node.type().lanes();
        return switch (node.op()) {
            case PARAM, PHI, JUMP, RETURN, ALLOCA, BITCAST, TRUNC, FREEZE, FNEG, ADDRSPACECAST -> 0;
            case PTRTOINT, INTTOPTR, SHUFFLEVECTOR, EXTRACTVALUE, INSERTVALUE -> 0;
            case EXTRACTELEMENT, INSERTELEMENT, PTRADD ->
                node.arg(node.argCount() - 1).isConstant() ? 0 : 1;
            case LOAD, STORE -> 1;
            case INTRINSIC -> node.marksLifetime() ? 0 : lanes;
            case FDIV, FREM, UDIV, SDIV, UREM, SREM -> 4 * lanes;
            case CALL -> 8 + node.argCount();
            default -> lanes;
        };
    }
}
