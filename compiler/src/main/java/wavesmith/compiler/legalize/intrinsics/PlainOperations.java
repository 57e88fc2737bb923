package wavesmith.compiler.legalize.intrinsics;

import java.util.Arrays;
import java.util.stream.IntStream;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.IntrinsicTable;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;

/** Serves the intrinsics that are an ordinary operation with further operands: the constrained and the predicated ones. */
final class PlainOperations {
    private PlainOperations() {}

    /**
     * Turns a call into the plain operation of that name, on its first operands. A compare finds its predicate in the
     * text after those. Tells whether there is such an operation.
     */
    static boolean become(IntrinsicCall call, Op op, String name, int count) {
        String shape = op == Op.INTRINSIC ? IntrinsicTable.elementwiseShape(name) : shapeOf(op);
        if (shape == null) {
            return false;
        }
        call.expect(shape + "*".repeat(Math.max(0, call.count() - count)));
        Node node = call.node();
        int predicate = op == Op.FCMP || op == Op.ICMP ? predicateOf(call, op, call.text(count)) : 0;
        int flags = node.flags() & Flags.PROMISES;
        node.become(op, Arrays.copyOf(node.args(), count));
        node.addFlags(flags);
        node.setImmediate(predicate);
        node.setDetail(
                op == Op.INTRINSIC
                        ? new Function(
                                "llvm." + name,
                                node.location(),
                                node.block().function().target())
                        : null);
        return true;
    }

    private static String shapeOf(Op op) {
        return switch (op) {
            case FCMP -> "B:FF";
            case ICMP -> "B:TT";
            case FPTOUI, FPTOSI -> "N:F";
            case UITOFP, SITOFP -> "G:I";
            case FPTRUNC, FPEXT -> "G:F";
            case TRUNC, ZEXT, SEXT -> "N:I";
            case PTRTOINT -> "N:P";
            case INTTOPTR -> "A:I";
            case FNEG -> "F:F";
            case FADD, FSUB, FMUL, FDIV, FREM -> "F:FF";
            default -> "I:II";
        };
    }

    private static int predicateOf(IntrinsicCall call, Op op, String name) {
        IntStream predicates = op == Op.FCMP
                ? IntStream.rangeClosed(Predicate.F_FALSE, Predicate.F_TRUE)
                : Predicate.OF_INTEGERS.stream().mapToInt(Integer::intValue);
        return predicates
                .filter(predicate -> Predicate.name(predicate).equals(name))
                .findFirst()
                .orElseThrow(call::malformed);
    }
}
