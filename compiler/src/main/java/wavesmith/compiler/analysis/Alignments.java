package wavesmith.compiler.analysis;

import wavesmith.compiler.ir.Node;

/** Finds how many low bits of an offset are zero, from the few operations that make it. */
public final class Alignments {
    private static final int MAX_DEPTH = 4;
    private static final int MAX_ZEROS = 30;

    private Alignments() {}

    /** A power of two that the integer is a multiple of. */
    public static int of(Node offset) {
        return 1 << zeros(offset, MAX_DEPTH);
    }

    public static int of(long constant) {
        return 1 << Math.min(MAX_ZEROS, Long.numberOfTrailingZeros(constant));
    }

    private static int zeros(Node value, int depth) {
        if (value.isConstant()) {
            return Math.min(MAX_ZEROS, Long.numberOfTrailingZeros(value.immediate()));
        }
        if (depth == 0) {
            return 0;
        }
        int deeper = depth - 1;
        long zeros = switch (value.op()) {
            case ZEXT, SEXT, TRUNC -> zeros(value.arg(0), deeper);
            case SHL ->
                zeros(value.arg(0), deeper)
                        + (value.arg(1).isConstant() ? value.arg(1).immediate() & 63 : 0);
            case MUL -> zeros(value.arg(0), deeper) + zeros(value.arg(1), deeper);
            case AND -> Math.max(zeros(value.arg(0), deeper), zeros(value.arg(1), deeper));
            case ADD, SUB, OR, XOR -> Math.min(zeros(value.arg(0), deeper), zeros(value.arg(1), deeper));
            default -> 0;
        };
        return (int) Math.min(MAX_ZEROS, zeros);
    }
}
